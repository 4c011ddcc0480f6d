#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <random>
#include <utility>

namespace winnow {

/// Seeded random numbers. The standard fixes its engines but not its distributions, so those are ours.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  /// One of many independent streams of a seed.
  Random(std::uint64_t seed, std::uint64_t stream) : engine_(mixed(mixed(seed) + stream)) {}

  /// Between 0 and 1, and neither.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double angle() { return 2 * std::numbers::pi * uniform(); }
  bool chance(double probability) { return uniform() < probability; }
  int sign() { return chance(0.5) ? 1 : -1; }
  double exponential(double mean) { return -mean * std::log(uniform()); }

  /// Marsaglia's polar method, which makes two at a time.
  double normal(double sigma) {
    if (spare_normal_) return sigma * *std::exchange(spare_normal_, std::nullopt);
    while (true) {
      const double u = uniform(-1, 1);
      const double v = uniform(-1, 1);
      const double radius2 = u * u + v * v;
      if (radius2 >= 1) continue;
      const double scale = std::sqrt(-2 * std::log(radius2) / radius2);
      spare_normal_ = v * scale;
      return sigma * u * scale;
    }
  }

  /// Exact up to a mean of 100, and Gaussian beyond.
  int poisson(double mean) {
    constexpr double largest_exact_mean = 100;
    if (mean > largest_exact_mean) return static_cast<int>(std::max(0., mean + normal(std::sqrt(mean)) + 0.5));
    double product = uniform();
    if (product < 1 - mean) return 0;  // spares the exponential for rare things
    int count = 0;
    for (const double limit = std::exp(-mean); product > limit; product *= uniform()) ++count;
    return count;
  }

  /// With a mean of `shape`, which is at least 1. The method of Marsaglia and Tsang.
  double gamma(double shape) {
    const double d = shape - 1. / 3;
    while (true) {
      const double x = normal(1);
      const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
      if (v > 0 && std::log(uniform()) < x * x / 2 + d - d * v + d * std::log(v)) return d * v;
    }
  }

 private:
  /// SplitMix64's finaliser.
  static std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  std::mt19937_64 engine_;
  std::optional<double> spare_normal_;
};

}  // namespace winnow
