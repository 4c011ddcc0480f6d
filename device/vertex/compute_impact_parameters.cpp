#include "device/vertex/compute_impact_parameters.h"

#include "device/kernel/kernel.h"
#include "device/vertex/straight_track.h"

namespace winnow {
namespace {

/// How a track misses a vertex, in the plane of that vertex's z.
struct Miss {
  Floats distance_squared;
  Floats chi2;
};

struct ImpactParameterComputer : Kernel<ComputeImpactParameters> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Miss miss(const StraightTrack& track, int vertex) const {
    const StraightTrack there = track.at(vertices.z[vertex]);
    const Floats dx = there.x.position - vertices.x[vertex];
    const Floats dy = there.y.position - vertices.y[vertex];

    // The vertex's errors, projected along the track, add to the track's own.
    const Floats tx = track.x.slope;
    const Floats ty = track.y.slope;
    const float cov_xz = vertices.cov_xz[vertex];
    const float cov_yz = vertices.cov_yz[vertex];
    const float var_z = vertices.var_z[vertex];
    const Floats var_x = there.x.var_position + vertices.var_x[vertex] + tx * (tx * var_z - 2.F * cov_xz);
    const Floats var_y = there.y.var_position + vertices.var_y[vertex] + ty * (ty * var_z - 2.F * cov_yz);
    const Floats cov_xy = vertices.cov_xy[vertex] + tx * (ty * var_z - cov_yz) - ty * cov_xz;

    const Floats determinant = var_x * var_y - square(cov_xy);
    return {square(dx) + square(dy), (square(dx) * var_y + square(dy) * var_x - 2.F * dx * dy * cov_xy) / determinant};
  }

  WINNOW_DEVICE void associate(Lanes lanes) const {
    const StraightTrack track = straight_track(tracks, [&](const Column<float>& column) { return lanes.load(column); });
    Ints own = none;
    Miss best{0.F, infinity};
    for (int vertex = 0; vertex < vertices.size(); ++vertex) {
      const Miss next = miss(track, vertex);
      const Mask better = next.chi2 < best.chi2;
      own = select(better, Ints{vertex}, own);
      best = {select(better, next.distance_squared, best.distance_squared), min(next.chi2, best.chi2)};
    }

    const Floats unknown = -1.F;
    const Floats distance = sqrt(best.distance_squared / length_squared(track.direction()));
    lanes.store(impact_parameters.primary_vertex, own);
    lanes.store(impact_parameters.distance, select(own == none, unknown, distance));
    lanes.store(impact_parameters.chi2, select(own == none, unknown, best.chi2));
  }

  WINNOW_DEVICE Outcome run() const {
    if (!impact_parameters.resize(tracks.size())) return Outcome::overflow;
    team.for_each_lanes(tracks.size(), [&](Lanes lanes) { associate(lanes); });
    return Outcome::done;
  }
};

}  // namespace

void ComputeImpactParameters::launch(const Launch& where) const {
  launch_kernel<ImpactParameterComputer>(*this, where);
}

}  // namespace winnow
