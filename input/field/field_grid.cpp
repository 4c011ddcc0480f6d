#include "input/field/field_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <string_view>
#include <system_error>

namespace winnow {
namespace {

struct Header {
  std::array<char, 8> magic;
  std::array<std::int32_t, 3> nodes;
  std::array<float, 3> origin;
  std::array<float, 3> spacing;
  float tesla_per_count;
};

constexpr std::string_view magic = "LHCBFLD1";
constexpr double max_nodes = 5e7;

}  // namespace

FieldGrid::FieldGrid(const std::string& path) {
  const auto fail = [&](std::string_view cause) { throw std::runtime_error(fmt::format("{}: {}", path, cause)); };
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);

  Header header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (!file || std::string_view(header.magic.data(), header.magic.size()) != magic) {
    fail(fmt::format("not a field grid, which starts with {}", magic));
  }
  double node_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_sane = header.nodes[axis] >= 2 && std::isfinite(header.origin[axis]) &&
                         std::isnormal(header.spacing[axis]) && std::isnormal(header.tesla_per_count);
    if (!is_sane) fail("the header does not describe a grid");
    node_count *= header.nodes[axis];
  }
  if (node_count > max_nodes) fail(fmt::format("the grid has more than {:.0f} nodes", max_nodes));

  // Memory grows with what the file really has, whatever its header claims.
  constexpr std::size_t nodes_per_read = 1 << 20;
  for (auto left = static_cast<std::size_t>(node_count); left > 0;) {
    const std::size_t count = std::min(left, nodes_per_read);
    counts_.resize(counts_.size() + count);
    file.read(reinterpret_cast<char*>(&counts_[counts_.size() - count]),
              static_cast<std::streamsize>(count * sizeof counts_[0]));
    if (!file) fail("the file ends before the grid does");
    left -= count;
  }

  nodes_ = header.nodes;
  origin_ = header.origin;
  spacing_ = header.spacing;
  tesla_per_count_ = header.tesla_per_count;
}

Vector3d FieldGrid::operator()(const Vector3d& point) const {
  const std::array coordinate{point.x, point.y, point.z};
  std::array<int, 3> cell{};
  std::array<double, 3> fraction{};
  for (int axis = 0; axis < 3; ++axis) {
    const double position = (coordinate[axis] - origin_[axis]) / spacing_[axis];
    if (!(position >= 0 && position < nodes_[axis] - 1)) return {};
    cell[axis] = static_cast<int>(position);
    fraction[axis] = position - cell[axis];
  }

  Vector3d sum{};
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    int node = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int upper = corner >> axis & 1;
      weight *= upper != 0 ? fraction[axis] : 1 - fraction[axis];
      node = node * nodes_[axis] + cell[axis] + upper;
    }
    const auto [x, y, z] = counts_[node];
    sum = sum + weight * Vector3d{x * tesla_per_count_, y * tesla_per_count_, z * tesla_per_count_};
  }
  return sum;
}

}  // namespace winnow
