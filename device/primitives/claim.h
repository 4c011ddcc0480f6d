// How candidates compete: the lowest score wins, and a tie goes to the lower index, whatever the order of arrival.
#pragma once

#include <cstdint>
#include <utility>

#include "device/backend/team.h"

namespace winnow {

/// A score and the index of its candidate, packed so that the integer minimum is the winner.
using Claim = std::uint64_t;

inline constexpr Claim no_claim = ~Claim{0};

/// The bits of a score, such that they rise with it as an unsigned number. `score` is any number but NaN.
template <class F>
WINNOW_DEVICE auto ordered_bits(F score) {
  constexpr int sign = -0x7FFFFFFF - 1;
  const auto bits = bits_of(score + 0.F);  // the sum turns −0 into 0
  return select(score < 0.F, -1 - bits, bits | sign);
}

WINNOW_DEVICE inline Claim pack_claim(int ordered, int index) {
  return Claim{static_cast<std::uint32_t>(ordered)} << 32 | static_cast<std::uint32_t>(index);
}

WINNOW_DEVICE inline Claim make_claim(float score, int index) { return pack_claim(ordered_bits(score), index); }

/// The winner's index, or −1 for `no_claim`.
WINNOW_DEVICE inline int winner(Claim claim) { return static_cast<int>(static_cast<std::uint32_t>(claim)); }

/// Enters candidate `index` in the contest for one hit or track. Read the winner in a later collective.
WINNOW_DEVICE inline void claim(Claim& best, float score, int index) { atomic_min(best, make_claim(score, index)); }

/// `claim` for `best[row]` in each active lane.
template <class Claims>
WINNOW_DEVICE void claim_in_lanes(Mask active, Claims& best, Ints row, Floats score, Ints index) {
  for_lanes_in(
      active, [&](int claimed, int ordered, int claimant) { atomic_min(best[claimed], pack_claim(ordered, claimant)); },
      row, ordered_bits(score), index);
}

/// Candidates that only lost to a clone get a second chance, and may then be clones of one another. It takes another
/// round to remove those, which a search can skip if a later step removes clones again.
enum class Clones { none_left, few_left };

namespace detail {

template <class HitOf, class Claims, int... Place>
WINNOW_DEVICE void claim_places(Mask active, Ints i, Ints rank, HitOf& hit_of, Claims& claims,
                                std::integer_sequence<int, Place...> /*places*/) {
  // A missing hit is hard to predict, so a CPU claims the spare row. A GPU's threads would queue up there.
  const auto claim_hits = [&](int own, auto... hit) {
    ((lane_count > 1 || hit >= 0 ? atomic_min(claims[hit + 1], own) : void()), ...);
  };
  for_lanes_in(active, claim_hits, rank, hit_of(Place, i)...);
}

}  // namespace detail

/// Removes clones. `hit_of(place, Ints i)` is a hit of candidate i for each `place` below `Places`. It is below
/// `hit_count`, or −1 for none. A "hit" may be anything that candidates share, such as a seed. Each goes to the best
/// candidate. Lists in `kept` those that lose at most `max_lost`, and returns their number. A candidate with an
/// infinite score takes no part, and losers get one. `claims` is working room for `hit_count` + 1 ints.
///
/// There are two rounds, so that a candidate is not lost to one that is itself a clone. An index takes the place of its
/// score's last bits, so scores count as equal within a share of about n / 2²³.
template <int Places, class Scores, class HitOf, class Claims, class Kept>
WINNOW_DEVICE int resolve_shared_hits(const Team& team, int n, Scores& scores, HitOf&& hit_of, Claims& claims,
                                      int hit_count, int max_lost, Kept& kept, Clones clones = Clones::none_left) {
  constexpr float out = __builtin_huge_valf();
  constexpr int largest = 0x7FFFFFFF;
  int index_bits = 0;
  while (index_bits < n - 1) index_bits = 2 * index_bits + 1;
  const auto rank_of = [&](Ints i) {
    const Ints bits = bits_of(gather(scores, i));
    return (select(bits < 0, -(bits & largest), bits) & ~index_bits) | i;
  };
  const auto list_those_in = [&] {
    return team.compact_lanes(
        n, [&](Lanes item) { return item.load(scores) < out; }, kept);
  };
  const auto keeps_enough_hits = [&](Ints i) {
    const Ints own = rank_of(i);
    Ints lost = 0;
    WINNOW_UNROLL
    for (int place = 0; place < Places; ++place) {
      const Ints hit = hit_of(place, i);
      lost += select(hit >= 0 && gather(claims, hit + 1) < own, Ints{1}, Ints{0});
    }
    return lost <= max_lost;
  };
  const auto award_among = [&](int count) {
    team.for_each_lanes(hit_count + 1, [&](Lanes hit) { hit.store(claims, largest); });
    team.for_each_lanes(count, [&](Lanes row) {
      const Ints listed = row.load_or_first(kept);
      const Ints i = max(listed, -1 - listed);
      detail::claim_places(row.active() && listed >= 0, i, rank_of(i), hit_of, claims,
                           std::make_integer_sequence<int, Places>{});
    });
  };
  const auto drop_losers = [&](int count) {
    team.for_each_lanes(count, [&](Lanes row) {
      const Ints listed = row.load_or_first(kept);
      const Ints i = max(listed, -1 - listed);
      for_lanes_in(
          row.active() && !keeps_enough_hits(i), [&](int loser) { scores[loser] = out; }, i);
    });
    return list_those_in();
  };

  const int entered = list_those_in();
  award_among(entered);
  // A loser's index is inverted, which keeps it out of the next award.
  team.for_each_lanes(entered, [&](Lanes row) {
    const Ints i = row.load_or_first(kept);
    row.store(kept, select(keeps_enough_hits(i), i, -1 - i));
  });
  award_among(entered);
  const int remaining = drop_losers(entered);
  if (clones == Clones::few_left) return remaining;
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
