#include "checker/truth/signal.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "checker/truth/true_photons.h"
#include "checker/validators/categories.h"
#include "device/event_model/pdg.h"
#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

double length_of(const std::array<float, 3>& vector) {
  return std::hypot(double{vector[0]}, double{vector[1]}, double{vector[2]});
}

/// A resonance, or a particle of the user's own, has the mass that its daughters give it.
void add_masses_and_lifetimes(std::vector<SignalMember>& members) {
  std::vector<std::array<double, 4>> sums(members.size());
  for (std::size_t index = members.size(); index-- > 0;) {
    SignalMember& member = members[index];
    auto& [px, py, pz, energy] = sums[index];
    const pdg::Particle* const known = pdg::find(member.pid);
    if (member.has_decayed) {
      member.mass = std::sqrt(std::max(energy * energy - px * px - py * py - pz * pz, 0.));
    } else {
      member.mass = known == nullptr ? 0 : known->mass;
      sums[index] = {member.momentum[0], member.momentum[1], member.momentum[2],
                     std::hypot(member.mass, length_of(member.momentum))};
    }
    const std::array flight{member.end[0] - member.origin[0], member.end[1] - member.origin[1],
                            member.end[2] - member.origin[2]};
    if (length_of(flight) > 0)
      member.lifetime_ps = length_of(flight) * member.mass / length_of(member.momentum) / light_speed / ps;
    if (member.mother == none) continue;
    members[member.mother].end = member.origin;
    std::ranges::transform(sums[index], sums[member.mother], sums[member.mother].begin(), std::plus{});
  }
}

std::vector<SignalMember> signal_in(const ParticleTree& tree) {
  std::vector<SignalMember> members;
  for (const TreeParticle& particle : tree.particles) {
    if (!particle.is_signal) continue;
    const auto mother = std::ranges::find(members, particle.mother_key, &TreeParticle::key);
    members.push_back(
        {particle, mother == members.end() ? none : static_cast<int>(mother - members.begin()), 0, particle.origin});
  }
  add_masses_and_lifetimes(members);
  return members;
}

}  // namespace

std::vector<SignalMember> read_signal(std::span<const Bank> banks) {
  return signal_in(read_particle_tree(banks).value_or(ParticleTree{}));
}

DecayObjects::DecayObjects(const ReconstructedEvent& event)
    : daughter_of_track(event.tracks.size(), none), daughter_of_photon(event.photons.size(), none) {}

bool DecayObjects::holds(const Constituents& candidate) const {
  return !candidate.empty() &&
         std::ranges::all_of(candidate.tracks, [&](int track) { return daughter_of_track.at(track) != none; }) &&
         std::ranges::all_of(candidate.photons, [&](int photon) { return daughter_of_photon.at(photon) != none; });
}

bool DecayObjects::is_foreign(const Constituents& candidate) const {
  return !candidate.empty() &&
         std::ranges::all_of(candidate.tracks, [&](int track) { return daughter_of_track.at(track) == none; }) &&
         std::ranges::all_of(candidate.photons, [&](int photon) { return daughter_of_photon.at(photon) == none; });
}

FoundSignal::FoundSignal(std::span<const Bank> banks, const EventTruth& truth, const ReconstructedEvent& event,
                         const EcalGeometry& ecal)
    : DecayObjects(event) {
  const ParticleTree tree = read_particle_tree(banks).value_or(ParticleTree{});
  members = signal_in(tree);
  if (members.empty()) return;
  for (const SignalMember& member : members) {
    if (!member.is_charged_daughter()) continue;
    ++charged_daughters;
    const auto& [px, py, pz] = member.momentum;
    is_in_acceptance &= checker::is_in_acceptance({.eta = std::asinh(pz / std::hypot(px, py))});
    // One without hits is not among the particles.
    const auto it = std::ranges::find(truth.particles, member.key, &TrueParticle::key);
    is_reconstructible &=
        it != truth.particles.end() && it->has_scifi && (it->has_velo || it->has_ut) && checker::is_in_acceptance(*it);
  }
  is_in_acceptance |= is_reconstructible;
  match_tracks(truth, event);
  if (std::ranges::count(members, pdg::photon, &TreeParticle::pid) != 0 && !event.photons.empty())
    match_photons(tree, event, ecal);
}

int FoundSignal::index_of(std::int32_t key) const {
  const auto member = std::ranges::find(members, key, &TreeParticle::key);
  return member == members.end() ? none : static_cast<int>(member - members.begin());
}

void FoundSignal::match_tracks(const EventTruth& truth, const ReconstructedEvent& event) {
  std::set<int> found;
  for (const TrackType type : {TrackType::velo, TrackType::long_track, TrackType::downstream}) {
    for (const Matching::Particle& particle : truth.matcher.match(event.tracks, type).particles) {
      const int member = index_of(particle.truth->key);
      if (member == none || !members[member].is_charged_daughter()) continue;
      for (const Match& match : particle.matches) daughter_of_track[match.track - event.tracks.data()] = member;
      if (type != TrackType::velo && !particle.matches.empty()) found.insert(member);
    }
  }
  found_daughters = static_cast<int>(found.size());
}

void FoundSignal::match_photons(ParticleTree tree, const ReconstructedEvent& event, const EcalGeometry& ecal) {
  // A photon that converts behind the magnet still makes one cluster, so it is given the energy of its descendants.
  std::map<std::int32_t, std::int32_t> photon_of;
  for (const TreeParticle& particle : tree.particles) {
    if (particle.is_signal && particle.pid == pdg::photon) photon_of[particle.key] = particle.key;
    if (photon_of.contains(particle.mother_key)) photon_of[particle.key] = photon_of[particle.mother_key];
  }
  for (TreeEcalLink& link : tree.ecal_links) link.key = photon_of.contains(link.key) ? photon_of[link.key] : link.key;
  for (const TruePhoton& photon : true_photons(tree, event, ecal, 0)) {
    const auto found = std::ranges::find(event.photons, photon.cluster, &ReconstructedPhoton::cluster);
    if (photon.particle->is_signal && found != event.photons.end())
      daughter_of_photon[found - event.photons.begin()] = index_of(photon.particle->key);
  }
}

}  // namespace winnow::checker
