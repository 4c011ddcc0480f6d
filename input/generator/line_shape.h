#pragma once

#include <cmath>

#include "input/random.h"

namespace winnow {

/// The masses of a particle, in MeV: a Breit-Wigner shape, which is cut off on both sides.
class LineShape {
 public:
  /// It ends this many widths above its peak, and as a rule no further below.
  static constexpr double cutoff_widths = 4;

  LineShape() = default;
  LineShape(double mass, double width, double lowest)
      : mass_(mass), width_(width), lowest_(lowest), lowest_angle_(std::atan2(2 * (lowest - mass), width)) {}

  double peak() const { return mass_; }
  double width() const { return width_; }
  double lowest() const { return lowest_; }
  double highest() const { return mass_ + cutoff_widths * width_; }

  double draw(Random& random) const {
    if (width_ == 0) return mass_;
    return mass_ + width_ / 2 * std::tan(std::lerp(lowest_angle_, std::atan(2 * cutoff_widths), random.uniform()));
  }

 private:
  double mass_ = 0;
  double width_ = 0;
  double lowest_ = 0;
  /// Its tangent is the distance of the lowest mass from the peak, in half widths.
  double lowest_angle_ = 0;
};

}  // namespace winnow
