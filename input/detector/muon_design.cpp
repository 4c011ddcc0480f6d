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

/// The tiles in a block, for each region of each station.
using Grids = std::array<MuonGrid, all_muon_regions>;

struct Segmentation {
  explicit Segmentation(Readout readout) {
    using Ring = std::array<std::array<MuonGrid, muon_regions>, 2>;  // for the first two stations and the last two
    constexpr Ring vertical_rings{{{{{48, 1}, {48, 2}, {48, 2}, {48, 2}}}, {{{12, 8}, {12, 2}, {12, 2}, {12, 2}}}}};
    constexpr Ring horizontal_rings{{{{{8, 8}, {4, 8}, {2, 8}, {2, 8}}}, {{{12, 8}, {4, 8}, {2, 8}, {2, 8}}}}};
    for (int region = 0; region < all_muon_regions; ++region) {
      vertical[region] = vertical_rings[region / muon_regions / 2][region % muon_regions];
      horizontal[region] = horizontal_rings[region / muon_regions / 2][region % muon_regions];
    }
    // The real detector has finer strips in M2R2, and reads the pads of M2R3, M2R4 and M5R4 directly.
    if (readout == Readout::run3) horizontal[1].y = 16;
    for (int region = 0; region < all_muon_regions; ++region) pads[region] = {vertical[region].x, horizontal[region].y};
    if (readout != Readout::run3) return;
    for (const int region : {2, 3, 15}) vertical[region] = horizontal[region] = pads[region];
  }

  Grids pads{};
  Grids vertical{};
  Grids horizontal{};
};

/// The tiles in a quarter of a region, in the order of muon_tables.bin.
std::vector<MuonTileAddress> tile_addresses(const Grids& grids, int region, int quarter) {
  const MuonGrid grid = grids[region];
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

/// A tile's centre and size. Seen from the collisions, the tiles of a station neither overlap nor leave a gap.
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

void put_table(DumpWriter& dump, const Grids& grids, bool has_equal_lists) {
  std::vector<int> columns;
  std::vector<int> rows;
  std::vector<double> half_widths;
  std::vector<double> half_heights;
  std::vector<std::size_t> first_centres;
  std::array<std::vector<double>, muon_stations> coordinates;
  for (int region = 0; region < all_muon_regions; ++region) {
    const MuonGrid grid = grids[region];
    std::vector<double>& centres = coordinates[region / muon_regions];
    columns.push_back(grid.x);
    rows.push_back(grid.y);
    first_centres.push_back(centres.size() / 3);
    for (int quarter = 0; quarter < muon_quarters; ++quarter) {
      for (const MuonTileAddress& tile : tile_addresses(grids, region, quarter)) {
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
    if (has_equal_lists) centres.resize(coordinates[0].size());
    dump.put<std::uint64_t>(centres.size() / 3);
    dump.put_all<float>(centres);
  }
}

/// The tiles that are read out in a quarter of a region.
std::vector<int> channel_ids(const Segmentation& grids, int region, int quarter) {
  std::vector<int> ids;
  for (const MuonTileAddress& tile : tile_addresses(grids.vertical, region, quarter)) ids.push_back(tile.id());
  if (grids.horizontal[region] == grids.vertical[region]) return ids;  // both grids are that of the pads
  for (const MuonTileAddress& tile : tile_addresses(grids.horizontal, region, quarter)) ids.push_back(tile.id());
  return ids;
}

void put_board_lists(DumpWriter& dump, const Segmentation& grids) {
  dump.put<std::uint64_t>(MuonGeometry::simulated_boards);
  for (int station = 0; station < muon_stations; ++station) {
    const int quarters = stations[station].quarters_per_board;
    for (int quarter = 0; quarter < muon_quarters; ++quarter) {
      if (quarter % quarters == 0) dump.put<std::uint64_t>(quarters * stations[station].addresses_per_quarter);
      std::vector<int> ids;
      for (int region = station * muon_regions; region < (station + 1) * muon_regions; ++region) {
        std::ranges::copy(channel_ids(grids, region, quarter), std::back_inserter(ids));
      }
      ids.resize(stations[station].addresses_per_quarter);
      dump.put_all<std::uint32_t>(ids);
    }
  }
}

/// A link stays within a quarter of a region, and a pair of boards within a station. Otherwise they are filled in
/// order.
void put_links(DumpWriter& dump, const Segmentation& grids) {
  constexpr int links_per_pair = 2 * MuonGeometry::max_links;
  constexpr int all_links = MuonGeometry::max_boards * MuonGeometry::max_links;
  std::vector<int> station_of_pair(MuonGeometry::max_boards / 2);
  std::vector<int> link_counts(MuonGeometry::max_boards);
  std::vector<int> rings(all_links);
  std::vector<int> quarters(all_links);
  std::vector<int> tiles(MuonGeometry::max_channels);
  for (int region = 0, link = 0; region < all_muon_regions; ++region) {
    if (region % muon_regions == 0) link = (link + links_per_pair - 1) / links_per_pair * links_per_pair;
    for (int quarter = 0; quarter < muon_quarters; ++quarter) {
      const std::vector<int> ids = channel_ids(grids, region, quarter);
      std::ranges::copy(ids, &tiles[link * MuonGeometry::channels_per_link]);
      for (std::size_t first = 0; first < ids.size(); first += MuonGeometry::channels_per_link, ++link) {
        station_of_pair[link / links_per_pair] = region / muon_regions;
        ++link_counts[link / MuonGeometry::max_links];
        rings[link] = region % muon_regions;
        quarters[link] = quarter;
      }
    }
  }
  for (const std::vector<int>* array : {&station_of_pair, &link_counts, &rings, &quarters, &tiles})
    dump.put_all<std::uint32_t>(*array);
}

}  // namespace

void add_muon_stations(GeometryFiles& files, Readout readout) {
  const Segmentation grids(readout);
  const bool has_links = readout == Readout::run3;
  const std::uint32_t version = has_links ? 3 : 2;
  DumpWriter tables;
  tables.put(version);
  put_table(tables, grids.pads, /*has_equal_lists=*/!has_links);
  for (const Grids* strips : {&grids.vertical, &grids.horizontal})
    put_table(tables, *strips, /*has_equal_lists=*/false);
  files.set("muon_tables.bin", tables.bytes());

  DumpWriter boards;
  boards.put(version);
  (has_links ? put_links : put_board_lists)(boards, grids);
  files.set("muon_geometry.bin", boards.bytes());
}

}  // namespace winnow
