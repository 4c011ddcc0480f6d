#include "device/muon/identify_muons.h"

#include "device/kernel/kernel.h"
#include "device/muon/dead_stations.h"
#include "device/primitives/loops.h"
#include "device/primitives/math.h"

namespace winnow {
namespace {

using namespace muon_station;

/// Behind the magnet a track is the line x = x0 + tx·z, y = y0 + ty·z.
struct Path {
  Floats x0;
  Floats y0;
  Floats tx;
  Floats ty;
  Floats p;
};

struct MuonIdentifier : Kernel<IdentifyMuons> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!muon_ids.resize(tracks.size()) || !candidates.resize(tracks.size())) return Outcome::overflow;
    fill(team, tracks.size(), muon_ids.is_muon, 0);

    // M3 has far fewer hits than M2, so few tracks are left for the other stations.
    const auto is_candidate = [&](Lanes lanes) {
      const Path path = path_of([&](const auto& column) { return lanes.load(column); });
      const Mask is_fast_enough = lanes.active() && path.p >= two_stations_p;
      const Mask in_m3 = has_hit(m3, path, is_fast_enough);
      const Mask in_m5 = has_hit(m5, path, is_fast_enough && path.p >= min(three_stations_p, four_stations_p));
      lanes.store(candidates.in_m3, select(in_m3, Ints{1}, Ints{0}));
      lanes.store(candidates.in_m5, select(in_m5, Ints{1}, Ints{0}));
      return in_m3 || (in_m5 && Mask{any_three}) || (is_fast_enough && (is_dead(m3, path) || is_dead(m5, path)));
    };
    team.for_each_lanes(team.compact_lanes(tracks.size(), is_candidate, candidates.track), [&](Lanes lanes) {
      const Ints track = lanes.load(candidates.track);
      for_lanes_in(
          has_enough_stations(track, lanes.active()), [&](int muon) { muon_ids.is_muon[muon] = 1; }, track);
    });
    return Outcome::done;
  }

  template <class Read>
  WINNOW_DEVICE Path path_of(Read&& read) const {
    const Floats z = read(tracks.z);
    const Floats tx = read(tracks.tx);
    const Floats ty = read(tracks.ty);
    return {fma(-z, tx, read(tracks.x)), fma(-z, ty, read(tracks.y)), tx, ty, 1.F / abs(read(tracks.qop))};
  }

  WINNOW_DEVICE Mask has_enough_stations(Ints track, Mask wanted) const {
    const Path path = path_of([&](const auto& column) { return gather(column, track); });
    const Mask needs_three = path.p >= three_stations_p;
    const Mask needs_four = Mask{!any_three} && path.p >= four_stations_p;
    // A dead station counts as hit, but a muon needs one true hit, and two where it needs three stations.
    Ints true_hits = 0;
    const auto counts = [&](int station, Mask is_hit) {
      true_hits += one_if(is_hit);
      return is_hit || is_dead(station, path);
    };
    const Mask in_m3 = counts(m3, gather(candidates.in_m3, track) != 0);
    const Mask in_m5 = counts(m5, gather(candidates.in_m5, track) != 0);
    const Mask in_m4 = counts(m4, has_hit(m4, path, wanted && (needs_three || needs_four)));
    const Mask is_deep_enough = (!needs_three || in_m4 || in_m5) && (!needs_four || (in_m4 && in_m5));
    const Mask in_m2 = counts(m2, has_hit(m2, path, wanted && is_deep_enough));
    const Mask has_other_three = Mask{any_three} && needs_three && in_m4 && in_m5 && (in_m2 || in_m3);
    return wanted && ((in_m2 && in_m3 && is_deep_enough) || has_other_three) && true_hits > one_if(needs_three);
  }

  WINNOW_DEVICE Mask is_dead(int station, const Path& path) const {
    return is_station_dead(hits, station, path.x0, path.y0, path.tx, path.ty);
  }

  /// Those of the wanted lanes that have a hit in their field of interest.
  WINNOW_DEVICE Mask has_hit(int station, const Path& path, Mask wanted) const {
    if (!any(wanted)) return wanted;
    Mask found = false;
    for (int region = 0; region < muon_regions; ++region) {
      const int begin = hits.region_begin[station * muon_regions + region];
      const int end = hits.region_begin[station * muon_regions + region + 1];
      if (begin == end) continue;

      const Floats x_scale = window_scale(muon_windows->x[station][region], path.p);
      const Floats y_scale = window_scale(muon_windows->y[station][region], path.p);
      for (int hit = begin; hit < end; ++hit) {
        const Floats z = hits.z[hit];
        const Mask near_in_x = abs(fma(path.tx, z, path.x0) - hits.x[hit]) < x_scale * hits.dx[hit];
        const Mask near_in_y = abs(fma(path.ty, z, path.y0) - hits.y[hit]) < y_scale * hits.dy[hit];
        found = found || (near_in_x && near_in_y);
      }
    }
    return found && wanted;
  }

  /// The half-width of a window, in half-sizes of the hit.
  WINNOW_DEVICE Floats window_scale(const MuonWindows::FieldOfInterest& field, Floats p) const {
    const Floats decay = exp(p * (-field.decay_per_gev / GeV));
    return widening * muon_windows->safety_factor * (field.floor + field.amplitude * decay);
  }
};

}  // namespace

void IdentifyMuons::launch(const Launch& where) const { launch_kernel<MuonIdentifier>(*this, where); }

}  // namespace winnow
