// How candidates compete: the lowest score wins, and a tie goes to the lower index, whatever the order of arrival.
#pragma once

#include <cstdint>

#include "device/backend/team.h"

namespace winnow {

/// A score and the index of its candidate, packed so that the integer minimum is the winner.
using Claim = std::uint64_t;

inline constexpr Claim no_claim = ~Claim{0};

/// Packs a claim. `score` is any number but NaN.
WINNOW_DEVICE inline Claim make_claim(float score, int index) {
  const auto bits = static_cast<std::uint32_t>(bits_of(score + 0.F));  // the sum turns −0 into 0
  const std::uint32_t ordered = score < 0 ? ~bits : bits | 1U << 31;
  return Claim{ordered} << 32 | static_cast<std::uint32_t>(index);
}

/// The winner's index, or −1 for `no_claim`.
WINNOW_DEVICE inline int winner(Claim claim) { return static_cast<int>(static_cast<std::uint32_t>(claim)); }

/// Enters candidate `index` in the contest for one hit or track. Read the winner in a later collective.
WINNOW_DEVICE inline void claim(Claim& best, float score, int index) { atomic_min(best, make_claim(score, index)); }

/// Removes clones. `for_hits_of(i, visit)` calls `visit(hit)` for each hit of candidate i, which is below `hit_count`,
/// or −1 for none. A "hit" may be anything that candidates share, such as a seed. Each goes to the best candidate.
/// Lists in `kept` those that lose at most `max_lost`, and returns their number. A candidate with an infinite score
/// takes no part, and losers get one.
///
/// There are two rounds, so that a candidate is not lost to one that is itself a clone.
template <class Scores, class ForHitsOf, class Claims, class Kept>
WINNOW_DEVICE int resolve_shared_hits(const Team& team, int n, Scores& scores, ForHitsOf&& for_hits_of, Claims& claims,
                                      int hit_count, int max_lost, Kept& kept) {
  constexpr float out = __builtin_huge_valf();
  const auto list_those_in = [&] {
    return team.compact_lanes(
        n, [&](Lanes item) { return item.load(scores) < out; }, kept);
  };
  // A claim of a later round beats any of an earlier one, so the claims need no clearing in between. An index has 30
  // bits.
  Claim round = 3;
  const auto claim_of = [&](int i) { return round << 62 | make_claim(scores[i], 0) >> 2 | static_cast<Claim>(i); };
  // Whether a hit is there is hard to predict, so on a CPU these two do not branch on it. A GPU's threads would queue
  // up at hit 0.
  const auto award_among = [&](int count) {
    --round;
    team.for_each(count, [&](int place) {
      const int i = kept[place];
      if (i < 0) return;
      const Claim own = claim_of(i);
      for_hits_of(i, [&](int hit) {
        if (lane_count > 1 || hit >= 0) atomic_min(claims[max(hit, 0)], own | static_cast<Claim>(hit >> 31));
      });
    });
  };
  const auto keeps_enough_hits = [&](int i) {
    const Claim own = claim_of(i);
    int lost = 0;
    for_hits_of(i, [&](int hit) { lost += (claims[max(hit, 0)] | static_cast<Claim>(hit >> 31)) < own ? 1 : 0; });
    return lost <= max_lost;
  };
  const auto drop_losers = [&](int count) {
    team.for_each(count, [&](int place) {
      const int i = max(kept[place], ~kept[place]);
      scores[i] = keeps_enough_hits(i) ? scores[i] : out;
    });
    return list_those_in();
  };

  team.for_each(hit_count, [&](int hit) { claims[hit] = no_claim; });
  const int entered = list_those_in();
  award_among(entered);
  // A loser's index is inverted, which keeps it out of the next award.
  team.for_each(entered, [&](int place) { kept[place] ^= keeps_enough_hits(kept[place]) ? 0 : ~0; });
  award_among(entered);
  const int remaining = drop_losers(entered);
  award_among(remaining);
  return drop_losers(remaining);
}

/// The i below `n` with the lowest `score(i)`, or −1 if there is none.
template <class Score>
WINNOW_DEVICE int argmin(const Team& team, int n, Score&& score) {
  return winner(team.reduce(
      n, no_claim, [&](int i) { return make_claim(score(i), i); }, [](Claim a, Claim b) { return a < b ? a : b; }));
}

}  // namespace winnow
