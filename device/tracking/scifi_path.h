// The path of a Velo track through the SciFi, one track in each lane.
#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/tracks.h"
#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

struct ExitLine {
  Floats x0;
  Floats y0;
  Floats tx;
  Floats ty;
};

WINNOW_DEVICE inline ExitLine exit_line(const EndVeloStates& exits, Ints exit) {
  return {gather_nearby(exits.x0, exit), gather_nearby(exits.y0, exit), gather_nearby(exits.tx, exit),
          gather_nearby(exits.ty, exit)};
}

/// x is a cubic and y a line in t, the distance in z from the model's reference plane.
struct ScifiPath {
  ScifiPath() = default;

  /// The path that the magnet model expects for a given offset.
  WINNOW_DEVICE ScifiPath(const PathModel& model, const ExitLine& line, Floats offset)
      : z_reference(model.z_reference) {
    const EvenTerms<Floats> terms(line.tx, line.ty, offset * (1 / model.typical_offset));
    signed_inverse_p = offset * terms.sum(load_aligned(model.bend_per_offset));
    x = fma(line.tx, z_reference, line.x0) + offset;
    tx = fma(offset, terms.sum(load_aligned(model.slope)), line.tx);
    curvature = offset * terms.sum(load_aligned(model.curvature));
    cubic = offset * terms.sum(load_aligned(model.cubic));
    y = fma(line.ty, z_reference + terms.sum(load_aligned(model.y_shift)), line.y0);
    ty = fma(line.ty, terms.sum(load_aligned(model.y_slope)), line.ty);
  }

  /// The t at which the path crosses a layer, whose fibres lean in z.
  WINNOW_DEVICE Floats t_at(const ScifiGeometry::Layer& layer) const {
    const float upright = layer.z - z_reference;
    return fma(y_at(upright), layer.dzdy, upright);
  }

  WINNOW_DEVICE Floats x_at(Floats t) const { return fma(fma(fma(cubic, t, curvature), t, tx), t, x); }
  WINNOW_DEVICE Floats tx_at(Floats t) const { return fma(fma(3.F * cubic, t, 2.F * curvature), t, tx); }
  WINNOW_DEVICE Floats y_at(Floats t) const { return fma(ty, t, y); }

  /// The x0 of a hit that lies on the path.
  WINNOW_DEVICE Floats x0_in(const ScifiGeometry::Layer& layer) const {
    const Floats t = t_at(layer);
    return fma(y_at(t), -layer.dxdy, x_at(t));
  }

  float z_reference = 0;
  Floats signed_inverse_p{};
  Floats x{};
  Floats tx{};
  Floats curvature{};
  Floats cubic{};
  Floats y{};
  Floats ty{};
};

}  // namespace winnow
