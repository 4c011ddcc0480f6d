#include "device/vertex/find_material_seeds.h"

#include "device/kernel/kernel.h"
#include "device/vertex/velo_pairs.h"

namespace winnow {
namespace {

struct MaterialSeedFinder : Kernel<FindMaterialSeeds> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!displaced.resize(states.size())) return Outcome::overflow;
    const int count = list_far_from_beam(team, states, min_beam_distance, displaced.track);
    const auto partner_count = [&](int first) {
      int partners = 0;
      for_crossing_tracks(states, displaced.track, first, count, max_doca, [&](float /*z*/) { ++partners; });
      return partners;
    };
    if (!material_seeds.resize(team.scan(count, partner_count, displaced.first_pair))) return Outcome::overflow;
    team.for_each(count, [&](int first) {
      int seed = displaced.first_pair[first];
      if (seed == displaced.first_pair[first + 1]) return;
      for_crossing_tracks(states, displaced.track, first, count, max_doca,
                          [&](float z) { material_seeds.z[seed++] = z; });
    });
    return Outcome::done;
  }
};

}  // namespace

void FindMaterialSeeds::launch(const Launch& where) const { launch_kernel<MaterialSeedFinder>(*this, where); }

}  // namespace winnow
