// A particle goes from plane to plane, in either direction: soft ones turn round in the magnet, and come back.
#include "input/simulation/transport/transport.h"

#include <algorithm>
#include <numbers>
#include <span>

#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/simulation/transport/flatten.h"
#include "input/simulation/transport/interactions.h"

namespace winnow {
namespace {

constexpr double longest_step = 420 * mm;
constexpr double longest_midpoint_step = 150 * mm;
constexpr double largest_turn = 0.7;  // rad in a step
/// Above this momentum, no field turns a particle by more than `largest_turn` in a step.
constexpr double always_stiff = 300 * MeV;
/// The limit on one particle's steps, which ends the spirals of soft electrons.
constexpr int max_flight_steps = 120;
/// In front of this z the field is weak and smooth, so a step may pass empty planes, and close steps share a look-up.
constexpr double weak_field_end = 760 * mm;
constexpr double weak_field_stride = 120 * mm;
/// The limit on a crossing's particles, which ends showers that no collision of the LHC could make.
constexpr std::size_t max_particles = 2'000'000;

class Transporter {
 public:
  Transporter(SimulatedParticles& particles, const std::vector<Plane>& planes, const Field& field, Random& random)
      : particles_(particles), planes_(planes), field_(field), random_(random) {}

  Traces run() {
    for (int index = 0; index < std::ssize(particles_) && particles_.size() < max_particles; ++index) {
      if (!particles_[index].has_decayed && !is_neutrino(particles_[index].pid) && start(index)) fly();
    }
    return std::move(traces_);
  }

 private:
  /// Puts a particle in flight. Returns false if there is nothing to carry.
  bool start(int index) {
    const SimulatedParticle& particle = particles_[index];
    const double p = particle.momentum.length();
    if (p < min_momentum) return false;
    flight_ = {.index = index,
               .pid = particle.pid,
               .charge = charge_of(particle.pid),
               .is_hadron = is_hadron(particle.pid) || is_nucleus(particle.pid),
               .mass = mass_of(particle.pid),
               .position = particle.origin,
               .direction = 1 / p * particle.momentum,
               .p = p};
    const double decay_length = decay_length_of(particle.pid);
    life_ = std::isinf(decay_length) ? decay_length : random_.exponential(decay_length) / flight_.mass;
    field_z_ = INFINITY;
    b_ = {};

    // What starts on a plane or on the pipe counts as just past it.
    constexpr double nudge = 1e-3 * mm;
    const Vector3d ahead = flight_.position + nudge * flight_.direction;
    gap_ = static_cast<int>(std::ranges::upper_bound(planes_, ahead.z, {}, &Plane::z) - planes_.begin()) - 1;
    if (!is_between_planes()) return false;
    is_in_pipe_ = is_inside_pipe(ahead);
    return index >= std::ssize(walls_left_) || meet(walls_left_[index]);
  }

  bool is_between_planes() const { return gap_ >= 0 && gap_ + 1 < std::ssize(planes_); }

  void fly() {
    for (int step = 0; step < max_flight_steps && is_between_planes(); ++step) {
      if (!take_step() || !is_in_free_space(flight_.position)) return;
    }
    if (gap_ + 1 < std::ssize(planes_) || is_in_pipe_) return;
    traces_.leaving.push_back({flight_.index, flight_.pid, flight_.position, flight_.p * flight_.direction});
  }

  /// The next plane with something to meet. Only a path that stays straight can be trusted past the first.
  int find_target(int step) const {
    const Vector3d& position = flight_.position;
    int target = step > 0 ? gap_ + 1 : gap_;
    if (flight_.charge != 0 && position.z > weak_field_end) return target;
    const double tx = flight_.direction.x / flight_.direction.z;
    const double ty = flight_.direction.y / flight_.direction.z;
    for (;; target += step) {
      const Plane& plane = planes_[target];
      const double dz = plane.z - position.z;
      if (plane.is_pipe_knot || plane.has_wall_at(position.x + tx * dz, position.y + ty * dz)) return target;
      if (flight_.charge != 0 && std::abs(dz) > weak_field_stride) return target;
    }
  }

  /// Moves the particle to the next plane, the pipe or its decay, or part of the way. Returns false if it is gone.
  bool take_step() {
    constexpr double min_cosine = 1e-6;
    const bool is_forward = flight_.direction.z > 0;
    const int target = find_target(is_forward ? 1 : -1);
    const Plane& plane = planes_[target];
    const double to_plane =
        std::abs(plane.z - flight_.position.z) / std::max(std::abs(flight_.direction.z), min_cosine);
    const double to_decay = life_ * flight_.p;
    const double to_bend = longest_step_in_field();
    if (to_bend == 0) return false;
    double length = std::min({to_plane, to_decay, to_bend});

    const Vector3d start = flight_.position;
    const Vector3d heading = flight_.direction;
    advance(length);
    const bool is_past_plane = (flight_.position.z > plane.z) == is_forward;
    const bool meets_plane = (length == to_plane || is_past_plane) && flight_.direction.z * heading.z > 0;
    if (meets_plane) {
      const double rest = std::clamp((plane.z - flight_.position.z) / flight_.direction.z, -length, length);
      flight_.position = flight_.position + rest * flight_.direction;
      flight_.position.z = plane.z;
      flight_.direction = flight_.direction + rest * curvature_per_tesla() * cross(flight_.direction, b_);
    }

    if (is_inside_pipe(flight_.position) != is_in_pipe_) {
      const double share = height_above_pipe(start) / (height_above_pipe(start) - height_above_pipe(flight_.position));
      length *= share > 0 ? std::min(share, 1.) : 0;
      flight_.position = start;
      flight_.direction = heading;
      advance(length);
      life_ -= length / flight_.p;
      catch_up_with(target, is_forward);
      return meet_pipe();
    }
    life_ -= length / flight_.p;
    if (length == to_decay) {
      decay(particles_, flight_.index, flight_.position, flight_.p * flight_.direction, flight_.mass, random_);
      return false;
    }
    if (!meets_plane) {
      catch_up_with(target, is_forward);
      return true;
    }
    gap_ = is_forward ? target : target - 1;
    if (!meet_plane(plane)) return false;
    return (flight_.direction.z > 0) == is_forward;  // what bounces back is too soft to matter
  }

  /// Updates `gap_` after a step that ended short of its target, perhaps past some empty planes.
  void catch_up_with(int target, bool is_forward) {
    while (is_forward && gap_ + 1 < target && planes_[gap_ + 1].z < flight_.position.z) ++gap_;
    while (!is_forward && gap_ > target && planes_[gap_].z > flight_.position.z) --gap_;
  }

  /// The longest step that the curvature allows, in mm. It is 0 if the particle circles where there is no detector.
  double longest_step_in_field() {
    constexpr double max_radii_to_detector = 2.2;
    if (flight_.charge == 0) return INFINITY;
    if (flight_.p > always_stiff) return longest_step;
    if (std::isinf(field_z_)) look_up_field(flight_.position);
    const double radius = 1 / std::abs(curvature_per_tesla() * b_.length());
    const Plane& behind = planes_[gap_];
    const double to_detector =
        std::min(flight_.position.z - behind.detector_behind, behind.detector_ahead - flight_.position.z);
    return max_radii_to_detector * radius < to_detector ? 0 : std::min(longest_step, largest_turn * radius);
  }

  double curvature_per_tesla() const { return mev_per_tesla_mm * flight_.charge / flight_.p; }

  void look_up_field(const Vector3d& point) {
    if (point.z < weak_field_end && std::abs(point.z - field_z_) < weak_field_stride / 4) return;
    b_ = field_(point);
    field_z_ = point.z;
  }

  /// Moves the particle along a helix, in the step's mean field. The series are good to the fourth power of the angle.
  void advance(double length) {
    Vector3d& position = flight_.position;
    Vector3d& direction = flight_.direction;
    if (flight_.charge == 0) {
      position = position + length * direction;
      return;
    }
    const double scale = length * curvature_per_tesla();
    if (std::isinf(field_z_)) look_up_field(position);
    const Vector3d bend = scale / 2 * cross(direction, b_);
    const auto point_at = [&](double share) { return position + share * length * (direction + share * bend); };
    if (length > longest_midpoint_step) {
      // Gauss's two points. The field at the middle alone would bend a track 0.1% too far in the magnet.
      constexpr double spread = 0.5 / std::numbers::sqrt3;
      const Vector3d early = field_(point_at(0.5 - spread));
      field_z_ = INFINITY;
      look_up_field(point_at(0.5 + spread));
      position = position + spread / 2 * length * scale * cross(direction, early - b_);
      b_ = 0.5 * (early + b_);
    } else {
      look_up_field(point_at(0.5));
    }
    const Vector3d turn = scale * b_;
    const double angle2 = dot(turn, turn);
    const Vector3d first = cross(direction, turn);
    const Vector3d second = cross(first, turn);
    position = position + length * (direction + (0.5 - angle2 * (1. / 24)) * first + 1. / 6 * second);
    direction = direction + (1 - angle2 * (1. / 6)) * first + (0.5 - angle2 * (1. / 24)) * second;
    direction = (1.5 - dot(direction, direction) / 2) * direction;  // back to unit length
  }

  double pipe_radius_at(double z) const {
    return planes_[gap_].pipe_radius + planes_[gap_].pipe_slope * (z - planes_[gap_].z);
  }
  double height_above_pipe(const Vector3d& point) const { return point.radius() - pipe_radius_at(point.z); }
  bool is_inside_pipe(const Vector3d& point) const {
    return point.x * point.x + point.y * point.y < pipe_radius_at(point.z) * pipe_radius_at(point.z);
  }

  bool meet_pipe() {
    is_in_pipe_ = !is_in_pipe_;
    Vector3d& position = flight_.position;
    const double radius = position.radius();
    if (radius == 0) return false;
    const Vector3d outwards{position.x / radius, position.y / radius, 0};
    Wall wall = planes_[gap_].pipe_wall;
    wall.normal = (outwards - Vector3d{0, 0, planes_[gap_].pipe_slope}).unit();

    // The particle keeps to its own line, but its secondaries start exactly on the pipe.
    const Vector3d onto_pipe = -height_above_pipe(position) * outwards;
    const std::size_t first_new = particles_.size();
    const bool survives = meet(wall);
    for (SimulatedParticle& made : std::span{particles_}.subspan(first_new)) made.origin = made.origin + onto_pipe;
    return survives;
  }

  bool meet_plane(const Plane& plane) {
    if (!plane.has_wall_at(flight_.position.x, flight_.position.y)) return true;
    if (plane.kind == Plane::Kind::passive) return meet(plane.wall);

    const bool is_in_fold = plane.has_fold_at(flight_.position.x, flight_.position.y);
    if (is_in_fold && !meet_between(plane.before_edge, -Plane::fold_half_depth, -plane.half_depth)) return false;
    if (flight_.charge != 0) {
      passages_in(plane.kind)
          .push_back({flight_.index, plane.layer, flight_.position, flight_.direction, flight_.ionisation()});
    }
    return is_in_fold ? meet_between(plane.edge, -plane.half_depth, Plane::fold_half_depth)
                      : meet_between(plane.wall, -plane.half_depth, plane.half_depth);
  }

  /// Crosses a wall that lies from `begin` to `end` ahead in z. Secondaries that start in front of a sensitive layer go
  /// on to cross it.
  bool meet_between(const Wall& wall, double begin, double end) {
    const Vector3d heading = flight_.direction;
    const std::size_t first_new = particles_.size();
    const bool survives = cross_wall(wall, flight_, particles_, random_);
    if (particles_.size() == first_new) return survives;
    const Vector3d shift = random_.uniform(begin, end) / std::max(std::abs(heading.z), wall.min_cosine) * heading;
    for (SimulatedParticle& made : std::span{particles_}.subspan(first_new)) made.origin = made.origin + shift;
    return survives;
  }

  /// Crosses a wall, and leaves some of it to the secondaries.
  bool meet(Wall wall) {
    const std::size_t first_new = particles_.size();
    const bool survives = cross_wall(wall, flight_, particles_, random_);
    if (particles_.size() == first_new) return survives;
    walls_left_.resize(first_new);
    wall.thickness *= random_.uniform();
    walls_left_.resize(particles_.size(), wall);
    return survives;
  }

  Passages& passages_in(Plane::Kind kind) {
    if (kind == Plane::Kind::velo) return traces_.velo;
    return kind == Plane::Kind::ut ? traces_.ut : traces_.scifi;
  }

  SimulatedParticles& particles_;
  const std::vector<Plane>& planes_;
  const Field& field_;
  Random& random_;
  Traces traces_;
  /// For each particle, the rest of the wall in which it was made.
  std::vector<Wall> walls_left_;

  // The state of the particle in flight.
  Flight flight_{};
  int gap_ = 0;  // the particle is between this plane and the next
  bool is_in_pipe_ = false;
  double life_ = 0;  // the distance left to its decay, divided by its momentum
  Vector3d b_{};
  double field_z_ = 0;  // the z at which `b_` was looked up
};

}  // namespace

WINNOW_FLATTEN Traces transport(SimulatedParticles& particles, const std::vector<Plane>& planes, const Field& field,
                                Random& random) {
  return Transporter(particles, planes, field, random).run();
}

}  // namespace winnow
