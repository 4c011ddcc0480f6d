#include "input/generator/generator.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/event_model/gas_cell.h"
#include "host/system/usage_error.h"
#include "input/generator/collisions.h"

namespace winnow {
namespace {

constexpr double beam_width = 28 * um;
constexpr double luminous_length = 57 * mm;

/// Adds particles to the crossing's last collision.
void append(SimulatedCrossing& crossing, const Particles& particles) {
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
  for (const Signal& signal : signals()) names.append(signal.name).append(", ");
  return names + "gun";
}

Generator::Generator(const GeneratorSettings& settings, Beamline beamline)
    : pile_up_(settings.pile_up.value_or(settings.process == "gun" ? 0 : GeneratorSettings::nominal_pile_up)),
      gas_collisions_(settings.gas_collisions),
      beamline_(beamline) {
  if (settings.process == "gun") {
    gun_.emplace(settings.gun);
  } else if (!settings.gun.empty()) {
    throw UsageError("--gun needs --process gun");
  } else if (const auto found = std::ranges::find(signals(), settings.process, &Signal::name);
             found != signals().end()) {
    signal_ = &*found;
  } else if (settings.process != "minbias") {
    throw UsageError(fmt::format("there is no process '{}'; choose from {}", settings.process, process_names()));
  }
}

Vector3d Generator::draw_point(double z, Random& random) const {
  const auto place = static_cast<float>(z);
  return {beamline_.x_at(place) + random.normal(beam_width), beamline_.y_at(place) + random.normal(beam_width), z};
}

SimulatedCrossing Generator::generate(const std::vector<Particles>& pile_up, Random& random) const {
  SimulatedCrossing crossing;
  const auto collide = [&](double z) { crossing.collisions.push_back(draw_point(z, random)); };
  if (gun_ || signal_ != nullptr) {
    collide(random.normal(luminous_length));
    append(crossing, gun_ ? gun_->fire(random) : generate_signal(*signal_, random));
    if (!gun_) append(crossing, underlying_event(random));
  }
  for (const Particles& particles : pile_up) {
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
