#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace winnow {

/// Seeded random numbers. The standard fixes its engines but not its distributions, so those are ours.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Between 0 and 1, and neither.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double angle() { return 2 * std::numbers::pi * uniform(); }

  double normal(double sigma) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return sigma * radius * std::cos(angle());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace winnow
