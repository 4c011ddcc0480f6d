#include "host/geometry/muon_tables.h"

namespace winnow {
namespace {

// The finest grid that a tile ID can express.
constexpr MuonGrid finest_grid{63, 16};
constexpr std::size_t coordinates = 3;

/// Half a row of a grid's own width shares one size, so sizes lie on a grid of their own.
MuonGrid size_grid(MuonGrid grid) { return {2, grid.y}; }

std::vector<std::uint32_t> read_by_region(GeometryFile& file) {
  file.expect_count<std::uint64_t>(all_muon_regions, "regions");
  return file.read_words(all_muon_regions);
}

bool strips_cross_in_pads(MuonGrid pads, MuonGrid vertical, MuonGrid horizontal) {
  return pads == MuonGrid{vertical.x, horizontal.y} && vertical.x % horizontal.x == 0 &&
         horizontal.y % vertical.y == 0 && horizontal.y / vertical.y <= MuonGeometry::max_rows;
}

}  // namespace

MuonTable::MuonTable(GeometryFile& file) {
  read_grids(file);
  read_sizes(file);
  read_centres(file);
}

void MuonTable::read_grids(GeometryFile& file) {
  const std::vector<std::uint32_t> x = read_by_region(file);
  const std::vector<std::uint32_t> y = read_by_region(file);
  for (int region = 0; region < all_muon_regions; ++region) {
    const MuonGrid grid{static_cast<int>(x[region]), static_cast<int>(y[region])};
    if (grid.x < 1 || grid.x > finest_grid.x || grid.y < 1 || grid.y > finest_grid.y) {
      file.fail("the grid of region", region, "is out of range");
    }
    grids_[region] = grid;
    first_size_[region + 1] = first_size_[region] + muon_quarters * size_grid(grid).tiles();
  }
}

void MuonTable::read_sizes(GeometryFile& file) {
  // Only the count tells the two forms apart.
  has_size_by_region_ = file.peek<std::uint64_t>() == all_muon_regions;
  const int count = has_size_by_region_ ? all_muon_regions : first_size_.back();
  for (std::vector<float>* sizes : {&dx_, &dy_}) {
    file.expect_count<std::uint64_t>(count, "tile sizes");
    *sizes = file.read_floats(count, "a tile's size");
    for (std::size_t i = 0; i < sizes->size(); ++i) {
      if ((*sizes)[i] <= 0) file.fail("tile size", i, "is not positive");
    }
  }
}

void MuonTable::read_centres(GeometryFile& file) {
  first_centre_ = read_by_region(file);
  file.expect_count<std::uint64_t>(muon_stations, "stations");
  for (std::vector<float>& centres : centres_) {
    centres = file.read_floats(coordinates * file.read_length(coordinates * sizeof(float)), "a tile's position");
  }
  for (int region = 0; region < all_muon_regions; ++region) {
    const std::size_t end = first_centre_[region] + std::size_t{muon_quarters} * grids_[region].tiles();
    if (coordinates * end > centres_[region / muon_regions].size()) file.fail("region", region, "lacks positions");
  }
}

MuonGeometry::Tile MuonTable::tile(const MuonTileAddress& address) const {
  const auto [region, quarter, grid, column, row] = address;
  const MuonGrid sizes = size_grid(grid);
  const int place = quarter * sizes.tiles() + sizes.index(sizes.x * column / grid.x, row);
  const int size = has_size_by_region_ ? region : first_size_[region] + place;
  const std::size_t point = first_centre_[region] + quarter * grid.tiles() + grid.index(column, row);
  const float* const centre = &centres_[region / muon_regions][coordinates * point];
  return {address.id(), centre[0], dx_[size], centre[1], dy_[size], centre[2]};
}

MuonTables read_muon_tables(GeometryFile file) {
  read_muon_version(file, all_muon_regions);
  MuonTables tables{MuonTable{file}, MuonTable{file}, MuonTable{file}};
  file.expect_end();
  for (int region = 0; region < all_muon_regions; ++region) {
    if (!strips_cross_in_pads(tables.pads.grid(region), tables.vertical.grid(region), tables.horizontal.grid(region))) {
      file.fail("the strips of region", region, "do not match its pads");
    }
  }
  return tables;
}

int read_muon_version(GeometryFile& file, std::uint32_t first_count) {
  if (file.peek<std::uint32_t>() == first_count) return 0;
  const auto version = file.read<std::uint32_t>();
  if (version != 2 && version != 3) file.fail("of another kind, or version", version, "is unknown");
  return static_cast<int>(version);
}

}  // namespace winnow
