#include "device/arrays/jagged/combine_lists.h"

#include <array>
#include <cmath>
#include <limits>

#include "device/arrays/jagged/launches.h"

namespace winnow::jagged {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// The ways to choose k of n. It saturates well above any number that a scan accepts.
WINNOW_DEVICE Index binomial(Index n, int k) {
  constexpr Index too_many = Index{1} << 31;
  if (n < k) return 0;
  Index count = 1;
  for (int i = 1; i <= k; ++i) {
    if (count >= too_many || n >= too_many) return too_many;
    count = count * (n - k + i) / i;
  }
  return count;
}

/// With replacement, member i stands i places further on in a longer list, from which none is chosen twice.
struct Choice {
  Offsets offsets;
  int members;
  bool with_replacement;

  WINNOW_DEVICE Index length(Index list) const {
    return offsets[list + 1] - offsets[list] + (with_replacement ? members - 1 : 0);
  }
  WINNOW_DEVICE Index operator()(Index list) const { return binomial(length(list), members); }
};

struct Combinations {
  Choice choice;
  Offsets combined;
  Span<Index> out;

  using Chosen = std::array<Index, max_members>;

  WINNOW_DEVICE Chosen at_rank(Index rank, Index length) const {
    Chosen chosen{};
    Index lowest = 0;
    for (int member = 0; member < choice.members; ++member) {
      const int left = choice.members - member;
      const auto before = [&](Index first) { return binomial(length - lowest, left) - binomial(length - first, left); };
      chosen[member] =
          rank == 0 ? lowest : first_where(lowest, length, [&](Index it) { return before(it + 1) > rank; });
      if (rank != 0) rank -= before(chosen[member]);
      lowest = chosen[member] + 1;
    }
    return chosen;
  }

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    const Index length = choice.length(list);
    const Index count = out.size / choice.members;
    Chosen chosen = at_rank(begin - combined[list], length);
    for (Index row = begin; row < end; ++row) {
      for (int member = 0; member < choice.members; ++member) {
        out[member * count + row] = choice.offsets[list] + chosen[member] - (choice.with_replacement ? member : 0);
      }
      int moved = choice.members - 1;
      while (moved > 0 && chosen[moved] == length - choice.members + moved) --moved;
      for (++chosen[moved]; ++moved < choice.members;) chosen[moved] = chosen[moved - 1] + 1;
    }
  }
};

struct MassOffsets {
  Span<const Index> combined;
  std::array<Span<const double>, 4> momenta;
  Span<const bool> mask;
  Span<const bool> tagged;
  int min_tagged;
  double mass;
  Span<double> masses;
  Span<double> offsets;

  WINNOW_DEVICE void operator()(Index row) const {
    std::array<double, 4> sum{};
    int tags = 0;
    bool is_wanted = true;
    for (Index place = row; place < combined.size; place += masses.size) {
      WINNOW_UNROLL
      for (int axis = 0; axis < 4; ++axis) sum[axis] += momenta[axis][combined[place]];
      if (min_tagged > 0) tags += tagged[combined[place]];
      if (mask.size > 0) is_wanted &= mask[combined[place]];
    }
    const double mass2 = sum[3] * sum[3] - (sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    masses[row] = ::sqrt(mass2 < 0 ? 0 : mass2);
    const double offset = ::fabs(masses[row] - mass);
    offsets[row] = is_wanted && tags >= min_tagged && offset < endless ? offset : endless;
  }
};

struct NearestInDeltaR {
  Span<const double> eta;
  Span<const double> phi;
  Offsets others;
  Span<const double> other_eta;
  Span<const double> other_phi;
  Span<Index> nearest;
  Span<double> delta_r2;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    constexpr double two_pi = 6.283185307179586;
    for (Index i = begin; i < end; ++i) {
      Index best = -1;
      double best_distance2 = endless;
      for (Index other = others[list]; other < others[list + 1]; ++other) {
        const double d_eta = eta[i] - other_eta[other];
        const double angle = phi[i] - other_phi[other];
        const double d_phi = angle - two_pi * ::floor(angle * (1 / two_pi) + 0.5);
        const double distance2 = d_eta * d_eta + d_phi * d_phi;
        best = distance2 < best_distance2 ? other - others[list] : best;
        best_distance2 = distance2 < best_distance2 ? distance2 : best_distance2;
      }
      nearest[i] = best;
      delta_r2[i] = best_distance2;
    }
  }
};

}  // namespace

void combination_offsets(Job& job, Offsets offsets, int members, bool with_replacement, Span<Index> out) {
  scan(job, Choice{offsets, members, with_replacement}, out);
}

void combinations(Job& job, Offsets offsets, Offsets combined, int members, bool with_replacement, Span<Index> out) {
  for_each_piece(job, combined, out.size / members, Combinations{{offsets, members, with_replacement}, combined, out});
}

void mass_offsets(Job& job, Span<const Index> combined, Span<const double> px, Span<const double> py,
                  Span<const double> pz, Span<const double> energy, Span<const bool> mask, Span<const bool> tagged,
                  int min_tagged, double mass, Span<double> masses, Span<double> offsets) {
  for_each_item(job, masses.size,
                MassOffsets{combined, {px, py, pz, energy}, mask, tagged, min_tagged, mass, masses, offsets});
}

void nearest_in_delta_r(Job& job, Offsets offsets, Span<const double> eta, Span<const double> phi, Offsets others,
                        Span<const double> other_eta, Span<const double> other_phi, Span<Index> nearest,
                        Span<double> delta_r2) {
  for_each_piece(job, offsets, eta.size, NearestInDeltaR{eta, phi, others, other_eta, other_phi, nearest, delta_r2});
}

}  // namespace winnow::jagged
