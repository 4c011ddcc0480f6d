#include "input/detector/ut_field_tables.h"

#include <cmath>
#include <memory>

#include "host/geometry/read_ut.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

struct TableAxis {
  int bins;
  double first;
  double step;

  std::vector<double> nodes() const {
    std::vector<double> values(bins + 1);
    for (int node = 0; node <= bins; ++node) values[node] = first + node * step;
    return values;
  }
};

constexpr TableAxis absolute_ty{30, 0, 0.01};
constexpr TableAxis signed_ty{30, -0.3, 0.02};
constexpr TableAxis origin_z{10, -250, 50};
constexpr TableAxis velo_exit_z{10, 0, 80};

/// The q/p, in 1/MeV, of a probe track so stiff that it keeps to its straight line.
constexpr double probe_qop = 1e-7;
constexpr double mev_per_tesla_metre = 299.792458;

/// For each layer, the deflection in the middle of the UT over that in the layer.
std::vector<double> deflection_ratios(const Field& field, const UtGeometry& ut, double middle_z) {
  std::vector<double> ratios;
  for (const double ty : absolute_ty.nodes()) {
    const auto deflection = [&](double z) { return propagate(field, {.ty = ty, .qop = probe_qop}, z).x; };
    for (const UtGeometry::Layer& layer : ut.layer) {
      const double ratio = deflection(middle_z) / deflection(layer.z);
      ratios.push_back(std::isfinite(ratio) ? ratio : 1);  // where there is no field
    }
  }
  return ratios;
}

/// The field integrals in T·m, from where a track leaves the Velo to the middle of the UT.
std::vector<double> field_integrals(const Field& field, double middle_z) {
  std::vector<double> integrals;
  for (const double z : velo_exit_z.nodes()) {
    for (const double origin : origin_z.nodes()) {
      for (const double ty : signed_ty.nodes()) {
        const TrackState start{.y = ty * (z - origin), .z = z, .ty = ty, .qop = probe_qop};
        integrals.push_back(propagate(field, start, middle_z).tx / probe_qop / mev_per_tesla_metre);
      }
    }
  }
  return integrals;
}

}  // namespace

std::string ut_field_tables(const GeometryFiles& files, const Field& field) {
  GeometryFile sectors = files.open("ut_geometry.bin");
  GeometryFile boards = files.open("ut_boards.bin");
  const auto ut = std::make_unique<UtGeometry>();
  read_ut(sectors, boards, *ut);
  const double middle_z = (ut->layer.front().z + ut->layer.back().z) / 2.;

  // A table is the number of bins on each axis, and then the values, with the first axis fastest.
  DumpWriter dump;
  dump.put_list<std::int32_t, std::int32_t>({ut_layers - 1, absolute_ty.bins});
  dump.put_list<float>(deflection_ratios(field, *ut, middle_z));
  dump.put_list<std::int32_t, std::int32_t>({signed_ty.bins, origin_z.bins, velo_exit_z.bins});
  dump.put_list<float>(field_integrals(field, middle_z));
  return dump.bytes();
}

}  // namespace winnow
