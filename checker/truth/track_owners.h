#pragma once

#include <algorithm>
#include <vector>

#include "checker/truth/matching.h"

namespace winnow::checker {

/// For each track of the matching, the particle that goes on to the ECAL, or null for a ghost. It is the matched one
/// with the most of the track's SciFi hits: a hadron's delta ray matches too, as its daughter.
inline std::vector<const TrueParticle*> owners_behind_scifi(const Matching& matching) {
  std::vector<const TrueParticle*> owners(matching.tracks.size());
  std::vector<std::ptrdiff_t> max_hits(owners.size(), -1);
  for (const Matching::Particle& particle : matching.particles) {
    for (const Match& match : particle.matches) {
      const auto track =
          std::ranges::find(matching.tracks, match.track, &Matching::Track::track) - matching.tracks.begin();
      const auto hits = std::ranges::count_if(particle.truth->lhcb_ids[scifi], [&](std::uint32_t id) {
        return std::ranges::count(match.track->lhcb_ids, id) != 0;
      });
      if (hits <= max_hits[track]) continue;
      max_hits[track] = hits;
      owners[track] = particle.truth;
    }
  }
  return owners;
}

}  // namespace winnow::checker
