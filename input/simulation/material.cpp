// The thicknesses start from the detector's design budgets. They are adjusted so that the scattering, and the numbers
// and origins of secondaries, resemble those of LHCb's full simulation: `winnow survey` compares them.
#include "input/simulation/material.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace winnow {
namespace {

constexpr double percent = 0.01;

constexpr Substance beryllium{65.2, 77.8};
constexpr Substance aluminium{24, 107};
constexpr Substance silicon{21.8, 108};
/// Plastics, carbon fibre and gases.
constexpr Substance light{40, 85};

constexpr double everywhere = 1e4 * mm;

constexpr Wall velo_module{silicon, 1.1 * percent};
constexpr double velo_aperture = 4.6 * mm;  // half the side of the square that the modules leave open
constexpr double velo_module_radius = 90 * mm;
constexpr double velo_half_depth = 1 * mm;
constexpr Wall ut_layer{{30, 92}, 1.7 * percent};
constexpr double ut_half_depth = 3 * mm;
constexpr Wall scifi_layer{light, 1.1 * percent};
constexpr double scifi_half_depth = 20 * mm;

struct Ring {
  double z;
  Substance substance;
  double thickness;
  double width = everywhere;  // from the pipe outwards
};

constexpr auto rings = std::to_array<Ring>({
    {840, aluminium, 2.3 * percent},  // the Velo's exit window
    {1150, light, 1.6 * percent},     // RICH1's gas, mirrors and window
    {1650, light, 1.9 * percent},
    {2130, light, 1.5 * percent},
    {2740, light, 0.7 * percent},         // the UT's box
    {2850, aluminium, 45 * percent, 14},  // a flange and bellows
    {3400, light, 0.4 * percent},         // air, like the next three
    {4600, light, 0.4 * percent},
    {5800, light, 0.4 * percent},
    {7000, light, 0.4 * percent},
    {4000, beryllium, 6 * percent, 40},  // the collars and wires that hold the pipe
    {6900, beryllium, 10 * percent, 70},
    {7100, aluminium, 60 * percent, 28},  // a flange and bellows
    {8270, light, 0.2 * percent},         // air between the stations
    {8950, light, 0.2 * percent},
    {9550, light, 3 * percent},  // RICH2's window, gas and mirrors
    {10900, light, 8 * percent},
    {11900, aluminium, 4 * percent},
});

/// Each has the wall that follows it.
struct PipeKnot {
  double z;
  double radius;
  Wall wall;
};

constexpr Wall rf_foil{aluminium, 1.5 * percent, {}, 1};
constexpr Wall no_wall{aluminium, 0};
constexpr Wall beryllium_wall(double thickness_mm) {
  constexpr double radiation_length_mm = 353;
  constexpr double least_cosine = 2e-3;
  return {beryllium, thickness_mm / radiation_length_mm, {}, least_cosine};
}

constexpr auto pipe = std::to_array<PipeKnot>({
    {-560, 5, rf_foil},  // the gas cell
    {-340, 4, rf_foil},
    {780, 4, no_wall},
    {845, 26, beryllium_wall(1)},  // a cone of 25 mrad
    {2200, 55, beryllium_wall(1)},
    {2260, 25, beryllium_wall(1.2)},  // and then one of 10 mrad
    {2860, 28, beryllium_wall(1.4)},
    {7110, 71, beryllium_wall(2.2)},
    {11910, 119, no_wall},
});

void add_pipe(Plane& plane) {
  const auto* const after = std::ranges::upper_bound(pipe.begin() + 1, pipe.end() - 1, plane.z, {}, &PipeKnot::z);
  const PipeKnot& before = after[-1];
  plane.pipe_radius = std::lerp(before.radius, after->radius, (plane.z - before.z) / (after->z - before.z));
  plane.pipe_wall = before.wall;
}

/// A module is an L around the beam, turned by 45°. Odd modules are on the side x > 0.
bool is_on_module(int module, const Vector3d& point) {
  const double scale = (module % 2 == 0 ? 1 : -1) / std::numbers::sqrt2;
  const double a = scale * (point.x + point.y);
  const double b = scale * (point.y - point.x);
  return b > velo_aperture ? a < velo_aperture : a < -velo_aperture;
}

}  // namespace

const Wall* Plane::wall_at(const Vector3d& point) const {
  const double radius2 = point.x * point.x + point.y * point.y;
  const bool is_in_ring = radius2 > inner_radius * inner_radius && radius2 < outer_radius * outer_radius;
  return is_in_ring && (kind != Kind::velo || is_on_module(layer, point)) ? &wall : nullptr;
}

std::vector<Plane> make_planes(const Conditions& conditions) {
  std::vector<Plane> planes;
  const auto add = [&](double z, Plane::Kind kind, int layer, Wall wall, double width, double half_depth) {
    Plane& plane = planes.emplace_back(Plane{.z = z, .kind = kind, .layer = layer, .wall = wall});
    add_pipe(plane);
    plane.inner_radius = plane.pipe_radius;
    plane.outer_radius = plane.pipe_radius + width;
    plane.half_depth = half_depth;
  };
  for (int module = 0; const float z : conditions.velo.module_z) {
    add(z, Plane::Kind::velo, module++, velo_module, velo_module_radius, velo_half_depth);
  }
  for (int index = 0; const UtGeometry::Layer& layer : conditions.ut.layer) {
    add(layer.z, Plane::Kind::ut, index++, ut_layer, everywhere, ut_half_depth);
  }
  for (int index = 0; const ScifiGeometry::Layer& layer : conditions.scifi.layer) {
    add(layer.z, Plane::Kind::scifi, index++, scifi_layer, everywhere, scifi_half_depth);
  }
  for (const Ring& ring : rings) add(ring.z, Plane::Kind::passive, 0, {ring.substance, ring.thickness}, ring.width, 0);
  for (const PipeKnot& knot : pipe) add(knot.z, Plane::Kind::passive, 0, no_wall, 0, 0);
  std::ranges::stable_sort(planes, {}, &Plane::z);
  return planes;
}

bool is_in_free_space(const Vector3d& point) {
  constexpr double velo_vessel_end = 840 * mm;
  constexpr double velo_vessel_radius = 250 * mm;
  constexpr double magnet_begin = 2900 * mm;
  constexpr double magnet_end = 7600 * mm;
  constexpr double widest = 4500 * mm;
  // The acceptance, and the clearance around it.
  constexpr double x_slope = 0.34;
  constexpr double y_slope = 0.26;
  constexpr double clearance = 250 * mm;
  if (point.z < velo_vessel_end) return point.x * point.x + point.y * point.y < velo_vessel_radius * velo_vessel_radius;
  if (point.z > magnet_end) return std::abs(point.x) < widest && std::abs(point.y) < widest;
  return std::abs(point.x) < x_slope * point.z + clearance &&
         std::abs(point.y) < y_slope * point.z + (point.z < magnet_begin ? clearance : 0);
}

}  // namespace winnow
