#include <algorithm>
#include <memory>

#include "host/geometry/read_geometry.h"
#include "input/detector/built_in_detector.h"
#include "input/detector/geometry_record.h"
#include "input/field/dipole.h"
#include "input/generator/particle_data.h"
#include "input/generator/production.h"
#include "input/simulation/transport/interactions.h"
#include "input/simulation/transport/transport.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

std::vector<Plane> built_in_planes() {
  const auto conditions = std::make_unique<Conditions>();
  read_geometry(built_in_detector(magnet_down), DetectorSet{}.set(), *conditions);
  return make_planes(*conditions);
}

std::vector<Plane> planes_without_material() {
  std::vector<Plane> planes = built_in_planes();
  for (Plane& plane : planes)
    plane.wall.thickness = plane.pipe_wall.thickness = plane.before_edge.thickness = plane.edge.thickness = 0;
  return planes;
}

TEST_CASE("without material, the transport follows Runge-Kutta") {
  const Field field = built_in_field(GENERATE(magnet_down, magnet_up));
  const double p = GENERATE(3000., 30'000.);
  const TrackState start{.tx = 0.05, .ty = -0.1, .qop = -1 / p};
  SimulatedParticles particles{{.pid = pdg::muon, .momentum = p * Vector3d{start.tx, start.ty, 1}.unit()}};
  Random random(1);
  const Traces traces = transport(particles, planes_without_material(), field, random);

  CHECK(traces.velo.size() > 8);
  CHECK(traces.ut.size() == ut_layers);
  REQUIRE(traces.scifi.size() == scifi_layers);
  CHECK(traces.leaving.size() == 1);
  const Vector3d end = traces.scifi.back().position;
  const TrackState expected = propagate(field, start, end.z);
  const double bend = std::abs(expected.x - start.tx * end.z);
  CHECK(end.x == Approx(expected.x).margin(1e-4 * bend));
  CHECK(end.y == Approx(expected.y).margin(5e-4 * bend));
}

TEST_CASE("a wall scatters, converts and absorbs as much as its thickness says") {
  constexpr Wall wall{{24, 107}, 0.1};
  constexpr int trials = 4000;
  Random random(1);
  const auto mean_over = [&](int pid, auto value) {
    double sum = 0;
    for (int trial = 0; trial < trials; ++trial) {
      SimulatedParticles particles{{.pid = pid}};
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

TEST_CASE("photons convert in the Velo's tube, its folds and its modules") {
  constexpr int photons = 20'000;
  const Field no_field = [](const Vector3d&) { return Vector3d{}; };
  Random random(1);
  SimulatedParticles particles;
  for (int i = 0; i < photons; ++i)
    particles.push_back({.pid = pdg::photon, .momentum = momentum_from(100 * MeV, 3.5, random.angle(), 0)});
  std::vector<Plane> planes = built_in_planes();
  std::erase_if(planes, [](const Plane& plane) { return plane.z > 780 * mm; });
  transport(particles, planes, no_field, random);

  const auto share_converted = [&](double min_radius, double max_radius) {
    const auto is_counted = [&](const SimulatedParticle& made) {
      const double radius = made.origin.radius();
      return made.pid == -pdg::electron && made.mother < photons && radius > min_radius && radius < max_radius;
    };
    return static_cast<double>(std::ranges::count_if(particles, is_counted)) / photons;
  };
  CHECK(share_converted(0, 3 * mm) == 0);
  CHECK(share_converted(3 * mm, 5 * mm) > 0.003);  // only a fold comes nearer than the sensors
  // A graze at 60 mrad makes 0.2% of a radiation length into 3.3%, and some photons are gone by then.
  CHECK(share_converted(10.999 * mm, 11.001 * mm) == Approx(0.033 * 7 / 9 * 0.93).epsilon(0.15));
  CHECK(share_converted(12 * mm, 50 * mm) > 0.04);
}

TEST_CASE("a heavier nucleus gives more debris, all within the energy at hand") {
  const double p = GENERATE(500 * MeV, 20 * GeV);
  Random random(1);
  const auto nuclei_from = [&](Substance substance) {
    int nuclei = 0;
    for (int interactions = 0; interactions < 1000;) {
      SimulatedParticles particles{{.pid = pdg::neutron}};
      Flight flight{0, pdg::neutron, 0, true, mass_of(pdg::neutron), {}, {0, 0, 1}, p};
      if (cross_wall({substance, 10}, flight, particles, random)) continue;
      ++interactions;
      double kinetic = 0;
      for (const SimulatedParticle& made : particles) {
        if (made.mother == 0) kinetic += std::hypot(made.momentum.length(), mass_of(made.pid)) - mass_of(made.pid);
        if (is_nucleus(made.pid)) ++nuclei;
      }
      REQUIRE(kinetic < 1.0001 * (std::hypot(p, flight.mass) - flight.mass));
    }
    return nuclei;
  };
  CHECK(nuclei_from({24, 107}) == Approx(850).epsilon(0.15));
  CHECK(nuclei_from({65.2, 77.8}) == Approx(450).epsilon(0.2));
}

TEST_CASE("the built-in detector stays as it is, since simulated files hold its checksums") {
  CHECK(geometry_checksums(built_in_detector(magnet_down)) == GeometryChecksums{0x4641045f, 0x6522df69, 0x23087ca9,
                                                                                0x844ea64f, 0x55f957b5, 0xb88f2dfc,
                                                                                0xf5b13de3, 0x99b21994, 0x4119e94a});
}

}  // namespace
}  // namespace winnow::testing
