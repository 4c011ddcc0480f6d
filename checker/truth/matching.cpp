#include "checker/truth/matching.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "device/event_model/lhcb_id.h"

namespace winnow::checker {
namespace {

constexpr int min_shared_percent = 70;
constexpr int min_velo_hits = 3;
constexpr int min_ut_hits = 2;
constexpr int min_scifi_hits = 3;

int total(HitCounts hits) { return hits[velo] + hits[ut] + hits[scifi]; }

/// The tracker that an LHCbID belongs to, or `tracker_count` if it belongs to none.
Tracker tracker_of(std::uint32_t id) {
  const std::uint32_t tag = id >> lhcb_id::tag_shift << lhcb_id::tag_shift;
  if (tag == lhcb_id::velo_tag) return velo;
  if (tag == lhcb_id::ut_tag) return ut;
  return tag == lhcb_id::scifi_tag ? scifi : tracker_count;
}

bool suits_its_type(const ReconstructedTrack& track, HitCounts hits) {
  const bool has_velo = hits[velo] >= min_velo_hits;
  const bool has_ut = hits[ut] >= min_ut_hits;
  const bool has_scifi = hits[scifi] >= min_scifi_hits;
  switch (track.type) {
    case TrackType::velo:
      return has_velo && hits[ut] == 0 && hits[scifi] == 0;
    case TrackType::upstream:
      return has_velo && has_ut && hits[scifi] == 0;
    case TrackType::seed:
      return hits[velo] == 0 && hits[ut] == 0 && has_scifi;
    case TrackType::long_track:
      return has_velo && has_scifi && std::isfinite(track.qop) && std::isfinite(transverse_momentum(track));
    case TrackType::downstream:
      return hits[velo] == 0 && has_ut && has_scifi;
  }
  return false;
}

/// The track's hits in each tracker, or nothing if it is malformed.
std::optional<HitCounts> hit_counts_of(const ReconstructedTrack& track) {
  HitCounts hits{};
  for (const std::uint32_t id : track.lhcb_ids) {
    const Tracker tracker = tracker_of(id);
    if (tracker == tracker_count || std::count(track.lhcb_ids.begin(), track.lhcb_ids.end(), id) > 1) return {};
    ++hits[tracker];
  }
  return suits_its_type(track, hits) ? std::optional(hits) : std::nullopt;
}

using TracksByHit = std::unordered_multimap<std::uint32_t, const ReconstructedTrack*>;

TracksByHit long_tracks_by_scifi_hit(std::span<const ReconstructedTrack> tracks) {
  TracksByHit by_hit;
  for (const ReconstructedTrack& track : tracks) {
    if (track.type != TrackType::long_track) continue;
    for (const std::uint32_t id : track.lhcb_ids) {
      if (tracker_of(id) == scifi) by_hit.emplace(id, &track);
    }
  }
  return by_hit;
}

bool repeats_a_long_track(const ReconstructedTrack& track, const TracksByHit& long_tracks) {
  if (long_tracks.empty()) return false;
  std::map<const ReconstructedTrack*, int> shared;
  for (const std::uint32_t id : track.lhcb_ids) {
    for (auto [entry, end] = long_tracks.equal_range(id); entry != end; ++entry) ++shared[entry->second];
  }
  const auto own = std::ranges::count(track.lhcb_ids, scifi, tracker_of);
  return std::ranges::any_of(shared, [&](const auto& other) { return 2 * other.second > own; });
}

/// Whether a track shares enough of its `hits` with a particle, in the Velo and the SciFi each. The UT counts only for
/// a track that lacks one of them.
bool is_match(HitCounts shared, HitCounts hits) {
  const auto agrees = [&](Tracker tracker) { return 100 * shared[tracker] >= min_shared_percent * hits[tracker]; };
  return agrees(velo) && agrees(scifi) && ((hits[velo] > 0 && hits[scifi] > 0) || shared[ut] >= hits[ut] - 1);
}

}  // namespace

const ReconstructedTrack& Matching::Particle::purest_track() const {
  return *std::ranges::max_element(matches, {}, &Match::purity)->track;
}

std::array<Miss, 2> misses_of(const ReconstructedTrack& track, const TrueParticle& particle) {
  const double dz = particle.origin[2] - track.z;
  const auto miss = [&](double apart, double slope, const std::array<float, 3>& covariance) {
    return Miss{apart + slope * dz, std::sqrt(covariance[0] + dz * (2 * covariance[1] + dz * covariance[2]))};
  };
  return {miss(track.x - particle.origin[0], track.tx, track.x_covariance),
          miss(track.y - particle.origin[1], track.ty, track.y_covariance)};
}

double momentum(const ReconstructedTrack& track) { return 1 / std::abs(double{track.qop}); }

double transverse_momentum(const ReconstructedTrack& track) {
  const double slope = std::hypot(double{track.tx}, double{track.ty});
  return momentum(track) * slope / std::hypot(1., slope);
}

Matcher::Matcher(std::span<const TrueParticle> particles, std::span<const LargeCluster> large_clusters)
    : particles_(particles), particle_hits_(particles.size()) {
  constexpr int typical_hits_per_particle = 8;
  owners_.reserve(typical_hits_per_particle * particles.size());
  for (int particle = 0; particle < std::ssize(particles); ++particle) {
    for (const Tracker tracker : {velo, ut, scifi}) {
      for (const std::uint32_t id : particles[particle].lhcb_ids[tracker]) {
        auto& owners = owners_[id];
        if (!owners.empty() && owners.back() == particle) continue;
        owners.push_back(particle);
        ++particle_hits_[particle][tracker];
      }
    }
  }
  for (const LargeCluster cluster : large_clusters) share_owners(cluster);
}

void Matcher::share_owners(LargeCluster cluster) {
  std::vector<int> all;
  for (std::uint32_t id = cluster.first; id <= cluster.last; ++id) {
    for (const int owner : owners_[id]) {
      if (std::find(all.begin(), all.end(), owner) == all.end()) {
        all.push_back(owner);
      } else {
        --particle_hits_[owner][scifi];
      }
    }
  }
  for (std::uint32_t id = cluster.first; id <= cluster.last; ++id) owners_[id].assign(all.begin(), all.end());
}

Matching Matcher::match(std::span<const ReconstructedTrack> tracks, TrackType type) const {
  Matching matching;
  matching.particles.reserve(particles_.size());
  for (std::size_t i = 0; i < particles_.size(); ++i) matching.particles.push_back({&particles_[i], particle_hits_[i]});

  const TracksByHit long_tracks = type == TrackType::downstream ? long_tracks_by_scifi_hit(tracks) : TracksByHit{};
  for (const ReconstructedTrack& track : tracks) {
    if (track.type != type) continue;
    const bool is_repeat = repeats_a_long_track(track, long_tracks);
    const std::optional<HitCounts> hits = is_repeat ? std::nullopt : hit_counts_of(track);
    matching.tracks.push_back({.track = &track, .is_malformed = !hits, .is_ghost = true});
    if (!hits) continue;
    for (const auto& [particle, shared] : matched_particles(track, *hits)) {
      const double purity = static_cast<double>(total(shared)) / total(*hits);
      matching.particles[particle].matches.push_back({&track, purity, shared});
      matching.tracks.back().is_ghost = false;
    }
  }
  return matching;
}

Matcher::SharedHits Matcher::matched_particles(const ReconstructedTrack& track, HitCounts hits) const {
  SharedHits shared;
  for (const std::uint32_t id : track.lhcb_ids) {
    const auto owners = owners_.find(id);
    if (owners == owners_.end()) continue;
    for (const int particle : owners->second) ++shared[particle][tracker_of(id)];
  }
  if (hits[velo] > 0 && hits[scifi] > 0) join_decays_in_flight(shared, hits);
  std::erase_if(shared, [&](const auto& candidate) { return !is_match(candidate.second, hits); });
  return shared;
}

/// A track may follow a mother through the Velo and her daughter through the SciFi. Then it stands for both.
void Matcher::join_decays_in_flight(SharedHits& shared, HitCounts hits) const {
  for (auto& [daughter, daughter_hits] : shared) {
    for (auto& [mother, mother_hits] : shared) {
      const bool is_decay = mother != daughter && particles_[mother].key == particles_[daughter].mother_key;
      if (!is_decay || mother_hits[velo] == 0 || daughter_hits[scifi] == 0) continue;
      for (const Tracker tracker : {velo, ut, scifi}) {
        mother_hits[tracker] = std::min(mother_hits[tracker] + daughter_hits[tracker], hits[tracker]);
      }
      daughter_hits = mother_hits;
    }
  }
}

}  // namespace winnow::checker
