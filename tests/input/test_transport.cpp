#include <algorithm>
#include <memory>

#include "host/geometry/read_geometry.h"
#include "input/detector/built_in_detector.h"
#include "input/detector/geometry_record.h"
#include "input/field/dipole.h"
#include "input/generator/particle_data.h"
#include "input/simulation/transport/interactions.h"
#include "input/simulation/transport/transport.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

std::vector<Plane> planes_without_material() {
  const auto conditions = std::make_unique<Conditions>();
  read_geometry(built_in_detector(magnet_down), DetectorSet{}.set(), *conditions);
  std::vector<Plane> planes = make_planes(*conditions);
  for (Plane& plane : planes) plane.wall.thickness = plane.pipe_wall.thickness = 0;
  return planes;
}

TEST_CASE("without material, the transport follows Runge-Kutta") {
  const Field field = built_in_field(GENERATE(magnet_down, magnet_up));
  const double p = GENERATE(3000., 30'000.);
  const TrackState start{.tx = 0.05, .ty = -0.1, .qop = -1 / p};
  Particles particles{{.pid = pdg::muon, .momentum = p * Vector3d{start.tx, start.ty, 1}.unit()}};
  Random random(1);
  const Traces traces = transport(particles, planes_without_material(), field, random);

  CHECK(traces.velo.size() > 8);
  CHECK(traces.ut.size() == ut_layers);
  REQUIRE(traces.scifi.size() == scifi_layers);
  CHECK(traces.leaving.size() == 1);
  const Vector3d end = traces.scifi.back().position;
  const TrackState expected = propagate(field, start, end.z);
  const double bend = std::abs(expected.x - start.tx * end.z);
  CHECK(end.x == Approx(expected.x).margin(5e-4 * bend));
  CHECK(end.y == Approx(expected.y).margin(5e-4 * bend));
}

TEST_CASE("a wall scatters, converts and absorbs as much as its thickness says") {
  constexpr Wall wall{{24, 107}, 0.1};
  constexpr int trials = 4000;
  Random random(1);
  const auto mean_over = [&](int pid, auto value) {
    double sum = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Particles particles{{.pid = pid}};
      Flight flight{0, pid, charge_of(pid), is_hadron(pid), mass_of(pid), {}, {0, 0, 1}, 10 * GeV};
      const bool survives = cross_wall(wall, flight, particles, random);
      sum += value(flight, survives);
    }
    return sum / trials;
  };
  const auto is_gone = [](const Flight&, bool survives) { return survives ? 0 : 1; };
  constexpr double highland = 13.6e-4 * 0.3162 * 0.9125;
  CHECK(mean_over(pdg::muon, [](const Flight& f, bool) { return std::abs(f.direction.x) < highland ? 1 : 0; }) ==
        Approx(0.67).margin(0.03));
  CHECK(mean_over(pdg::electron, [](const Flight& f, bool) { return f.p / GeV; }) ==
        Approx(10 * std::exp(-0.1)).margin(0.15));
  CHECK(mean_over(pdg::photon, is_gone) == Approx(1 - std::exp(-0.7 / 9)).margin(0.015));
  CHECK(mean_over(pdg::neutron, is_gone) == Approx(2.4 / 107).margin(0.008));
  CHECK(mean_over(pdg::muon, is_gone) == 0);
}

TEST_CASE("the built-in detector stays as it is, since simulated files hold its checksums") {
  CHECK(geometry_checksums(built_in_detector(magnet_down)) == GeometryChecksums{0x4641045f, 0x6522df69, 0x23087ca9,
                                                                                0x844ea64f, 0x55f957b5, 0xb88f2dfc,
                                                                                0xf5b13de3, 0x99b21994, 0x4119e94a});
}

}  // namespace
}  // namespace winnow::testing
