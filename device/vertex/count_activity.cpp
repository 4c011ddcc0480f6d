#include "device/vertex/count_activity.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/vertex/two_track_fit.h"

namespace winnow {
namespace {

struct ActivityCounter : Kernel<CountActivity> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!activity.resize(1) || !displaced.resize(states.size())) return Outcome::overflow;
    const Beamline beam = beam_of(states);
    const auto is_displaced = [&](Lanes track) {
      return square(track.load(states.x) - beam.x) + square(track.load(states.y) - beam.y) > square(min_beam_distance);
    };
    const int count = team.compact_lanes(states.size(), is_displaced, displaced.track);
    const int seeds = sum_of(team, count, [&](int first) { return count_partners(first, count); });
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

  WINNOW_DEVICE StraightTrack line_of(Ints track) const {
    return {{gather(states.x, track), gather(states.tx, track)},
            {gather(states.y, track), gather(states.ty, track)},
            gather(states.z, track)};
  }

  WINNOW_DEVICE int count_partners(int first, int count) const {
    const StraightTrack line = line_of(displaced.track[first]);
    int partners = 0;
    sweep(first + 1, count, [&](Lanes other) {
      const Floats doca = closest_approach(line, line_of(other.load(displaced.track))).distance;
      for_lanes_in(
          other.active() && doca < max_doca, [&](float /*doca*/) { ++partners; }, doca);
    });
    return partners;
  }
};

}  // namespace

void CountActivity::launch(const Launch& where) const { launch_kernel<ActivityCounter>(*this, where); }

}  // namespace winnow
