// What a GPU's compiler is told about a team. No result depends on it.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace winnow {

struct TeamShape {
  /// Threads in a GPU block.
  int size = 128;
  /// The most registers that a thread may use. With 64, half of an H100's warps can be resident.
  int registers = 64;
};

/// The sizes for which every kernel is compiled besides its own.
#if defined(WINNOW_TEAM_VARIANTS)
inline constexpr std::array<int, 2> team_variants{64, 256};
#else
inline constexpr std::array<int, 0> team_variants{};
#endif

/// The size of the teams of a kernel that was compiled for `own` and for `variants`. Wanting 0 gives its own.
template <class Sizes>
int choose_team_size(int wanted, int own, const Sizes& variants) {
  if (wanted == 0 || wanted == own) return own;
  if (std::find(variants.begin(), variants.end(), wanted) != variants.end()) return wanted;
  throw std::runtime_error("team_size = " + std::to_string(wanted) + " is set for a kernel that is compiled for " +
                           std::to_string(own) +
                           " threads: set it to 0, or to 64 or 256 in a build that defines WINNOW_TEAM_VARIANTS");
}

}  // namespace winnow
