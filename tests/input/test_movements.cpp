#include <cmath>
#include <memory>

#include "device/conditions/conditions.h"
#include "host/geometry/movements.h"
#include "host/geometry/read_geometry.h"
#include "input/detector/built_in_detector.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

constexpr double float_rounding = 2 * um;

const GeometryFiles& nominal() {
  static const GeometryFiles files = built_in_detector(-1);
  return files;
}

std::unique_ptr<Conditions> conditions_of(const GeometryFiles& files) {
  auto conditions = std::make_unique<Conditions>();
  read_geometry(files, trackers(), *conditions);
  return conditions;
}

std::vector<std::string> changed_files(const GeometryFiles& files) {
  std::vector<std::string> names;
  for (const std::string& name : files.names()) {
    if (files.bytes(name) != nominal().bytes(name)) names.push_back(name);
  }
  return names;
}

TEST_CASE("Only the file of a tracker that moves is changed") {
  CHECK(changed_files(moved(nominal(), {{{ElementKind::ut_layer, 1}, {}}})).empty());
  const auto [kind, file] = GENERATE(std::pair{ElementKind::velo_module, "velo_geometry.bin"},
                                     std::pair{ElementKind::ut_stave, "ut_geometry.bin"},
                                     std::pair{ElementKind::scifi_module, "scifi_geometry.bin"});
  CHECK(changed_files(moved(nominal(), {{{kind, 3}, {0.1}}})) == std::vector<std::string>{file});
}

TEST_CASE("A layer turns about its centre and takes its parts along, and no others") {
  const auto [layer_kind, part_kind] = GENERATE(std::pair{ElementKind::ut_layer, ElementKind::ut_stave},
                                                std::pair{ElementKind::scifi_layer, ElementKind::scifi_module});
  const Element layer{layer_kind, 1};
  const Movement movement{0.5, -0.25, 1, 0, 0, 0.002};
  const auto before = centres_in(nominal(), detector_of(layer_kind));
  const auto after = centres_in(moved(nominal(), {{layer, movement}}), detector_of(layer_kind));
  const auto [x0, y0, z0] = before.at(layer);
  for (const Element part : elements_of(part_kind)) {
    std::array expected = before.at(part);
    if (contains(layer, part)) {
      const auto [x, y, z] = expected;
      const double cos = std::cos(movement[5]);
      const double sin = std::sin(movement[5]);
      expected = {x0 + cos * (x - x0) - sin * (y - y0) + movement[0],
                  y0 + sin * (x - x0) + cos * (y - y0) + movement[1], z + movement[2]};
    }
    INFO(name_of(part));
    for (int axis = 0; axis < 3; ++axis)
      REQUIRE(std::abs(after.at(part).at(axis) - expected.at(axis)) < float_rounding);
  }
}

TEST_CASE("A module moves first, and then with its half") {
  const Element half{ElementKind::velo_half, 1};
  const Element module{ElementKind::velo_module, tiles_of(half).back() / VeloGeometry::sensors_per_module};
  constexpr double shift = 2;
  constexpr double turn = 0.01;
  const auto before = conditions_of(nominal());
  const auto after = conditions_of(moved(nominal(), {{module, {shift}}, {half, {0, 0, 0, 0, 0, turn}}}));
  for (const int sensor : tiles_of(module)) {
    const auto [x, y, z] = before->velo.sensor.at(sensor).origin;
    const auto& now = after->velo.sensor.at(sensor);
    CHECK(std::abs(now.origin[0] - (std::cos(turn) * (x + shift) - std::sin(turn) * y)) < float_rounding);
    CHECK(std::abs(now.origin[1] - (std::sin(turn) * (x + shift) + std::cos(turn) * y)) < float_rounding);
    CHECK(now.origin[2] == z);
    const auto [ux, uy, uz] = before->velo.sensor.at(sensor).along_u;
    CHECK(std::abs(ux * now.along_u[1] - uy * now.along_u[0] - std::sin(turn)) < 1e-6);
  }
  for (const int sensor : tiles_of({ElementKind::velo_half, 0}))
    REQUIRE(after->velo.sensor.at(sensor).origin == before->velo.sensor.at(sensor).origin);
}

TEST_CASE("The beam is read where it was put") {
  GeometryFiles files = nominal();
  set_beam(files, 0.5, -0.25, 0.002, -0.001);
  const Beamline beam = conditions_of(files)->beamline;
  CHECK(std::pair{beam.x, beam.y} == std::pair{0.5F, -0.25F});
  CHECK(std::abs(beam.tx - 0.002) < 1e-9);
  CHECK(std::abs(beam.ty + 0.001) < 1e-9);
  CHECK(changed_files(files) == std::vector<std::string>{"beamline.bin"});
}

}  // namespace
}  // namespace winnow
