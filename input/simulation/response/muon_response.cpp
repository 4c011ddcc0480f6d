#include "input/simulation/response/muon_response.h"

#include <algorithm>

#include "device/event_model/units.h"
#include "input/generator/particle_data.h"
#include "input/simulation/transport/absorbers.h"
#include "input/simulation/transport/passage.h"

namespace winnow {
namespace {

// The response of the chambers. Times are in steps of the TDC.
constexpr double chamber_efficiency = 0.995;
constexpr double cross_talk_spread = 3 * mm;
constexpr double cross_talk_share = 0.8;
constexpr double prompt_time = 7;
constexpr double time_resolution = 2.2;
/// How often a track brings a knock-on electron out of the iron, and how far away.
constexpr double companion_share = 0.1;
constexpr double companion_spread = 30 * mm;

// Punch-through. The number of particles behind a shower falls exponentially with the iron in between.
constexpr double leak_at_reference = 1.2;
constexpr double leak_reference_energy = 10 * GeV;
constexpr double leak_energy_power = 1.25;
constexpr double leak_attenuation = 1.5;  // interaction lengths
constexpr double max_leaking_particles = 6;
constexpr double leak_spread = 90 * mm;
constexpr double min_leaking_energy = 2 * GeV;
// Now and then a pion or kaon of the shower decays before it interacts.
constexpr double shower_muons_per_energy = 1e-4 / GeV;
constexpr double shower_muon_energy_share = 0.12;
constexpr double shower_muon_pt = 300 * MeV;

// The background: neutrons, photons, and showers in the beam pipe and its shielding. It comes in bursts.
using ByRegion = std::array<double, muon_regions>;
constexpr std::array<ByRegion, muon_stations> bursts_per_usual_event{
    {{9, 7, 3.5, 2.5}, {5.5, 3, 2.5, 2.8}, {4, 1.7, 0.8, 0.6}, {3, 1.7, 1.2, 0.5}}};
constexpr double usual_shower_energy = 680 * GeV;
/// The share of the usual background that comes from earlier crossings, and so is there in an empty one too.
constexpr double steady_share = 0.1;
constexpr ByRegion mean_extra_hits_in_burst{1.2, 0.8, 0.5, 0.4};
constexpr double burst_spread = 30 * mm;
constexpr double mean_burst_delay = 3;
constexpr double share_out_of_time = 0.2;

}  // namespace

void MuonResponse::add_track(LeavingParticle particle, double last_z) {
  if (last_z < pads_.station(0).z || !cross(ecal_absorber, particle, random_)) return;
  for (int station = 0; station < muon_stations && pads_.station(station).z <= last_z; ++station) {
    if (pads_.station(station).z < particle.position.z) continue;
    if (!cross(absorber_before(station), particle, random_)) return;
    strike(station, particle, prompt_time);
    if (random_.uniform() < companion_share) strike(station, shifted(particle, companion_spread), prompt_time);
  }
}

void MuonResponse::add_shower(const LeavingParticle& hadron, double energy, double depth) {
  if (pads_.find(0, hadron) != nullptr) shower_energy_ += energy;
  if (energy < min_leaking_energy) return;
  if (random_.uniform() < shower_muons_per_energy * energy) add_shower_muon(hadron, energy, depth);

  // One draw serves all stations: a shower that reaches one has passed those before it.
  const double needed = random_.exponential(1);
  const double size = leak_at_reference * std::pow(energy / leak_reference_energy, leak_energy_power);
  for (int station = 0; station < muon_stations; ++station) {
    const double iron = depth_at(pads_.station(station).z) - depth;
    if (iron < 0) continue;
    const double mean = size * std::exp(-iron / leak_attenuation);
    if (mean < needed) return;
    const int particles = 1 + random_.poisson(std::min(mean - needed, max_leaking_particles));
    for (int i = 0; i < particles; ++i) strike(station, shifted(hadron, leak_spread), prompt_time);
  }
}

void MuonResponse::add_shower_muon(const LeavingParticle& hadron, double energy, double depth) {
  const double z = z_at_depth(depth);
  if (std::isinf(z)) return;
  const double p = energy * std::min(random_.exponential(shower_muon_energy_share), 1.);
  const Vector3d kick{random_.normal(shower_muon_pt), random_.normal(shower_muon_pt), 0};
  add_track({hadron.index, pdg::muon, hadron.point_at(z), p / hadron.p() * hadron.momentum + kick}, INFINITY);
}

void MuonResponse::add_background() {
  const double activity = steady_share + (1 - steady_share) * shower_energy_ / usual_shower_energy;
  for (int station = 0; station < muon_stations; ++station) {
    for (int region = 0; region < muon_regions; ++region) {
      for (int bursts = random_.poisson(activity * bursts_per_usual_event[station][region]); bursts > 0; --bursts) {
        const LeavingParticle axis = random_line_through(station, region);
        const double time = random_.uniform() < share_out_of_time ? MuonDigit::time_steps * random_.uniform()
                                                                  : prompt_time + random_.exponential(mean_burst_delay);
        strike(station, axis, time);
        const int extra = random_.poisson(random_.exponential(mean_extra_hits_in_burst[region]));
        for (int hit = 0; hit < extra; ++hit) strike(station, shifted(axis, burst_spread), time);
      }
    }
  }
}

/// A line from the origin through a random point of a region. The density falls as the square of the distance from the
/// beam.
LeavingParticle MuonResponse::random_line_through(int station, int region) {
  const auto& [z, hole_x, hole_y] = pads_.station(station);
  const double distance = std::exp2(region + random_.uniform());
  double x = random_.uniform() < 0.5 ? distance : -distance;
  double y = distance * (2 * random_.uniform() - 1);
  if (random_.uniform() < 0.5) std::swap(x, y);
  const Vector3d point{x * hole_x, y * hole_y, z};
  return {.index = no_particle, .pid = pdg::electron, .position = point, .momentum = point};
}

LeavingParticle MuonResponse::shifted(LeavingParticle particle, double spread) {
  particle.position.x += random_.normal(spread);
  particle.position.y += random_.normal(spread);
  return particle;
}

void MuonResponse::strike(int station, const LeavingParticle& particle, double time) {
  const MuonPads::Pad* const pad = pads_.find(station, particle);
  if (pad == nullptr || random_.uniform() > chamber_efficiency) return;
  const auto fire = [&](const MuonPads::Pad& fired) {
    const auto is_dead = [&](int channel) { return channel != none && faults_.is_dead(channel); };
    if (particle.index >= 0 && std::ranges::none_of(fired.channels, is_dead))
      links_.push_back({particle.index, static_cast<std::uint32_t>(fired.tile.id)});
    for (const int channel : fired.channels) {
      // The chambers' efficiency already counts what falls out of the crossing, unless it is late by nature.
      const auto step = static_cast<int>(std::lround(time + random_.normal(time_resolution)));
      const bool is_lost = time != prompt_time && (step < 0 || step >= MuonDigit::time_steps);
      if (channel != none && !is_lost) digits_.push_back({channel, std::clamp(step, 0, MuonDigit::time_steps - 1)});
    }
  };
  fire(*pad);
  if (random_.uniform() > cross_talk_share) return;
  const MuonPads::Pad* const neighbour = pads_.find(station, shifted(particle, cross_talk_spread));
  if (neighbour != nullptr && neighbour != pad) fire(*neighbour);
}

std::vector<MuonDigit> MuonResponse::finish() {
  add_background();
  for (const int channel : faults_.draw_hot(random_))
    digits_.push_back({channel, static_cast<int>(random_.uniform(0, MuonDigit::time_steps))});
  std::erase_if(digits_, [&](const MuonDigit& digit) { return faults_.is_dead(digit.channel); });
  // A channel keeps its earliest signal.
  std::sort(digits_.begin(), digits_.end());
  const auto same_channel = [](const MuonDigit& a, const MuonDigit& b) { return a.channel == b.channel; };
  digits_.erase(std::unique(digits_.begin(), digits_.end(), same_channel), digits_.end());
  return std::move(digits_);
}

}  // namespace winnow
