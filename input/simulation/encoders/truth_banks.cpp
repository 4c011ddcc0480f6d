#include "input/simulation/encoders/truth_banks.h"

#include <algorithm>
#include <bit>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/units.h"
#include "host/truth/particle_tree.h"
#include "host/truth/truth_stream.h"
#include "input/generator/particle_data.h"
#include "input/simulation/response/radix_sort.h"

namespace winnow {
namespace {

constexpr int no_mother = SimulatedParticle::no_mother;
constexpr int particles_version = 2;
constexpr int vertices_version = 1;

void cut_into_banks(std::span<const std::byte> stream, int type, int version, std::vector<OwnedBank>& banks) {
  constexpr std::size_t body_bytes = 64512;
  for (int source = 0; !stream.empty(); ++source) {
    const auto body = stream.first(std::min(body_bytes, stream.size()));
    banks.emplace_back(type, version, source, std::vector(body.begin(), body.end()));
    stream = stream.subspan(body.size());
  }
}

std::array<float, 3> floats_of(const Vector3d& vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

/// One particle's hits in one tracker.
struct Hits {
  std::span<const HitLink> links;
  std::uint64_t layers = 0;
};

std::vector<Hits> hits_by_particle(HitLinks& links, std::size_t particles) {
  // The links come in order of hit, so this brings the repeats together.
  radix_sort(links, static_cast<int>(particles), [](const HitLink& link) { return link.particle - no_particle; });
  links.erase(std::unique(links.begin(), links.end()), links.end());
  std::vector<Hits> hits(particles);
  for (const HitLink& link : links) {
    if (link.particle == no_particle) continue;
    Hits& own = hits[link.particle];
    own.links = {own.links.empty() ? &link : own.links.data(), own.links.size() + 1};
    own.layers |= std::uint64_t{1} << link.layer;
  }
  return hits;
}

bool has_velo(const Hits& hits) { return std::popcount(hits.layers) >= 3; }
bool has_ut(const Hits& hits) { return (hits.layers & 0b0011) != 0 && (hits.layers & 0b1100) != 0; }

/// Whether there is a hit in an x layer and in a stereo layer of each station.
bool has_scifi(const Hits& hits) {
  return std::ranges::all_of(std::array{0, 4, 8}, [&](int first_layer) {
    return (hits.layers >> first_layer & 0b1001) != 0 && (hits.layers >> first_layer & 0b0110) != 0;
  });
}

struct Ancestry {
  static constexpr int no_pid = -999999;

  Ancestry(const SimulatedParticles& particles, int index) : origin_key(index) {
    constexpr int z_boson = 23;
    constexpr int higgs = 25;
    constexpr double mm_per_ps = 0.299792458;
    for (const SimulatedParticle* child = &particles[index]; child->mother != no_mother;) {
      const SimulatedParticle& mother = particles[child->mother];
      const bool is_b = has_beauty(mother.pid);
      const bool is_c = has_charm(mother.pid);
      from_b |= is_b;
      from_c |= is_c;
      const bool is_boson = std::abs(mother.pid) >= z_boson && std::abs(mother.pid) <= higgs;
      if (is_b || is_c || is_boson) {
        const double flight = (child->origin - mother.origin).length();
        origin_key = child->mother;
        origin_pid = mother.pid;
        origin_pt = static_cast<float>(mother.momentum.radius());
        origin_time = static_cast<float>(flight * mass_of(mother.pid) / mother.momentum.length() / mm_per_ps);
      }
      child = &mother;
    }
  }

  bool from_b = false;
  bool from_c = false;
  // The key, PDG code, pT in MeV and decay time in ps of the earliest heavy ancestor.
  int origin_key;
  int origin_pid = no_pid;
  float origin_pt = -1;
  float origin_time = -1;
};

bool is_strange_mother(const SimulatedParticle& mother) {
  constexpr std::array strange_hadrons{130, 310, 3122, 3222, 3212, 3112, 3322, 3312, 3334};
  constexpr double largest_radius = 5 * mm;
  return std::ranges::count(strange_hadrons, std::abs(mother.pid)) != 0 && mother.origin.radius() < largest_radius;
}

void put_particle(std::vector<std::byte>& stream, const SimulatedParticles& particles, int key,
                  const std::array<Hits, 3>& hits, std::uint32_t primary_vertices) {
  const SimulatedParticle& particle = particles[key];
  const Vector3d& p = particle.momentum;
  const int mother_key = particle.mother == no_mother ? key : particle.mother;
  const bool is_strange = mother_key != key && is_strange_mother(particles[mother_key]);
  const Ancestry ancestry(particles, key);
  const bool velo = has_velo(hits[0]);
  const bool ut = has_ut(hits[1]);
  const bool scifi = has_scifi(hits[2]);

  put(stream, key, particle.pid, floats_of({p.length(), p.radius(), std::asinh(p.z / p.radius())}),
      static_cast<float>(std::atan2(p.y, p.x)), floats_of(particle.origin));
  put(stream, velo && scifi, ut && scifi, velo, ut, scifi, ancestry.from_b, ancestry.from_c, is_strange,
      particle.is_signal);
  put(stream, mother_key, particles[mother_key].pid, ancestry.origin_key, ancestry.origin_pid, ancestry.origin_pt,
      ancestry.origin_time, static_cast<float>(charge_of(particle.pid)), primary_vertices);
  for (const Hits& in_tracker : hits) {
    put(stream, static_cast<std::uint32_t>(in_tracker.links.size()));
    for (const HitLink& link : in_tracker.links) put(stream, link.lhcb_id);
  }
}

/// Appends the banks of true vertices. Returns the number of collisions with enough descendants in the Velo, which each
/// particle's entry records.
std::uint32_t append_vertices(const SimulatedCrossing& crossing, std::span<const Hits> velo_hits,
                              std::vector<OwnedBank>& banks) {
  constexpr double min_track_momentum = 100 * MeV;
  constexpr double largest_distance2 = 1e-7;
  constexpr int min_descendants = 5;
  std::vector<int> descendants(crossing.collisions.size());
  std::vector<int> tracks(crossing.collisions.size());
  for (int key = 0; const SimulatedParticle& particle : crossing.particles) {
    if (!has_velo(velo_hits[key++])) continue;
    const Vector3d apart = particle.origin - crossing.collisions[particle.collision];
    ++descendants[particle.collision];
    if (dot(apart, apart) < largest_distance2 && particle.momentum.length() > min_track_momentum) {
      ++tracks[particle.collision];
    }
  }

  std::vector<std::byte> stream;
  put(stream, static_cast<std::int32_t>(tracks.size()));
  for (int index = 0; const auto& [x, y, z] : crossing.collisions) put(stream, tracks[index++], x, y, z);
  cut_into_banks(stream, bank_type::truth_vertices, vertices_version, banks);
  return std::ranges::count_if(descendants, [](int count) { return count >= min_descendants; });
}

}  // namespace

void append_lhcb_truth(const SimulatedCrossing& crossing, TrackerLinks links, std::vector<OwnedBank>& banks) {
  const std::size_t count = crossing.particles.size();
  const std::vector<Hits> velo = hits_by_particle(links.velo, count);
  const std::vector<Hits> ut = hits_by_particle(links.ut, count);
  const std::vector<Hits> scifi = hits_by_particle(links.scifi, count);
  const std::uint32_t primary_vertices = append_vertices(crossing, velo, banks);

  std::vector<int> keys;
  for (int key = 0; key < std::ssize(velo); ++key) {
    if ((velo[key].layers | ut[key].layers | scifi[key].layers) != 0) keys.push_back(key);
  }
  constexpr std::size_t usual_particle_bytes = 160;
  std::vector<std::byte> stream;
  stream.reserve(usual_particle_bytes * keys.size());
  put(stream, static_cast<std::uint32_t>(keys.size()));
  for (const int key : keys)
    put_particle(stream, crossing.particles, key, {velo[key], ut[key], scifi[key]}, primary_vertices);
  cut_into_banks(stream, bank_type::truth_particles, particles_version, banks);
}

void append_particle_tree(const SimulatedParticles& particles, const OuterLinks& links, std::vector<OwnedBank>& banks) {
  ParticleTree tree;
  std::vector<bool> is_kept(particles.size());
  std::vector<bool> has_signal_daughter(particles.size());
  for (const auto& [particle, cell, energy] : links.ecal) {
    is_kept[particle] = true;
    tree.ecal_links.push_back({particle, static_cast<std::uint32_t>(cell), energy});
  }
  for (const auto& [particle, pad] : links.muon) {
    is_kept[particle] = true;
    tree.muon_links.push_back({particle, pad});
  }

  for (int key = static_cast<int>(particles.size()) - 1; key >= 0; --key) {
    const SimulatedParticle& particle = particles[key];
    if (!is_kept[key] && !particle.is_signal) continue;
    tree.particles.push_back({.key = key,
                              .mother_key = particle.mother,
                              .pid = particle.pid,
                              .collision = static_cast<std::uint16_t>(particle.collision),
                              .charge = static_cast<std::int8_t>(charge_of(particle.pid)),
                              .is_signal = particle.is_signal,
                              .has_decayed = has_signal_daughter[key],
                              .origin = floats_of(particle.origin),
                              .momentum = floats_of(particle.momentum)});
    if (particle.mother == no_mother) continue;
    is_kept[particle.mother] = true;
    if (particle.is_signal) has_signal_daughter[particle.mother] = true;
  }
  std::ranges::reverse(tree.particles);
  cut_into_banks(encode_particle_tree(tree), bank_type::particle_tree, particle_tree_version, banks);
}

}  // namespace winnow
