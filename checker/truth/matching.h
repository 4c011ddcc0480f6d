// Matches tracks to true particles by their shared hits.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

#include "checker/truth/truth.h"
#include "checker/validators/large_clusters.h"
#include "host/reports/reconstructed_event.h"

namespace winnow::checker {

using HitCounts = std::array<int, tracker_count>;

struct Match {
  const ReconstructedTrack* track;
  double purity;
  HitCounts shared_hits;
};

/// The tracks of one type in one event, against its particles.
struct Matching {
  struct Track {
    const ReconstructedTrack* track;
    bool is_malformed;
    bool is_ghost;  // it matches no particle; a malformed track never does
  };
  struct Particle {
    const TrueParticle* truth;
    HitCounts hits;              // a large cluster counts once
    std::vector<Match> matches;  // all but one are clones

    /// The matching track with the highest purity. There must be a match.
    const ReconstructedTrack& purest_track() const;
  };

  std::vector<Track> tracks;
  std::vector<Particle> particles;
};

class Matcher {
 public:
  /// Keeps a view of `particles`.
  Matcher(std::span<const TrueParticle> particles, std::span<const LargeCluster> large_clusters);

  /// Matches the tracks of one type, and ignores the others. The result points into `tracks` and the particles.
  Matching match(std::span<const ReconstructedTrack> tracks, TrackType type) const;
  /// Whether any particle made this hit.
  bool knows(std::uint32_t id) const { return owners_.contains(id); }

 private:
  /// The hits that a track shares with each particle, by the particle's index.
  using SharedHits = std::map<int, HitCounts>;

  void share_owners(LargeCluster cluster);
  SharedHits matched_particles(const ReconstructedTrack& track, HitCounts hits) const;
  void join_decays_in_flight(SharedHits& shared, HitCounts hits) const;

  std::span<const TrueParticle> particles_;
  std::vector<HitCounts> particle_hits_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::uint32_t, std::pmr::vector<int>> owners_{&arena_};  // the particles that made each hit
};

struct Miss {
  double distance;
  double sigma;
};

/// How far a fitted track passes from where the particle was made, in x and in y.
std::array<Miss, 2> misses_of(const ReconstructedTrack& track, const TrueParticle& particle);

double momentum(const ReconstructedTrack& track);
double transverse_momentum(const ReconstructedTrack& track);

}  // namespace winnow::checker
