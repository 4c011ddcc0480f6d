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

/// Removes clones. `for_prizes_of(i, visit)` calls `visit(prize)` for each of the `prize_count` things, such as hits,
/// that candidate i wants. Each goes to the best candidate. Lists in `kept` those that lose at most `max_lost`, and
/// returns their number. A candidate with an infinite score takes no part.
template <class Scores, class ForPrizesOf, class Claims, class Kept>
WINNOW_DEVICE int keep_owners(const Team& team, int n, const Scores& scores, ForPrizesOf&& for_prizes_of,
                              Claims& claims, int prize_count, int max_lost, Kept& kept) {
  const auto takes_part = [&](int i) { return scores[i] < __builtin_huge_valf(); };
  team.for_each(prize_count, [&](int prize) { claims[prize] = no_claim; });
  team.for_each(n, [&](int i) {
    if (takes_part(i)) for_prizes_of(i, [&](int prize) { claim(claims[prize], scores[i], i); });
  });
  const auto is_owner = [&](int i) {
    if (!takes_part(i)) return false;
    int lost = 0;
    for_prizes_of(i, [&](int prize) { lost += winner(claims[prize]) != i ? 1 : 0; });
    return lost <= max_lost;
  };
  return team.compact(n, is_owner, kept);
}

/// The i below `n` with the lowest `score(i)`, or −1 if there is none.
template <class Score>
WINNOW_DEVICE int argmin(const Team& team, int n, Score&& score) {
  return winner(team.reduce(
      n, no_claim, [&](int i) { return make_claim(score(i), i); }, [](Claim a, Claim b) { return a < b ? a : b; }));
}

}  // namespace winnow
