// How rows of `Particles` are read and written, and their quantities.
#pragma once

#include <concepts>

#include "device/event_model/particles.h"
#include "device/particles/vertex_quantities.h"

namespace winnow {

template <class Rows>
WINNOW_DEVICE Ray ray_of(const Particles& particles, Rows rows) {
  const auto at = [&](int column) { return read(particles.state[column], rows); };
  return {{at(Particles::x), at(Particles::y), at(Particles::z)},
          {at(Particles::px), at(Particles::py), at(Particles::pz)}};
}

template <class Rows>
WINNOW_DEVICE quantity::Body body_of(const Particles& particles, Rows rows) {
  return {ray_of(particles, rows).direction, read(particles.state[Particles::mass], rows)};
}

template <std::derived_from<Particles> List, class Rows>
WINNOW_DEVICE Vertex vertex_of(const List& particles, Rows rows) {
  const auto at = [&](int column) { return read(particles.vertex_error[column], rows); };
  return {ray_of(particles, rows).point,
          {at(Particles::var_x), at(Particles::cov_xy), at(Particles::var_y), at(Particles::cov_xz),
           at(Particles::cov_yz), at(Particles::var_z)}};
}

template <class Rows>
WINNOW_DEVICE Trajectory trajectory_of(const Particles& particles, Rows rows) {
  const auto at = [&](int column) { return read(particles.line_error[column], rows); };
  const auto [point, momentum] = ray_of(particles, rows);
  return {{point.x, point.y},
          1.F / momentum.z * Vector2{momentum.x, momentum.y},
          point.z,
          {at(Particles::xx), at(Particles::xy), at(Particles::xy), at(Particles::yy)},
          {at(Particles::tx_x), at(Particles::tx_y), at(Particles::ty_x), at(Particles::ty_y)},
          {at(Particles::tx_tx), at(Particles::tx_ty), at(Particles::tx_ty), at(Particles::ty_ty)}};
}

/// Stores the values in consecutive columns, from the first.
template <class T, int Count, class... Values>
WINNOW_DEVICE void store_all(Lanes rows, Columns<T, Count>& columns, Values... values) {
  int column = 0;
  (rows.store(columns[column++], values), ...);
}

WINNOW_DEVICE inline void store_body(Particles& particles, Lanes rows, const quantity::Body& body) {
  store_all(rows, particles.state, body.momentum.x, body.momentum.y, body.momentum.z, body.mass);
}

/// What is measured of a particle besides its four-momentum. All is 0 for one that has neither a line nor a vertex.
struct Measurement {
  Trajectory line{.z = 0.F};
  Floats relative_p_variance = 0.F;
  Floats field_offset = 0.F;
  Symmetric3<Floats> vertex_covariance{0.F, 0.F, 0.F, 0.F, 0.F, 0.F};
  Floats chi2 = 0.F;
  Ints primary_vertex = none;
};

WINNOW_DEVICE inline void store_measurement(Particles& particles, Lanes rows, const Measurement& measured) {
  const auto& [position, slope, z, var_position, cov, var_slope] = measured.line;
  const Symmetric3<Floats>& vertex = measured.vertex_covariance;
  rows.store(particles.state[Particles::x], position.x);
  rows.store(particles.state[Particles::y], position.y);
  rows.store(particles.state[Particles::z], z);
  rows.store(particles.chi2, measured.chi2);
  rows.store(particles.primary_vertex, measured.primary_vertex);
  store_all(rows, particles.vertex_error, vertex.xx, vertex.xy, vertex.yy, vertex.xz, vertex.yz, vertex.zz);
  store_all(rows, particles.line_error, var_position.xx, var_position.xy, var_position.yy, cov.xx, cov.xy, cov.yx,
            cov.yy, var_slope.xx, var_slope.xy, var_slope.yy, measured.relative_p_variance, measured.field_offset);
}

/// For a particle without children. `source` is the row of its track or photon, or `none`.
WINNOW_DEVICE inline void store_identity(Particles& particles, Lanes rows, Ints source, Ints pid, Ints charge) {
  for (int child = 0; child < Particles::max_children; ++child)
    rows.store(particles.child[child], child == 0 ? source : Ints{none});
  for (int leaf = 0; leaf < Particles::max_leaves; ++leaf)
    rows.store(particles.leaf[leaf], leaf == 0 ? source : Ints{none});
  rows.store(particles.pid, pid);
  rows.store(particles.charge, charge);
  rows.store(particles.doca, 0.F);
}

namespace quantity {

WINNOW_DEVICE inline Body body(const Particles& particles, Ints row) { return body_of(particles, row); }
WINNOW_DEVICE inline Vector3 momentum(const Particles& particles, Ints row) { return body(particles, row).momentum; }
WINNOW_DEVICE inline Floats charge(const Particles& particles, Ints row) {
  return to_float(gather(particles.charge, row));
}
WINNOW_DEVICE inline Floats pid(const Particles& particles, Ints row) { return to_float(gather(particles.pid, row)); }

WINNOW_DEVICE inline Floats relative_p_variance(const Particles& particles, Ints row) {
  return gather(particles.line_error[Particles::relative_p], row);
}

WINNOW_DEVICE inline Floats chi2_ip(const Particles& particles, const PrimaryVertices& primaries, Ints row) {
  const Flight from_primary = flight(particles, primaries, row);
  return only_where(from_primary.exists, miss_of(trajectory_of(particles, row), from_primary.start).chi2);
}

}  // namespace quantity
}  // namespace winnow
