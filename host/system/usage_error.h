#pragma once

#include <stdexcept>

namespace winnow {

/// The user asked for something that makes no sense: exit status 2. Any other exception gives 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace winnow
