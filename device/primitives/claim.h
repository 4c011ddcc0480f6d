// How candidates compete: the lowest score wins, and a tie goes to the lower index, whatever the order of arrival.
#pragma once

#include <cstdint>

#include "device/backend/team.h"

namespace winnow {

/// A score and the index of its candidate, packed so that the integer minimum is the winner.
using Claim = std::uint64_t;

inline constexpr Claim no_claim = ~Claim{0};

/// `score` is any number but NaN.
WINNOW_DEVICE inline Claim make_claim(float score, int index) {
  const auto bits = static_cast<std::uint32_t>(bits_of(score + 0.F));  // the sum turns −0 into 0
  const std::uint32_t ordered = score < 0 ? ~bits : bits | 1U << 31;
  return Claim{ordered} << 32 | static_cast<std::uint32_t>(index);
}

/// The winner's index, or −1 for `no_claim`.
WINNOW_DEVICE inline int winner(Claim claim) { return static_cast<int>(static_cast<std::uint32_t>(claim)); }

/// Enters a candidate for a prize. Read the winner in a later collective.
WINNOW_DEVICE inline void claim(Claim& prize, float score, int index) { atomic_min(prize, make_claim(score, index)); }

/// The i below `n` with the lowest `score(i)`, or −1 if there is none.
template <class Score>
WINNOW_DEVICE int argmin(const Team& team, int n, Score&& score) {
  return winner(team.reduce(
      n, no_claim, [&](int i) { return make_claim(score(i), i); }, [](Claim a, Claim b) { return a < b ? a : b; }));
}

}  // namespace winnow
