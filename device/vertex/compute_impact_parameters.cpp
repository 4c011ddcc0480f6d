#include "device/vertex/compute_impact_parameters.h"

#include "device/kernel/kernel.h"
#include "device/particles/trajectory.h"

namespace winnow {
namespace {

struct ImpactParameterComputer : Kernel<ComputeImpactParameters> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE void associate(Lanes lanes) const {
    const Trajectory track = trajectory_of(tracks, lanes);
    Ints own = none;
    Miss best{0.F, infinity};
    for (int vertex = 0; vertex < vertices.size(); ++vertex) {
      const Miss next = miss_of(track, vertex_of(vertices, vertex));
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
