// The settings of the emulated back end. None of them may change a result.
#pragma once

#include <cstddef>

namespace winnow {

struct Emulation {
  int warp_size = 32;
  /// Chooses the order in which blocks and threads run.
  int seed = 1;
  /// Replaces every kernel's own team size, unless it is 0.
  int team_size = 0;
  /// Looks at every access of a kernel for races, host pointers and misalignment.
  bool checks = false;
  /// Counts what each kernel would cost a GPU: see kernel_profile.h.
  bool profile = false;
  /// Number of emulated cards.
  int devices = 1;
};

/// The settings that a new `Queue` takes. They start as the WINNOW_EMULATED_* variables say, and a test may change them
/// while no other thread runs.
Emulation& emulation();

/// What undefined memory is filled with. Four of them make an int and a float that are both huge.
inline constexpr std::byte poison{0x7F};

}  // namespace winnow
