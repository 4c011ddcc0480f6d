// A particle as the straight line that it is before the magnet.
#pragma once

#include "device/conditions/magnet_model.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/primitives/matrix2.h"
#include "device/primitives/symmetric3.h"
#include "device/primitives/vector3.h"

namespace winnow {

/// A column's value in each lane. `rows` is a `Lanes`, or a row for each lane, or one row for all.
template <class Column, class Rows>
WINNOW_DEVICE LanesOf<Column> read(const Column& column, Rows rows) {
  if constexpr (std::is_same_v<Rows, Lanes>) {
    return rows.load(column);
  } else {
    return look_up(column, rows);
  }
}

/// A point with its covariance.
struct Vertex {
  Vector3 position;
  Symmetric3<Floats> covariance;
};

/// For any table with such columns, as `PrimaryVertices` and `TwoTrackVertices` have.
template <class Vertices, class Rows>
WINNOW_DEVICE Vertex vertex_of(const Vertices& table, Rows rows) {
  return {{read(table.x, rows), read(table.y, rows), read(table.z, rows)},
          {read(table.var_x, rows), read(table.cov_xy, rows), read(table.var_y, rows), read(table.cov_xz, rows),
           read(table.cov_yz, rows), read(table.var_z, rows)}};
}

struct Trajectory {
  Vector2 position;
  Vector2 slope;
  Floats z;
  Matrix2 var_position;
  Matrix2 cov_slope_position;
  Matrix2 var_slope;

  WINNOW_DEVICE Vector3 point() const { return {position.x, position.y, z}; }
  WINNOW_DEVICE Vector3 direction() const { return {slope.x, slope.y, 1.F}; }

  WINNOW_DEVICE Trajectory at(Floats new_z) const {
    const Floats dz = new_z - z;
    const Matrix2 covariance = cov_slope_position + dz * var_slope;
    return {position + dz * slope,
            slope,
            new_z,
            var_position + dz * (cov_slope_position.transposed() + covariance),
            covariance,
            var_slope};
  }

  /// A downstream track's tangent at `at_z`. Before the UT, the field moves it from its line by nearly an exponential.
  WINNOW_DEVICE Trajectory tangent(Floats at_z, Floats field_offset, const PathModel& ut) const {
    const Floats offset = field_offset * exp(ut.slope[0] * (at_z - ut.z_reference));
    Trajectory moved = *this;
    moved.position.x += offset * fma(z - at_z, ut.slope[0], 1.F);
    moved.slope.x += offset * ut.slope[0];
    return moved;
  }
};

template <class Rows>
WINNOW_DEVICE Trajectory trajectory_of(const FittedTracks& tracks, Rows rows) {
  const auto diagonal = [&](const Column<float>& in_x, const Column<float>& in_y) {
    return Matrix2{.xx = read(in_x, rows), .yy = read(in_y, rows)};
  };
  return {{read(tracks.x, rows), read(tracks.y, rows)},
          {read(tracks.tx, rows), read(tracks.ty, rows)},
          read(tracks.z, rows),
          diagonal(tracks.var_x, tracks.var_y),
          diagonal(tracks.cov_x_tx, tracks.cov_y_ty),
          diagonal(tracks.var_tx, tracks.var_ty)};
}

/// How a line misses a vertex, in the plane of that vertex's z.
struct Miss {
  Floats distance_squared;
  Floats chi2;
};

WINNOW_DEVICE inline Miss miss_of(const Trajectory& line, const Vertex& vertex) {
  const Trajectory there = line.at(vertex.position.z);
  const auto [dx, dy] = there.position - Vector2{vertex.position.x, vertex.position.y};
  // The vertex's errors, projected along the line, add to the line's own.
  const auto [tx, ty] = line.slope;
  const Symmetric3<Floats>& error = vertex.covariance;
  const Floats var_x = there.var_position.xx + error.xx + tx * (tx * error.zz - 2.F * error.xz);
  const Floats var_y = there.var_position.yy + error.yy + ty * (ty * error.zz - 2.F * error.yz);
  const Floats cov_xy = there.var_position.xy + error.xy + tx * (ty * error.zz - error.yz) - ty * error.xz;
  const Floats determinant = var_x * var_y - square(cov_xy);
  return {square(dx) + square(dy), (square(dx) * var_y + square(dy) * var_x - 2.F * dx * dy * cov_xy) / determinant};
}

struct Ray {
  Vector3 point;
  Vector3 direction;  // of any length
};

struct ClosestApproach {
  Floats z;  // halfway between the two
  Floats distance;
};

/// Of two lines that are not parallel. Their order changes no bit.
WINNOW_DEVICE inline ClosestApproach closest_approach(const Ray& a, const Ray& b) {
  const Vector3 normal = cross(a.direction, b.direction);
  const Vector3 gap = b.point - a.point;
  const Floats inverse = 1.F / length_squared(normal);
  const Vector3 mean_direction = b.direction.z * a.direction + a.direction.z * b.direction;
  const Floats both_moves = dot(cross(gap, mean_direction), normal) * inverse;
  return {0.5F * (a.point.z + b.point.z + both_moves), abs(dot(gap, normal)) * sqrt(inverse)};
}

WINNOW_DEVICE inline ClosestApproach closest_approach(const Trajectory& a, const Trajectory& b) {
  return closest_approach(Ray{a.point(), a.direction()}, Ray{b.point(), b.direction()});
}

/// The primary vertex that a particle's line passes nearest, or `none`.
WINNOW_DEVICE inline Ints best_pointed_to(const PrimaryVertices& primaries, const Ray& particle) {
  Ints best = none;
  Floats best_miss2 = infinity;
  for (int vertex = 0; vertex < primaries.size(); ++vertex) {
    const Vector3 flight = particle.point - vertex_of(primaries, vertex).position;
    const Floats miss2 = length_squared(cross(flight, particle.direction));
    best = select(miss2 < best_miss2, Ints{vertex}, best);
    best_miss2 = min(miss2, best_miss2);
  }
  return best;
}

}  // namespace winnow
