#include "device/velo/find_quirks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"
#include "device/velo/pseudo_phi.h"

namespace winnow {
namespace {

struct QuirkFinder : Kernel<FindQuirks> {
  using PhiAxis = VeloHits::PseudoPhiAxis;
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!pairs.resize(hits.size())) return Outcome::overflow;
    fill(team, hits.size(), pairs.partner, none);
    // The first half of a plane's hits in azimuth look for partners in the second.
    team.for_each(velo_planes, [&](int plane) {
      const auto begin_of = [&](int bin) { return hits.bin_begin[plane * PhiAxis::bins + bin]; };
      if (begin_of(PhiAxis::bins) - begin_of(0) >= max_plane_hits) return;
      sweep(begin_of(0), begin_of(PhiAxis::bins / 2), [&](Lanes hit) { find_partners(plane, hit); });
    });
    const int count = team.compact_lanes(
        hits.size(), [&](Lanes hit) { return hit.load(pairs.partner) != none; }, pairs.hit);
    team.for_each(count, [&](int pair) { measure(pair); });
    team.for_each(count, [&](int pair) { pairs.chain_length[pair] = swinging_chain_from(pair, count); });

    const auto starts_chain = [&](int pair) { return pairs.chain_length[pair] != 0; };
    if (!quirks.resize(team.compact(count, starts_chain, pairs.partner))) return Outcome::overflow;
    team.for_each(quirks.size(), [&](int quirk) {
      quirks.phi[quirk] = pairs.phi[pairs.partner[quirk]];
      quirks.pair_count[quirk] = pairs.chain_length[pairs.partner[quirk]];
    });
    return Outcome::done;
  }

  WINNOW_DEVICE void find_partners(int plane, Lanes hit) const {
    const std::array<Floats, 4> own = gather_records(hits.point, min(hit.index(), Ints{hit.end - 1}));
    const Floats opposite = own[3] + pseudo_phi_period / 2;
    const auto [begin, end] = windows<PhiAxis>(hits.bin_begin, plane, opposite - max_opening, opposite + max_opening);
    for (int step = 0, most = highest(select(hit.active(), end - begin, Ints{0})); step < most; ++step) {
      const Mask is_there = hit.active() && begin + step < end;
      const Ints other = select(is_there, begin + step, Ints{0});
      const std::array<Floats, 4> its = gather_records(hits.point, other);
      if (!any(is_there && abs(its[3] - opposite) <= max_opening)) continue;
      const Floats x = own[0] - beamline->x;
      const Floats y = own[1] - beamline->y;
      const Floats its_x = its[0] - beamline->x;
      const Floats its_y = its[1] - beamline->y;
      const Floats radius = sqrt(square(x) + square(y));
      const Floats its_radius = sqrt(square(its_x) + square(its_y));
      const Mask is_pair = is_there && abs(its[3] - opposite) <= max_opening &&
                           abs(x * its_y - y * its_x) < max_opening * radius * its_radius &&
                           abs(radius - its_radius) < max_radius_difference;
      hit.store(pairs.partner, select(is_pair, other, hit.load(pairs.partner)));
      hit.store(pairs.plane_of_hit, plane);
    }
  }

  WINNOW_DEVICE void measure(int pair) const {
    const int hit = pairs.hit[pair];
    const VeloHits::Point a = hits.point[hit];
    const VeloHits::Point b = hits.point[pairs.partner[hit]];
    pairs.plane[pair] = pairs.plane_of_hit[hit];
    pairs.phi[pair] = atan2(a.y - b.y, a.x - b.x);
    pairs.radius[pair] = sqrt(square(a.x - b.x) + square(a.y - b.y)) / 2;
  }

  /// Takes a pair from each following plane, and may skip one plane.
  WINNOW_DEVICE int swinging_chain_from(int first, int count) const {
    int length = 1;
    int spare_planes = 1;
    bool has_risen = false;
    bool has_fallen = false;
    for (int last = first, next = first + 1; next < count; ++next) {
      const int skipped = pairs.plane[next] - pairs.plane[last] - 1;
      if (skipped > spare_planes) break;
      if (skipped < 0 || abs(pairs.phi[next] - pairs.phi[first]) > max_turn) continue;
      has_risen |= pairs.radius[next] > pairs.radius[last];
      has_fallen |= pairs.radius[next] < pairs.radius[last];
      spare_planes -= skipped;
      last = next;
      ++length;
    }
    return has_risen && has_fallen ? length : 0;
  }
};

}  // namespace

void FindQuirks::launch(const Launch& where) const { launch_kernel<QuirkFinder>(*this, where); }

}  // namespace winnow
