#pragma once

#include <vector>

#include "host/mdf/damage.h"
#include "integration/job/notices.h"

namespace winnow {

/// What became of the input's bytes.
struct InputAccount {
  /// A file of nothing but damage must fill neither the terminal nor the memory.
  static constexpr std::size_t max_listed = 100;

  /// `tell` gets a line for the user about each of the first stretches.
  void add(const Damage& damage, const Notices::Line& tell) {
    ++stretches_skipped;
    bytes_skipped += damage.bytes();
    if (stretches_skipped == max_listed + 1) tell("further damage is only counted");
    if (stretches_skipped > max_listed) return;
    tell(damage.message());
    first_skipped.push_back(damage);
  }

  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_skipped = 0;
  std::uint64_t stretches_skipped = 0;
  std::vector<Damage> first_skipped;
};

}  // namespace winnow
