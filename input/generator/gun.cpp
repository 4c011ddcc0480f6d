#include "input/generator/gun.h"

#include <fmt/format.h>

#include <sstream>

#include "host/system/usage_error.h"
#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/generator/production.h"

namespace winnow {

Gun::Interval Gun::parse_interval(const std::string& key, const std::string& text, Interval allowed) {
  std::istringstream numbers(text);
  Interval interval{};
  numbers >> interval.low;
  interval.high = interval.low;
  if (!numbers.eof() && numbers.peek() == ':') numbers.ignore() >> interval.high;
  const bool is_allowed = allowed.low <= interval.low && interval.low <= interval.high && interval.high <= allowed.high;
  if (numbers.fail() || !numbers.eof() || !is_allowed) {
    throw UsageError(fmt::format("the gun's {} takes a number or LOW:HIGH, from {} to {}, not '{}'", key, allowed.low,
                                 allowed.high, text));
  }
  return interval;
}

Gun::Gun(const std::string& settings) : pid_(-pdg::muon) {
  constexpr Interval allowed_p{10, 7e6};
  constexpr Interval allowed_eta{-8, 8};
  constexpr Interval allowed_count{1, 1000};
  std::istringstream list(settings);
  for (std::string item; std::getline(list, item, ',');) {
    const std::string key = item.substr(0, item.find('='));
    const std::string value = item.substr(std::min(key.size() + 1, item.size()));
    if (key == "particle") {
      std::optional<int> pid = find_pid(value);
      if (const auto listed = pdg::pid_of_name(value); listed && find_particle_data(*listed) != nullptr) pid = listed;
      if (!pid)
        throw UsageError(fmt::format("the gun knows no particle '{}'; try mu+, e-, pi+, K-, p or gamma", value));
      pid_ = *pid;
    } else if (key == "p") {
      p_ = parse_interval(key, value, allowed_p);
    } else if (key == "eta") {
      eta_ = parse_interval(key, value, allowed_eta);
    } else if (key == "count") {
      const auto [low, high] = parse_interval(key, value, allowed_count);
      count_ = static_cast<int>(low);
      if (count_ != high) throw UsageError(fmt::format("the gun's count takes one whole number, not '{}'", value));
    } else {
      throw UsageError(fmt::format("the gun has no setting '{}'; it has particle, p, eta and count", key));
    }
  }
}

SimulatedParticles Gun::fire(Random& random) const {
  SimulatedParticles particles;
  for (int shot = 0; shot < count_; ++shot) {
    const double eta = random.uniform(eta_.low, eta_.high);
    const double pt = random.uniform(p_.low, p_.high) / std::cosh(eta);
    add_particle(particles, {.pid = pid_, .momentum = momentum_from(pt, eta, random.angle(), 0)}, random);
  }
  for (SimulatedParticle& particle : particles) particle.is_signal = true;
  return particles;
}

}  // namespace winnow
