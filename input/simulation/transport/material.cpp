// The thicknesses start from the detector's design budgets. They are adjusted so that the scattering, and the numbers
// and origins of secondaries, resemble those of LHCb's full simulation: `winnow survey` compares them.
#include "input/simulation/transport/material.h"

#include <algorithm>
#include <array>

namespace winnow {
namespace {

constexpr double percent = 0.01;

constexpr Substance beryllium{65.2, 77.8};
constexpr Substance aluminium{24, 107};
/// Silicon, with the plastic and the copper of the readout.
constexpr Substance silicon_and_hybrid{26, 102};
/// Plastics, carbon fibre and gases.
constexpr Substance light{40, 85};

constexpr double everywhere = 1e4 * mm;

constexpr Wall velo_module{silicon_and_hybrid, 1.2 * percent};
constexpr Wall velo_fold{aluminium, 0.45 * percent, {0, 0, 1}, 0.5};
constexpr Wall velo_edge{aluminium, 0.65 * percent};
constexpr double velo_module_radius = 94 * mm;
constexpr double velo_half_depth = 1 * mm;
constexpr Wall ut_layer{{30, 92}, 1.8 * percent};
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
    {840, aluminium, 4.5 * percent},  // the Velo's exit window
    {1150, light, 1.6 * percent},     // RICH1's gas, mirrors and window
    {1650, light, 1.9 * percent},
    {2130, light, 1.5 * percent},
    {2290, light, 1.5 * percent},          // the UT's box
    {2740, light, 0.9 * percent},          // the UT's box
    {2280, aluminium, 22 * percent, 14},   // what shields the UT from the pipe
    {2850, aluminium, 110 * percent, 18},  // a flange and bellows
    {3400, light, 0.4 * percent},          // air, like the next three
    {4600, light, 0.4 * percent},
    {5800, light, 0.4 * percent},
    {7000, light, 0.4 * percent},
    {4000, beryllium, 6 * percent, 40},  // the collars and wires that hold the pipe
    {6900, beryllium, 14 * percent, 80},
    {7100, aluminium, 45 * percent, 30},  // a flange and bellows
    {8270, light, 0.2 * percent},         // air between the stations
    {8950, light, 0.2 * percent},
    {9550, light, 3 * percent},  // RICH2's window, gas and mirrors
    {10900, light, 8 * percent},
    {11900, aluminium, 4 * percent},
});

/// A point at which the beam pipe changes, with the wall from there to the next one.
struct PipeKnot {
  double z;
  double radius;
  Wall wall;
};

constexpr Wall gas_cell{aluminium, 2.2 * percent, {}, 1};
/// Between its folds the foil is a tube, which tracks graze. It is 0.28% thick, but the folds replace a part of it.
constexpr Wall rf_foil{aluminium, 0.2 * percent, {}, 0.03};
constexpr double foil_radius = 11 * mm;
constexpr double foil_end = 780 * mm;
constexpr Wall no_wall{aluminium, 0};
constexpr Wall beryllium_wall(double thickness_mm) {
  constexpr double radiation_length_mm = 353;
  constexpr double min_cosine = 2e-3;
  return {beryllium, thickness_mm / radiation_length_mm, {}, min_cosine};
}

constexpr auto pipe = std::to_array<PipeKnot>({
    {-560, 5, gas_cell},
    {-340, 5, no_wall},
    {-330, foil_radius, rf_foil},
    {foil_end, foil_radius, no_wall},
    {845, 26, beryllium_wall(1)},  // a cone of 25 mrad
    {2200, 55, beryllium_wall(1)},
    {2260, 25, beryllium_wall(1.2)},  // and then one of 10 mrad
    {2860, 28, beryllium_wall(1.4)},
    {7110, 71, beryllium_wall(2.2)},
    {11910, 119, no_wall},
});

/// The point that a module's inner sensors keep their clearance from. On a perfect detector it is on the z axis.
Vector3d centre_of_module(const VeloGeometry& velo, int module) {
  constexpr double origin_to_centre = VeloGeometry::rows * VeloGeometry::row_pitch + Plane::module_clearance;
  constexpr std::array inner_sensors{0, 2};  // their v axes point at the centre, at a right angle to each other
  Vector3d centre{};
  for (const int place : inner_sensors) {
    const auto& [origin, along_u, along_v] = velo.sensor[module * VeloGeometry::sensors_per_module + place];
    const Vector3d inwards = Vector3d{along_v[0], along_v[1], 0}.unit();
    centre = centre + (dot({origin[0], origin[1], 0}, inwards) + origin_to_centre) * inwards;
  }
  return {std::round(centre.x / um) * um, std::round(centre.y / um) * um, 0};
}

/// By how much each half of the Velo is drawn back.
double opening_of(const VeloGeometry& velo) {
  double sum = 0;
  for (int module = 0; module < VeloGeometry::modules; ++module)
    sum += (module % 2 == 0 ? -1 : 1) * centre_of_module(velo, module).x;
  return std::max(sum / VeloGeometry::modules, 0.);
}

/// An open Velo's foil and gas cell are a wider cylinder.
void add_pipe(Plane& plane, double velo_opening) {
  const auto radius_of = [&](const PipeKnot& knot) { return knot.radius + (knot.z <= foil_end ? velo_opening : 0); };
  const auto* const after = std::ranges::upper_bound(pipe.begin() + 1, pipe.end() - 1, plane.z, {}, &PipeKnot::z);
  const PipeKnot& before = after[-1];
  plane.pipe_slope = (radius_of(*after) - radius_of(before)) / (after->z - before.z);
  plane.pipe_radius = radius_of(before) + plane.pipe_slope * (plane.z - before.z);
  plane.is_pipe_knot = plane.z == before.z || plane.z == after->z;
  plane.pipe_wall = before.wall;
}

}  // namespace

std::vector<Plane> make_planes(const Conditions& conditions) {
  std::vector<Plane> planes;
  const double velo_opening = opening_of(conditions.velo);
  const auto add = [&](double z, Plane::Kind kind, int layer, Wall wall, double width, double half_depth) {
    Plane& plane = planes.emplace_back(Plane{.z = z, .kind = kind, .layer = layer, .wall = wall});
    add_pipe(plane, velo_opening);
    plane.inner_radius = kind == Plane::Kind::velo ? 0 : plane.pipe_radius;
    plane.outer_radius = plane.inner_radius + width;
    plane.half_depth = half_depth;
  };
  for (int module = 0; const float z : conditions.velo.module_z) {
    add(z, Plane::Kind::velo, module, velo_module, velo_module_radius, velo_half_depth);
    const Vector3d centre = centre_of_module(conditions.velo, module++);
    Plane& plane = planes.back();
    plane.centre_x = centre.x;
    plane.centre_y = centre.y;
    plane.before_edge = velo_fold;
    plane.edge = velo_edge;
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

  const auto is_sensitive = [](const Plane& plane) { return plane.kind != Plane::Kind::passive; };
  double behind = -INFINITY;
  for (auto plane = planes.begin(); plane != planes.end(); ++plane) {
    const auto ahead = std::find_if(plane + 1, planes.end(), is_sensitive);
    plane->detector_behind = behind = is_sensitive(*plane) ? plane->z : behind;
    plane->detector_ahead = ahead != planes.end() ? ahead->z : planes.back().z;
  }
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
