#pragma once

#include <array>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "input/vector3d.h"

namespace winnow {

/// A magnetic field on a regular grid, from winnow's own file or LHCb's magfield.bin. docs/tuning.md describes both.
class FieldGrid {
 public:
  explicit FieldGrid(const std::string& path);

  /// The field at a point in tesla, interpolated linearly. Outside the grid there is none.
  Vector3d operator()(const Vector3d& point) const;

  /// Whether By in the middle of the magnet has the other sign than `polarity`.
  bool opposes(float polarity) const;

 private:
  struct GridHeader;
  struct MapHeader;

  void read_grid(const GridHeader& header, std::istream& file);
  void read_map(const MapHeader& header, std::istream& file);
  bool has_sound_axes() const;
  template <class Node>
  void read_nodes(std::istream& file);
  double unit_of_map() const;
  [[noreturn]] void fail(std::string_view cause) const;

  std::string path_;
  std::array<int, 3> nodes_{};
  std::array<float, 3> origin_{};
  std::array<float, 3> spacing_{};
  double tesla_per_unit_ = 1;
  std::vector<std::array<float, 3>> values_;
};

/// Reverses the field in the bytes of a magfield.bin.
void reverse_field_map(std::string& bytes);

}  // namespace winnow
