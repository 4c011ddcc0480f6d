#include "device/vertex/count_activity.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/vertex/velo_pairs.h"

namespace winnow {
namespace {

struct ActivityCounter : Kernel<CountActivity> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!activity.resize(1) || !displaced.resize(states.size())) return Outcome::overflow;
    const int count = list_far_from_beam(team, states, min_beam_distance, displaced.track);
    const int seeds = sum_of(team, count, [&](int first) {
      int partners = 0;
      for_crossing_tracks(states, displaced.track, first, count, max_doca, [&](float /*z*/) { ++partners; });
      return partners;
    });
    const int in_cell = sum_of(team, vertices.size(), [&](int vertex) {
      return vertices.z[vertex] >= gas_cell_begin && vertices.z[vertex] < gas_cell_end ? 1 : 0;
    });
    team.once([&] {
      activity.velo_tracks[0] = states.size();
      activity.displaced_velo_tracks[0] = count;
      activity.material_vertex_seeds[0] = seeds;
      activity.gas_cell_vertices[0] = in_cell;
    });
    return Outcome::done;
  }
};

}  // namespace

void CountActivity::launch(const Launch& where) const { launch_kernel<ActivityCounter>(*this, where); }

}  // namespace winnow
