#include "input/tuning/scattering_tuning.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/simulation/transport/absorbers.h"
#include "input/simulation/transport/interactions.h"

namespace winnow {
namespace {

/// The rare wide scatters widen the central 68% by this much.
constexpr double tail_factor = 1.04;
/// The slope of a typical track, which decides whether it meets a ring around the pipe.
constexpr double typical_slope = 0.06;
/// The distance from the back of the last absorber before a muon station to its chambers.
constexpr double chamber_gap = 300 * mm;

double angle_in(const Wall& wall) {
  return wall.thickness > 0 ? tail_factor * scattering_momentum(wall.thickness) / GeV : 0;
}

struct Moments {
  void add(double angle, double z) {
    variance += angle * angle;
    first += angle * angle * z;
    second += angle * angle * z * z;
  }

  /// The variance of the position at `z`, in mm², for a particle of 1 GeV.
  double variance_at(double z) const { return second - 2 * z * first + z * z * variance; }

  ScatteringModel::Scatterer scatterer() const {
    const double z = first / variance;
    return {static_cast<float>(std::sqrt(variance)), static_cast<float>(z),
            static_cast<float>(std::sqrt(variance_at(z) / variance))};
  }

  double variance = 0;
  double first = 0;
  double second = 0;
};

Moments walls_between(const std::vector<Plane>& planes, double begin, double end) {
  Moments moments;
  for (const Plane& plane : planes) {
    const bool is_met = plane.z > begin && plane.z < end && plane.has_wall_at(typical_slope * plane.z, 0);
    if (is_met && plane.kind == Plane::Kind::passive) moments.add(angle_in(plane.wall), plane.z);
  }
  return moments;
}

/// The variances of the angle that straight tracks from the collisions gather in the Velo.
struct VeloBudget {
  void add_track(const std::vector<Plane>& planes, double origin_z, double slope, double phi) {
    constexpr double sensors_radius = 40 * mm;
    int own_hits = 0;
    const auto add_wall = [&](const Wall& wall) {
      (own_hits == 0 ? before_first_hit : from_first_hit) += angle_in(wall) * angle_in(wall);
    };
    bool is_in_foil = true;
    for (const Plane& plane : planes) {
      const double radius = slope * (plane.z - origin_z);
      if (plane.kind != Plane::Kind::velo || radius < 0 || radius > sensors_radius) continue;
      if (radius > plane.pipe_radius && std::exchange(is_in_foil, false)) {
        const Wall& foil = plane.pipe_wall;
        add_wall({foil.substance, foil.thickness / std::max(slope, foil.min_cosine)});
      }
      const double x = radius * std::cos(phi);
      const double y = radius * std::sin(phi);
      if (!plane.has_wall_at(x, y)) continue;
      if (plane.has_fold_at(x, y)) add_wall(plane.before_edge);
      if (plane.distance_from_fold_tip(x, y) > Plane::fold_tip_gap) ++own_hits;
      add_wall(plane.has_fold_at(x, y) ? plane.edge : plane.wall);
    }
    ++tracks;
    hits += own_hits;
  }

  double before_first_hit = 0;
  double from_first_hit = 0;
  int tracks = 0;
  int hits = 0;
};

VeloBudget velo_budget(const std::vector<Plane>& planes) {
  constexpr int tracks = 20'000;
  constexpr double min_eta = 2;
  constexpr double max_eta = 5;
  constexpr double collision_spread = 50 * mm;
  VeloBudget budget;
  Random random(1);
  for (int track = 0; track < tracks; ++track) {
    const double z = random.normal(collision_spread);
    const double slope = 1 / std::sinh(random.uniform(min_eta, max_eta));
    budget.add_track(planes, z, slope, random.angle());
  }
  return budget;
}

}  // namespace

ScatteringModel tune_scattering(const Conditions& conditions) {
  const std::vector<Plane> planes = make_planes(conditions);
  const auto first_of = [&](Plane::Kind kind) { return *std::ranges::find(planes, kind, &Plane::kind); };
  const double scifi_end = conditions.scifi.layer.back().z;
  const VeloBudget velo = velo_budget(planes);
  ScatteringModel model{
      .velo_foil = static_cast<float>(std::sqrt(velo.before_first_hit / velo.tracks)),
      .velo_module = static_cast<float>(std::sqrt(velo.from_first_hit / velo.hits)),
      .before_ut = walls_between(planes, conditions.velo.module_z.back(), conditions.ut.layer.front().z).scatterer(),
      .ut_layer = static_cast<float>(angle_in(first_of(Plane::Kind::ut).wall)),
      .before_scifi = walls_between(planes, conditions.ut.layer.back().z, conditions.scifi.layer.front().z).scatterer(),
      .scifi_layer = static_cast<float>(angle_in(first_of(Plane::Kind::scifi).wall))};

  Moments behind = walls_between(planes, scifi_end, INFINITY);
  const auto add_absorber = [&](const Absorber& absorber) {
    behind.add(scattering_momentum(absorber.radiation_lengths) / GeV, (absorber.z_begin + absorber.z_end) / 2);
  };
  add_absorber(ecal_absorber);
  for (int station = 0; station < muon_stations; ++station) {
    add_absorber(absorber_before(station));
    model.muon_distance.at(station) =
        static_cast<float>(std::sqrt(behind.variance_at(absorber_before(station).z_end + chamber_gap)));
  }
  return model;
}

}  // namespace winnow
