#pragma once

#include <string>

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

/// Fires particles of one kind, flat in momentum, pseudorapidity and azimuth. They count as the signal.
class Gun {
 public:
  /// `settings` is a list like "particle=mu+,p=5000:100000,eta=2:5,count=1", which are the defaults. Throws UsageError.
  explicit Gun(const std::string& settings);

  SimulatedParticles fire(Random& random) const;

 private:
  struct Interval {
    double low;
    double high;
  };

  static Interval parse_interval(const std::string& key, const std::string& text, Interval allowed);

  int pid_;
  Interval p_{5000, 100'000};  // MeV
  Interval eta_{2, 5};
  int count_ = 1;
};

}  // namespace winnow
