#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "device/event_model/splitmix64.h"

namespace winnow {

/// Seeded random numbers, from Blackman and Vigna's xoshiro256++.
class Random {
 public:
  /// A seed has many independent streams.
  explicit Random(std::uint64_t random_seed, std::uint64_t stream = 0) {
    constexpr std::uint64_t golden_step = 0x9E3779B97F4A7C15;
    std::uint64_t counter = scramble(scramble(random_seed) + stream);
    for (std::uint64_t& word : state_) word = scramble(counter += golden_step);
  }

  // The interface of a standard engine, which Boost's distributions need.
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() {
    const auto [a, b, c, d] = state_;
    state_ = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, std::rotl(b ^ d, 45)};
    return std::rotl(a + d, 23) + a;
  }

  /// Uniform between 0 and 1, both excluded.
  double uniform() { return (static_cast<double>(static_cast<std::int64_t>((*this)() >> 12)) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double angle() { return 2 * std::numbers::pi * uniform(); }
  bool chance(double probability) { return uniform() < probability; }
  int sign() { return chance(0.5) ? 1 : -1; }
  double exponential(double mean);
  double normal(double sigma);

  /// A Poisson count. It is exact up to a mean of 100, and Gaussian beyond.
  int poisson(double mean) {
    constexpr double largest_exact_mean = 100;
    double product = uniform();
    if (product < 1 - mean) return 0;  // spares the exponential for rare things
    if (mean > largest_exact_mean) return static_cast<int>(std::max(0., mean + normal(std::sqrt(mean)) + 0.5));
    int count = 0;
    for (const double limit = std::exp(-mean); product > limit; product *= uniform()) ++count;
    return count;
  }

  /// A gamma variate of unit scale, by the method of Marsaglia and Tsang. Its mean is `shape`, which must be at least
  /// 1.
  double gamma(double shape);

 private:
  std::array<std::uint64_t, 4> state_{};
};

}  // namespace winnow
