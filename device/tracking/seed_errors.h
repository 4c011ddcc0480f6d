#pragma once

#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

/// The variances that a seed's state gains if each of its hits is off by `hit_error`, as in modules that are not quite
/// aligned. They are those of a fit to six x layers and six stereo layers.
struct SeedVariances {
  WINNOW_DEVICE explicit SeedVariances(float hit_error)
      : sagitta(square(hit_error)),
        tx(square(hit_error / lever)),
        y(square(hit_error / stereo_slope) / layers),
        ty(square(hit_error / (stereo_slope * lever))) {}

  float sagitta;
  float tx;
  float y;
  float ty;

 private:
  static constexpr float layers = 6;
  static constexpr float stereo_slope = 0.0875F;
  /// The root of the layers' summed squares of z about their middle.
  static constexpr float lever = 1400 * mm;
};

}  // namespace winnow
