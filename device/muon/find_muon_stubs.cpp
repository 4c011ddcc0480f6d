// The windows, and the use of a whole tile as its error, are those of LHCb's trigger.
#include "device/muon/find_muon_stubs.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/math.h"
#include "device/primitives/symmetric3.h"

namespace winnow {
namespace {

constexpr int last_station = muon_stations - 1;

/// The half-widths in x and y of a station's search window. They grow with the pads of the `region` of the hit in the
/// station behind.
WINNOW_DEVICE std::array<float, 2> window_in(int station, int region) {
  constexpr float inner_x = 100 * mm;
  constexpr float inner_y = 60 * mm;
  constexpr float outer_x = inner_x * muon_regions;
  constexpr float largest_m3_y = 240 * mm;
  const float x = station == muon_station::m4 ? outer_x : inner_x * to_float(region + 1);
  const float y = inner_y * to_float(station == muon_station::m2 ? region + 1 : 1 << region);
  return {x, station == muon_station::m3 ? min(y, largest_m3_y) : y};
}

struct MuonStubFinder : Kernel<FindMuonStubs> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!trials.resize(hits.size())) return Outcome::overflow;
    const int count = hits.size() - first_hit_of(last_station);
    team.for_each(count, [&](int trial) { trials.score[trial] = follow(trial); });

    const auto hit_of = [&](int station, Ints trial) { return gather(trials.hit[station], trial); };
    if (!muon_stubs.resize(resolve_shared_hits<muon_stations>(team, count, trials.score, hit_of, trials.claim,
                                                              hits.size(), 0, trials.kept))) {
      return Outcome::overflow;
    }
    team.for_each(muon_stubs.size(), [&](int stub) {
      const int trial = trials.kept[stub];
      for (int station = 0; station < muon_stations; ++station)
        muon_stubs.hit[station][stub] = trials.hit[station][trial];
      muon_stubs.x_chi2_per_ndf[stub] = trials.x_chi2_per_ndf[trial];
      muon_stubs.y_chi2_per_ndf[stub] = trials.y_chi2_per_ndf[trial];
    });
    return Outcome::done;
  }

  WINNOW_DEVICE int first_hit_of(int station) const { return hits.region_begin[station * muon_regions]; }

  /// Follows a hit of the last station upstream, at first towards the origin. Returns the stub's score, or infinity.
  WINNOW_DEVICE float follow(int trial) const {
    int behind = trials.hit[last_station][trial] = first_hit_of(last_station) + trial;
    float tx = hits.x[behind] / hits.z[behind];
    float ty = hits.y[behind] / hits.z[behind];
    for (int station = last_station - 1; station >= 0; --station) {
      const int hit = trials.hit[station][trial] = nearest(station, behind, tx, ty);
      if (hit == none) return infinity;
      tx = (hits.x[behind] - hits.x[hit]) / (hits.z[behind] - hits.z[hit]);
      ty = (hits.y[behind] - hits.y[hit]) / (hits.z[behind] - hits.z[hit]);
      behind = hit;
    }
    trials.x_chi2_per_ndf[trial] = chi2_per_ndf(trial, hits.x, hits.dx, tx);
    trials.y_chi2_per_ndf[trial] = chi2_per_ndf(trial, hits.y, hits.dy, ty);
    return trials.x_chi2_per_ndf[trial] + trials.y_chi2_per_ndf[trial];
  }

  WINNOW_DEVICE int nearest(int station, int behind, float tx, float ty) const {
    int region = 0;
    while (hits.region_begin[(station + 1) * muon_regions + region + 1] <= behind) ++region;
    const std::array<float, 2> half_window = window_in(station, region);
    int best = none;
    float best_distance2 = infinity;
    sweep(first_hit_of(station), first_hit_of(station + 1), [&](Lanes hit) {
      const Floats dz = hit.load(hits.z) - hits.z[behind];
      const Floats dx = hit.load(hits.x) - fma(dz, tx, hits.x[behind]);
      const Floats dy = hit.load(hits.y) - fma(dz, ty, hits.y[behind]);
      const auto keep_if_nearer = [&](int index, float distance2) {
        if (distance2 >= best_distance2) return;
        best = index;
        best_distance2 = distance2;
      };
      for_lanes_in(hit.active() && abs(dx) < half_window[0] && abs(dy) < half_window[1], keep_if_nearer, hit.index(),
                   fma(dx, dx, dy * dy));
    });
    return best;
  }

  WINNOW_DEVICE float chi2_per_ndf(int trial, const Column<float>& place, const Column<float>& half_size,
                                   float slope) const {
    constexpr float degrees_of_freedom = 2;
    const int first = trials.hit[0][trial];
    // The third unknown is not used.
    LinearFit3<float> fit({0, 0, 1});
    for (int station = 0; station < muon_stations; ++station) {
      const int hit = trials.hit[station][trial];
      const float dz = hits.z[hit] - hits.z[first];
      fit.add(1, dz, 0, place[hit] - fma(slope, dz, place[first]), 1 / square(2 * half_size[hit]));
    }
    return max(fit.solve().chi2, 0.F) / degrees_of_freedom;
  }
};

}  // namespace

void FindMuonStubs::launch(const Launch& where) const { launch_kernel<MuonStubFinder>(*this, where); }

}  // namespace winnow
