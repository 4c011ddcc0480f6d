#include "input/random.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace winnow {

[[gnu::flatten]] double Random::exponential(double mean) {
  return mean * boost::random::exponential_distribution<>()(*this);
}

[[gnu::flatten]] double Random::normal(double sigma) { return sigma * boost::random::normal_distribution<>()(*this); }

double Random::gamma(double shape) {
  const double d = shape - 1. / 3;
  while (true) {
    const double x = normal(1);
    const double root = 1 + x / std::sqrt(9 * d);
    const double v = root * root * root;
    if (v > 0 && -exponential(1) < x * x / 2 + d - d * v + d * std::log(v)) return d * v;
  }
}

}  // namespace winnow
