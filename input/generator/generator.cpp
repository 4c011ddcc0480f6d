#include "input/generator/generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "device/event_model/gas_cell.h"
#include "host/system/usage_error.h"
#include "input/generator/collisions.h"

namespace winnow {
namespace {

constexpr double beam_width = 28 * um;
constexpr double luminous_length = 57 * mm;

/// Adds particles to the crossing's last collision.
void append(SimulatedCrossing& crossing, const SimulatedParticles& particles) {
  const int first = static_cast<int>(crossing.particles.size());
  for (SimulatedParticle particle : particles) {
    particle.origin = particle.origin + crossing.collisions.back();
    particle.collision = static_cast<int>(crossing.collisions.size()) - 1;
    if (particle.mother != SimulatedParticle::no_mother) particle.mother += first;
    crossing.particles.push_back(particle);
  }
}

}  // namespace

std::string process_names() {
  std::string names = "minbias, ";
  for (const NamedProcess& process : named_processes()) names.append(process.name).append(", ");
  return names + "gun";
}

Generator::Generator(const GeneratorSettings& settings, Beamline beamline)
    : has_signal_file_(!settings.signal_file.empty()),
      pile_up_(settings.pile_up.value_or(settings.process == "gun" ? 0 : GeneratorSettings::nominal_pile_up)),
      gas_collisions_(settings.gas_collisions),
      beamline_(beamline) {
  const std::span processes = named_processes();
  const auto named = std::ranges::find(processes, settings.process, &NamedProcess::name);
  if (std::ranges::count(std::array{settings.process != "minbias", !settings.decay.empty(), has_signal_file_}, true) >
      1)
    throw UsageError("a sample has one signal: give one of --process, --decay and --signal-hepmc");
  if (settings.process == "gun") {
    gun_.emplace(settings.gun);
  } else if (!settings.gun.empty()) {
    throw UsageError("--gun needs --process gun");
  } else if (named != processes.end() || !settings.decay.empty()) {
    check_acceptance(decay_.emplace(named != processes.end() ? named->descriptor : settings.decay));
  } else if (settings.process != "minbias") {
    throw UsageError(
        fmt::format("there is no process '{}'; choose from {}, or give --decay", settings.process, process_names()));
  }
}

Vector3d Generator::draw_point(double z, Random& random) const {
  const auto place = static_cast<float>(z);
  return {beamline_.x_at(place) + random.normal(beam_width), beamline_.y_at(place) + random.normal(beam_width), z};
}

SimulatedParticles Generator::signal_collision(const RecordedParticles& recorded, Random& random) const {
  if (gun_) return gun_->fire(random);
  return decay_ ? generate_signal(*decay_, random) : place_signal(recorded, random);
}

SimulatedCrossing Generator::generate(const std::vector<SimulatedParticles>& pile_up, const RecordedParticles& signal,
                                      Random& random) const {
  SimulatedCrossing crossing;
  const auto collide = [&](double z) { crossing.collisions.push_back(draw_point(z, random)); };
  if (gun_ || decay_ || has_signal_file_) {
    collide(random.normal(luminous_length));
    append(crossing, signal_collision(signal, random));
    // A file's event may be a whole collision. Without pile-up, the gun's particles are alone.
    const bool is_whole = std::ranges::count(signal, SimulatedParticle::no_mother, &RecordedParticle::mother) > 1;
    if (!is_whole && (!gun_ || pile_up_ > 0)) append(crossing, underlying_event(random));
  }
  for (const SimulatedParticles& particles : pile_up) {
    collide(random.normal(luminous_length));
    append(crossing, particles);
  }
  for (int count = random.poisson(gas_collisions_); count > 0; --count) {
    // Gas comes in at the middle of the cell and leaves at its ends, so its density is a triangle.
    collide(std::lerp(gas_cell_begin_z, gas_cell_end_z, (random.uniform() + random.uniform()) / 2));
    append(crossing, gas_collision(random));
  }
  return crossing;
}

}  // namespace winnow
