#pragma once

#include <cstddef>
#include <span>

namespace winnow {

/// A raw bank on the host. The body belongs to the record that it came from.
struct Bank {
  int type;
  int version;
  int source;
  std::span<const std::byte> body;
};

/// The banks of one event.
using RawEvent = std::span<const Bank>;

}  // namespace winnow
