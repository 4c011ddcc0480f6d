#include "device/vertex/find_two_track_vertices.h"

#include "device/kernel/kernel.h"
#include "device/particles/vertex_fit.h"

namespace winnow {
namespace {

/// Tracks whose slopes differ by less than this count as parallel. It keeps every number of the fit finite.
constexpr float min_slope_difference = 1e-4F * mrad;
constexpr int field_rounds = 4;

struct TwoTrackVertexFinder : Kernel<FindTwoTrackVertices> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE bool has_muon_ids() const { return muons.size() != 0; }

  WINNOW_DEVICE Mask worth_pairing(Lanes lanes) const {
    const Floats slope_squared = square(lanes.load(tracks.tx)) + square(lanes.load(tracks.ty));
    const Floats pt_threshold =
        select(lanes.load(impacts.chi2) > soft_chi2_ip, Floats{min(soft_pt, min_pt)}, Floats{min_pt});
    const Mask hard = slope_squared >= square(pt_threshold * lanes.load(tracks.qop)) * (1.F + slope_squared);
    const Floats chi2_per_ndf = lanes.load(tracks.chi2) / to_float(lanes.load(tracks.ndf));
    if (electrons_only) {
      const Mask is_electron = electrons.size() != 0 ? lanes.load(electrons.is_electron) != 0 : Mask{false};
      return hard && is_electron && chi2_per_ndf <= max_chi2_per_ndf;
    }
    const Mask displaced = lanes.load(impacts.chi2) >= min_chi2_ip && chi2_per_ndf <= max_chi2_per_ndf;
    if (!has_muon_ids()) return hard && displaced;
    return hard && (displaced || (lanes.load(muons.is_muon) != 0 && chi2_per_ndf <= max_muon_chi2_per_ndf));
  }

  WINNOW_DEVICE Mask make_a_pair(int a, Ints b) const {
    const Floats slope_difference = abs(gather(tracks.tx, b) - tracks.tx[a]) + abs(gather(tracks.ty, b) - tracks.ty[a]);
    const Mask crossing = slope_difference > min_slope_difference;
    if (electrons_only || impacts.chi2[a] >= max_prompt_chi2_ip) return crossing;

    const Mask related =
        gather(impacts.chi2, b) >= max_prompt_chi2_ip || gather(impacts.primary_vertex, b) == impacts.primary_vertex[a];
    if (!has_muon_ids() || muons.is_muon[a] == 0) return crossing && related;
    return crossing && (related || gather(muons.is_muon, b) != 0);
  }

  /// Calls `body(track)`, in order, for each partner that follows entry `i` of the `count` in `paired`.
  template <class Body>
  WINNOW_DEVICE void for_partners(int i, int count, Body body) const {
    sweep(i + 1, count, [&](Lanes lanes) {
      const Ints partner = lanes.load(paired.track);
      for_lanes_in(lanes.active() && make_a_pair(paired.track[i], partner), body, partner);
    });
  }

  /// Lists the pairs, or returns false if they do not fit.
  WINNOW_DEVICE bool pair_tracks(int count) const {
    const auto partner_count = [&](int i) {
      int partners = 0;
      for_partners(i, count, [&](int /*partner*/) { ++partners; });
      return partners;
    };
    if (!two_track_vertices.resize(team.scan(count, partner_count, paired.first_vertex))) return false;

    team.for_each(count, [&](int i) {
      int vertex = paired.first_vertex[i];
      for_partners(i, count, [&](int partner) {
        two_track_vertices.track[0][vertex] = paired.track[i];
        two_track_vertices.track[1][vertex++] = partner;
      });
    });
    return true;
  }

  WINNOW_DEVICE Ints primary_vertex_of(Ints a, Ints b) const {
    const Floats chi2_a = gather(impacts.chi2, a);
    const Floats chi2_b = gather(impacts.chi2, b);
    const Ints own_a = gather(impacts.primary_vertex, a);
    const Ints own_b = gather(impacts.primary_vertex, b);
    return select(chi2_a == chi2_b, min(own_a, own_b), select(chi2_a < chi2_b, own_a, own_b));
  }

  WINNOW_DEVICE Trajectory tangent_at(Ints row, Floats z) const {
    return trajectory_of(tracks, row).tangent(z, gather(tracks.field_offset, row), magnet_model->ut);
  }

  WINNOW_DEVICE Vector3 momentum_of(const Trajectory& track, Ints row) const {
    return 1.F / (abs(gather(tracks.qop, row)) * length(track.direction())) * track.direction();
  }

  WINNOW_DEVICE void fit_pairs(Lanes lanes) const {
    TwoTrackVertices& vertices = two_track_vertices;
    const Ints a = lanes.load(vertices.track[0]);
    const Ints b = lanes.load(vertices.track[1]);
    Trajectory first = trajectory_of(tracks, a);
    Trajectory second = trajectory_of(tracks, b);
    Floats z = first.z;
    for (int round = 0; in_field && round < field_rounds; ++round) {
      first = tangent_at(a, z);
      second = tangent_at(b, z);
      z = clamp(closest_approach(first, second).z, 0.F, magnet_model->ut.z_reference);
    }
    const ClosestApproach approach = closest_approach(first, second);
    const VertexFit fit = fit_vertex(2, [&](int track) { return (track == 0 ? first : second).at(approach.z); });
    const auto [position, covariance] = fit.vertex(approach.z);

    lanes.store(vertices.primary_vertex,
                primaries.size() == 0
                    ? primary_vertex_of(a, b)
                    : best_pointed_to(primaries, {position, momentum_of(first, a) + momentum_of(second, b)}));
    lanes.store(vertices.field_slope[0], first.slope.x - gather(tracks.tx, a));
    lanes.store(vertices.field_slope[1], second.slope.x - gather(tracks.tx, b));
    lanes.store(vertices.x, position.x);
    lanes.store(vertices.y, position.y);
    lanes.store(vertices.z, position.z);
    lanes.store(vertices.var_x, covariance.xx);
    lanes.store(vertices.cov_xy, covariance.xy);
    lanes.store(vertices.var_y, covariance.yy);
    lanes.store(vertices.cov_xz, covariance.xz);
    lanes.store(vertices.cov_yz, covariance.yz);
    lanes.store(vertices.var_z, covariance.zz);
    lanes.store(vertices.chi2, fit.chi2);
    lanes.store(vertices.doca, approach.distance);
  }

  WINNOW_DEVICE Outcome run() const {
    if (!paired.resize(tracks.size())) return Outcome::overflow;
    const int count = team.compact_lanes(
        tracks.size(), [&](Lanes lanes) { return worth_pairing(lanes); }, paired.track);
    if (!pair_tracks(count)) return Outcome::overflow;
    team.for_each_lanes(two_track_vertices.size(), [&](Lanes lanes) { fit_pairs(lanes); });
    return Outcome::done;
  }
};

}  // namespace

void FindTwoTrackVertices::launch(const Launch& where) const { launch_kernel<TwoTrackVertexFinder>(*this, where); }

}  // namespace winnow
