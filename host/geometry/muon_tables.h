#pragma once

#include <array>
#include <vector>

#include "device/conditions/muon_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

inline constexpr int muon_quarters = 4;
inline constexpr int all_muon_regions = muon_stations * muon_regions;

/// The grid of tiles over one quarter of a region. It has 2x columns and 2y rows, counted from the beam, without the
/// corner that belongs to the next region in.
struct MuonGrid {
  int x;
  int y;

  bool operator==(const MuonGrid&) const = default;
  int tiles() const { return 3 * x * y; }
  bool holds(int column, int row) const { return column < 2 * x && row < 2 * y && (column >= x || row >= y); }
  int index(int column, int row) const { return row < y ? x * row + column - x : x * y + 2 * x * (row - y) + column; }
};

struct MuonTileAddress {
  int region;  // station · muon_regions + region
  int quarter;
  MuonGrid grid;
  int column;
  int row;

  int id() const {
    using namespace muon_tile;
    return row | column << column_shift | quarter << quarter_shift | region << region_shift | grid.x << grid_x_shift |
           grid.y << grid_y_shift;
  }
};

/// The positions and sizes of all tiles of one kind: pads, vertical strips or horizontal strips.
class MuonTable {
 public:
  explicit MuonTable(GeometryFile& file);

  MuonGrid grid(int region) const { return grids_[region]; }
  /// The address must lie on this table's grid.
  MuonGeometry::Tile tile(const MuonTileAddress& address) const;

 private:
  void read_grids(GeometryFile& file);
  void read_sizes(GeometryFile& file);
  void read_centres(GeometryFile& file);

  std::array<MuonGrid, all_muon_regions> grids_{};
  std::array<int, all_muon_regions + 1> first_size_{};
  /// From 2025 on, all tiles of a region share one size.
  bool has_size_by_region_ = false;
  std::vector<float> dx_;
  std::vector<float> dy_;
  std::vector<std::uint32_t> first_centre_;
  std::array<std::vector<float>, muon_stations> centres_;
};

/// In each region either all three grids are equal, or the strips cross in the pads.
struct MuonTables {
  MuonTable pads;
  MuonTable vertical;
  MuonTable horizontal;

  bool has_strips(int region) const { return vertical.grid(region) != horizontal.grid(region); }
};

MuonTables read_muon_tables(GeometryFile file);

/// Reads the version, 2 or 3, at the start of either muon file. Older files start straight away with `first_count`, and
/// give 0.
int read_muon_version(GeometryFile& file, std::uint32_t first_count);

}  // namespace winnow
