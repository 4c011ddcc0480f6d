#include <algorithm>
#include <array>

#include "host/geometry/muon_tables.h"
#include "input/detector/designs.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

/// A quarter of a region is three blocks around the next region in. The innermost blocks are as large as a quarter
/// of the beam hole, and each region doubles them.
struct Station {
  double z;
  double block_width;
  double block_height;
  int quarters_per_board;
  int addresses_per_quarter;
};

constexpr std::array<Station, muon_stations> stations{{{15263, 307, 250, 1, 1536},  //
                                                       {16463, 331, 270, 2, 1536},
                                                       {17663, 355, 290, 2, 960},
                                                       {18863, 379, 310, 2, 960}}};

/// The chambers in a block. Neighbours overlap, so rows and columns alternate in z.
constexpr std::array<MuonGrid, muon_regions> chambers{{{1, 1}, {1, 2}, {1, 4}, {2, 8}}};
constexpr double row_z_offset = 100;
constexpr double column_z_offset = 42;

// The tiles in a block, for each region of the first two stations and of the last two.
using Grids = std::array<std::array<MuonGrid, muon_regions>, 2>;
constexpr Grids pads{{{{{48, 8}, {48, 8}, {48, 8}, {48, 8}}}, {{{12, 8}, {12, 8}, {12, 8}, {12, 8}}}}};
constexpr Grids vertical_strips{{{{{48, 1}, {48, 2}, {48, 2}, {48, 2}}}, {{{12, 8}, {12, 2}, {12, 2}, {12, 2}}}}};
constexpr Grids horizontal_strips{{{{{8, 8}, {4, 8}, {2, 8}, {2, 8}}}, {{{12, 8}, {4, 8}, {2, 8}, {2, 8}}}}};

constexpr std::uint32_t version = 2;

MuonGrid grid_of(const Grids& grids, int region) { return grids[region / muon_regions / 2][region % muon_regions]; }

/// In the order of the tables.
std::vector<MuonTileAddress> tiles_of(const Grids& grids, int region, int quarter) {
  const MuonGrid grid = grid_of(grids, region);
  std::vector<MuonTileAddress> tiles;
  tiles.reserve(grid.tiles());
  for (int row = 0; row < 2 * grid.y; ++row) {
    for (int column = row < grid.y ? grid.x : 0; column < 2 * grid.x; ++column) {
      tiles.push_back({region, quarter, grid, column, row});
    }
  }
  return tiles;
}

struct Place {
  double x;
  double y;
  double z;
  double half_width;
  double half_height;
};

/// A tile lies at the mean z of the chambers that it spans.
double z_offset(int tile, int tiles_per_block, int chambers_per_block, double offset) {
  if (chambers_per_block > tiles_per_block) return 0;
  return tile * chambers_per_block / tiles_per_block % 2 == 0 ? offset : -offset;
}

/// Seen from the collisions, the tiles of a station neither overlap nor leave a gap.
Place place(const MuonTileAddress& tile) {
  const Station& station = stations[tile.region / muon_regions];
  const int ring = tile.region % muon_regions;
  const double z = station.z + z_offset(tile.row, tile.grid.y, chambers[ring].y, row_z_offset) -
                   z_offset(tile.column, tile.grid.x, chambers[ring].x, column_z_offset);
  const double scale = (1 << ring) * z / station.z;
  const double width = scale * station.block_width / tile.grid.x;
  const double height = scale * station.block_height / tile.grid.y;
  // Quarters go clockwise from x > 0, y > 0.
  const double x = (tile.quarter < 2 ? 1 : -1) * (tile.column + 0.5) * width;
  const double y = (tile.quarter == 0 || tile.quarter == 3 ? 1 : -1) * (tile.row + 0.5) * height;
  return {x, y, z + upright_slope * y, width / 2, height / 2};
}

void put_table(DumpWriter& dump, const Grids& grids) {
  std::vector<int> columns;
  std::vector<int> rows;
  std::vector<double> half_widths;
  std::vector<double> half_heights;
  std::vector<std::size_t> first_centres;
  std::array<std::vector<double>, muon_stations> coordinates;
  for (int region = 0; region < all_muon_regions; ++region) {
    const MuonGrid grid = grid_of(grids, region);
    std::vector<double>& centres = coordinates[region / muon_regions];
    columns.push_back(grid.x);
    rows.push_back(grid.y);
    first_centres.push_back(centres.size() / 3);
    for (int quarter = 0; quarter < muon_quarters; ++quarter) {
      for (const MuonTileAddress& tile : tiles_of(grids, region, quarter)) {
        const Place where = place(tile);
        centres.insert(centres.end(), {where.x, where.y, where.z});
        if (tile.column % (grid.x / 2) != 0) continue;  // half a row of a block shares one size
        half_widths.push_back(where.half_width);
        half_heights.push_back(where.half_height);
      }
    }
  }

  dump.put_list<std::uint32_t>(columns);
  dump.put_list<std::uint32_t>(rows);
  dump.put_list<float>(half_widths);
  dump.put_list<float>(half_heights);
  dump.put_list<std::uint32_t>(first_centres);
  dump.put<std::uint64_t>(muon_stations);
  for (std::vector<double>& centres : coordinates) {
    if (&grids == &pads) centres.resize(coordinates[0].size());  // the format has equal lists of pads
    dump.put<std::uint64_t>(centres.size() / 3);
    dump.put_all<float>(centres);
  }
}

/// The tile at each address of a quarter, and then zeros.
std::vector<int> cabling(int station, int quarter) {
  std::vector<int> ids;
  for (int region = station * muon_regions; region < (station + 1) * muon_regions; ++region) {
    for (const MuonTileAddress& tile : tiles_of(vertical_strips, region, quarter)) ids.push_back(tile.id());
    if (grid_of(horizontal_strips, region) == grid_of(vertical_strips, region)) continue;  // both are the pads
    for (const MuonTileAddress& tile : tiles_of(horizontal_strips, region, quarter)) ids.push_back(tile.id());
  }
  ids.resize(stations[station].addresses_per_quarter);
  return ids;
}

}  // namespace

void add_muon_stations(GeometryFiles& files) {
  DumpWriter tables;
  tables.put(version);
  for (const Grids* grids : {&pads, &vertical_strips, &horizontal_strips}) put_table(tables, *grids);
  files.set("muon_tables.bin", tables.bytes());

  DumpWriter boards;
  boards.put(version);
  boards.put<std::uint64_t>(MuonGeometry::boards);
  for (int station = 0; station < muon_stations; ++station) {
    const int quarters = stations[station].quarters_per_board;
    for (int quarter = 0; quarter < muon_quarters; ++quarter) {
      if (quarter % quarters == 0) boards.put<std::uint64_t>(quarters * stations[station].addresses_per_quarter);
      boards.put_all<std::uint32_t>(cabling(station, quarter));
    }
  }
  files.set("muon_geometry.bin", boards.bytes());
}

}  // namespace winnow
