#include "input/field/field_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string_view>
#include <system_error>

namespace winnow {
namespace {

constexpr std::string_view magic = "LHCBFLD1";
constexpr double max_nodes = 5e7;

/// Bx, By, Bz and a word without meaning.
using MapNode = std::array<float, 4>;
/// Both kinds of file have a header of this size.
constexpr std::size_t header_bytes = 48;

}  // namespace

struct FieldGrid::GridHeader {
  std::array<char, 8> magic;
  std::array<std::int32_t, 3> nodes;
  std::array<float, 3> origin;
  std::array<float, 3> spacing;
  float tesla_per_count;
};

/// The fourth word of each has no meaning.
struct FieldGrid::MapHeader {
  std::array<float, 4> inverse_spacing;
  std::array<std::int32_t, 4> nodes;
  std::array<float, 4> origin;
};

FieldGrid::FieldGrid(const std::string& path) : path_(path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  std::array<char, header_bytes> header{};
  file.read(header.data(), header.size());
  if (file && std::string_view(header.data(), magic.size()) == magic) {
    read_grid(std::bit_cast<GridHeader>(header), file);
  } else {
    read_map(std::bit_cast<MapHeader>(header), file);
  }
}

void FieldGrid::read_grid(const GridHeader& header, std::istream& file) {
  nodes_ = header.nodes;
  origin_ = header.origin;
  spacing_ = header.spacing;
  tesla_per_unit_ = header.tesla_per_count;
  if (!has_sound_axes() || !std::isnormal(header.tesla_per_count)) fail("the header does not describe a grid");
  read_nodes<std::array<std::int16_t, 3>>(file);
}

void FieldGrid::read_map(const MapHeader& header, std::istream& file) {
  // Without a magic number, only the header's sense and the file's size tell a map from anything else.
  constexpr int max_nodes_on_axis = 100'000;
  bool is_map = !file.fail();
  for (int axis = 0; axis < 3; ++axis) {
    is_map &= header.inverse_spacing[axis] > 0 && header.nodes[axis] <= max_nodes_on_axis;
    nodes_[axis] = header.nodes[axis];
    origin_[axis] = header.origin[axis];
    spacing_[axis] = is_map ? 1 / header.inverse_spacing[axis] : 0;
  }
  if (!is_map || !has_sound_axes())
    fail(fmt::format("not a field grid, which starts with {}, nor a magfield.bin", magic));
  read_nodes<MapNode>(file);
  if (file.peek() != std::istream::traits_type::eof()) fail("the file goes on after the grid");
  tesla_per_unit_ = unit_of_map();
}

bool FieldGrid::has_sound_axes() const {
  return std::ranges::min(nodes_) >= 2 && std::ranges::all_of(origin_, [](float x) { return std::isfinite(x); }) &&
         std::ranges::all_of(spacing_, [](float step) { return std::isnormal(step); });
}

template <class Node>
void FieldGrid::read_nodes(std::istream& file) {
  const double count = static_cast<double>(nodes_[0]) * nodes_[1] * nodes_[2];
  if (count > max_nodes) fail(fmt::format("the grid has more than {:.0f} nodes", max_nodes));

  // Memory grows with what the file really has, whatever its header claims.
  constexpr std::size_t nodes_per_read = 1 << 16;
  std::vector<Node> piece;
  for (auto left = static_cast<std::size_t>(count); left > 0; left -= piece.size()) {
    piece.resize(std::min(left, nodes_per_read));
    file.read(reinterpret_cast<char*>(piece.data()), static_cast<std::streamsize>(piece.size() * sizeof(Node)));
    if (!file) fail("the file ends before the grid does");
    for (const Node& node : piece)
      values_.push_back({static_cast<float>(node[0]), static_cast<float>(node[1]), static_cast<float>(node[2])});
  }
}

/// The file does not state its unit, but the dipole's peak of about 1 T tells tesla from LHCb's 1000 T.
double FieldGrid::unit_of_map() const {
  constexpr std::array units{1., 1000.};  // T
  constexpr double min_peak = 0.05;       // T
  constexpr double max_peak = 5;          // T
  constexpr double max_component = 100;   // T

  float largest = 0;
  for (const auto& value : values_) {
    for (const float component : value) {
      if (!std::isfinite(component)) fail("a value of the field is not finite");
      largest = std::max(largest, std::abs(component));
    }
  }
  if (largest == 0) return 1;

  double peak = 0;
  for (int node = 0; node < nodes_[2]; ++node)
    peak = std::max(peak, std::abs((*this)({0, 0, origin_[2] + static_cast<double>(node) * spacing_[2]}).y));
  for (const double unit : units) {
    if (peak * unit < min_peak || peak * unit > max_peak) continue;
    if (largest * unit > max_component) fail(fmt::format("the field reaches {:.3g} T", largest * unit));
    return unit;
  }
  fail(fmt::format("its unit is unknown: the largest By along the beam is {:.3g}, where 1 T should be 1 or 0.001",
                   peak));
}

void FieldGrid::fail(std::string_view cause) const { throw std::runtime_error(fmt::format("{}: {}", path_, cause)); }

bool FieldGrid::opposes(float polarity) const {
  constexpr Vector3d middle_of_magnet{0, 0, 5000};
  return (*this)(middle_of_magnet).y * polarity < 0;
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
    const auto [x, y, z] = values_[node];
    sum = sum + weight * Vector3d{x * tesla_per_unit_, y * tesla_per_unit_, z * tesla_per_unit_};
  }
  return sum;
}

void reverse_field_map(std::string& bytes) {
  for (std::size_t place = header_bytes; place + sizeof(MapNode) <= bytes.size(); place += sizeof(MapNode)) {
    std::array<float, 3> field{};
    std::memcpy(field.data(), &bytes[place], sizeof field);
    for (float& component : field) component = -component;
    std::memcpy(&bytes[place], field.data(), sizeof field);
  }
}

}  // namespace winnow
