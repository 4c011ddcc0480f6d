#pragma once

#include <array>
#include <optional>
#include <span>

#include "device/conditions/velo_geometry.h"

namespace winnow {

/// The line (x + tx·z, y + ty·z), as x, y, tx and ty.
struct FittedBeam {
  std::array<double, 4> value;
  std::array<double, 4> error;
};

/// Fits a line to primary vertices. It keeps the tilt of `known` unless they show another. Too few give nothing.
std::optional<FittedBeam> fit_beam_line(std::span<const std::array<float, 3>> vertices, const Beamline& known);

}  // namespace winnow
