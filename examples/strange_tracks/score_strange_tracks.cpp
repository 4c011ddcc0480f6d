#include "score_strange_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/math.h"
#include "device/primitives/network.h"

namespace winnow {
namespace {

struct StrangeTrackScorer : Kernel<ScoreStrangeTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!strange_scores.resize(tracks.size()) || !strange_features.resize(tracks.size())) return Outcome::overflow;

    const Beamline beam = beam_of(states);
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      const Floats x = track.load(states.x) - beam.x;
      const Floats y = track.load(states.y) - beam.y;
      const Floats tx = track.load(states.tx);
      const Floats ty = track.load(states.ty);
      const Floats slope = sqrt(square(tx) + square(ty) + square(0.1F * mrad));
      const Floats distance = abs(x * ty - y * tx) / slope;

      const std::array<Floats, StrangeFeatures::count> features{log(distance + 10 * um), log(slope),
                                                                track.load(states.z) / (1000 * mm),
                                                                to_float(track.load(tracks.hit_count))};
      const Floats score = probability(evaluate(*network, features, track, strange_features.value));

      track.store(strange_scores.beam_distance, distance);
      track.store(strange_scores.strange_score, select(slope > min_slope, score, Floats{0.F}));
      fill(strange_scores.beam_distance_mm, track.active(), distance);
    });
    return Outcome::done;
  }
};

}  // namespace

void ScoreStrangeTracks::launch(const Launch& where) const { launch_kernel<StrangeTrackScorer>(*this, where); }

}  // namespace winnow
