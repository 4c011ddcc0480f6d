#include "input/field/propagation.h"

#include <cmath>

namespace winnow {
namespace {

constexpr double longest_step_mm = 100;

/// The change of each member of the state with z.
TrackState derivative(const Field& field, const TrackState& state) {
  const auto [x, y, z, tx, ty, qop] = state;
  const Vector3d b = field({x, y, z});
  const double strength = mev_per_tesla_mm * qop * std::sqrt(1 + tx * tx + ty * ty);
  return {.x = tx,
          .y = ty,
          .z = 1,
          .tx = strength * (ty * (tx * b.x + b.z) - (1 + tx * tx) * b.y),
          .ty = strength * ((1 + ty * ty) * b.x - tx * (ty * b.y + b.z))};
}

TrackState advanced(const TrackState& from, const TrackState& rate, double dz) {
  return {from.x + dz * rate.x,   from.y + dz * rate.y,   from.z + dz * rate.z,
          from.tx + dz * rate.tx, from.ty + dz * rate.ty, from.qop};
}

}  // namespace

TrackState propagate(const Field& field, TrackState state, double z) {
  const int steps = static_cast<int>(std::abs(z - state.z) / longest_step_mm) + 1;
  const double dz = (z - state.z) / steps;
  for (int step = 0; step < steps; ++step) {
    const TrackState k1 = derivative(field, state);
    const TrackState k2 = derivative(field, advanced(state, k1, dz / 2));
    const TrackState k3 = derivative(field, advanced(state, k2, dz / 2));
    const TrackState k4 = derivative(field, advanced(state, k3, dz));
    state = advanced(advanced(advanced(advanced(state, k1, dz / 6), k2, dz / 3), k3, dz / 3), k4, dz / 6);
  }
  state.z = z;
  return state;
}

}  // namespace winnow
