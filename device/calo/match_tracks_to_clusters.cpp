#include "device/calo/match_tracks_to_clusters.h"

#include "device/calo/impact.h"
#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct ClusterMatcher : Kernel<MatchTracksToClusters> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!calo_matches.resize(tracks.size())) return Outcome::overflow;
    team.for_each_lanes(tracks.size(), [&](Lanes track) { match(track); });
    return Outcome::done;
  }

  WINNOW_DEVICE void match(Lanes track) const {
    const Floats tx = track.load(tracks.tx);
    const Floats ty = track.load(tracks.ty);
    const Floats z = track.load(tracks.z);
    const Impact impact =
        impact_of(*ecal_geometry, track.load(tracks.x) - tx * z, track.load(tracks.y) - ty * z, tx, ty);
    const Floats half_window = max_distance * gather_records(ecal_geometry->cell, max(impact.cell, Ints{0}))[2];

    Floats best_distance2 = select(impact.cell != none, square(half_window), Floats{0.F});
    Ints nearest = none;
    for (int cluster = 0; cluster < clusters.size(); ++cluster) {
      const Floats distance2 = square(impact.x - clusters.x[cluster]) + square(impact.y - clusters.y[cluster]);
      nearest = select(distance2 < best_distance2, Ints{cluster}, nearest);
      best_distance2 = min(distance2, best_distance2);
    }
    track.store(calo_matches.x, impact.x);
    track.store(calo_matches.y, impact.y);
    track.store(calo_matches.cell, impact.cell);
    track.store(calo_matches.cluster, nearest);
  }
};

}  // namespace

void MatchTracksToClusters::launch(const Launch& where) const { launch_kernel<ClusterMatcher>(*this, where); }

}  // namespace winnow
