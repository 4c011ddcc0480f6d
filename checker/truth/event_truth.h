#pragma once

#include "checker/truth/matching.h"
#include "device/conditions/conditions.h"

namespace winnow::checker {

/// An event's true particles, ready to be matched.
struct EventTruth {
  /// Throws std::runtime_error if the truth is absent or bad. If `scifi` is null, large SciFi clusters are not treated
  /// as one hit.
  EventTruth(std::span<const Bank> banks, const ScifiGeometry* scifi)
      : particles(read_true_particles(banks)),
        matcher(particles, scifi != nullptr ? find_large_clusters(banks, *scifi) : std::vector<LargeCluster>{}) {}
  EventTruth(const EventTruth&) = delete;
  EventTruth& operator=(const EventTruth&) = delete;

  std::vector<TrueParticle> particles;
  Matcher matcher;
};

}  // namespace winnow::checker
