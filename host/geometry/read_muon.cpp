#include "host/geometry/read_muon.h"

#include <algorithm>

#include "device/event_model/banks/muon_bank.h"

namespace winnow {
namespace {

using TileIds = std::vector<std::uint32_t>;

/// The first bit of each field of a tile ID but the row, which starts at 0. The station lies above the region.
struct IdForm {
  int column;
  int quarter;
  int region;
  int grid_x;
  int grid_y;

  MuonTileAddress address(std::uint32_t id) const {
    const auto field = [id](int begin, int end) { return static_cast<int>(id % (1U << end) >> begin); };
    return {.region = field(region, grid_x),
            .quarter = field(quarter, region),
            .grid{field(grid_x, grid_y), static_cast<int>(id >> grid_y)},
            .column = field(column, quarter),
            .row = field(0, column)};
  }
};

constexpr IdForm old_form{4, 11, 13, muon_tile::grid_x_shift, muon_tile::grid_y_shift};
constexpr IdForm new_form{muon_tile::column_shift, muon_tile::quarter_shift, muon_tile::region_shift,
                          muon_tile::grid_x_shift, muon_tile::grid_y_shift};

/// Where pads are read directly, theirs is the grid of both kinds of strip.
bool is_read_out(const MuonTileAddress& tile, const MuonTables& tables) {
  return tile.region < all_muon_regions && tile.grid.holds(tile.column, tile.row) &&
         (tile.grid == tables.vertical.grid(tile.region) || tile.grid == tables.horizontal.grid(tile.region));
}

TileIds read_board_lists(GeometryFile& file, MuonGeometry& muon) {
  TileIds ids;
  file.expect_count<std::uint64_t>(MuonGeometry::simulated_boards, "boards");
  for (int board = 0; board < MuonGeometry::simulated_boards; ++board) {
    const TileIds list = file.read_words(file.read_length(sizeof(std::uint32_t)));
    ids.insert(ids.end(), list.begin(), list.end());
    if (ids.size() > MuonGeometry::max_channels) file.fail("more than", MuonGeometry::max_channels, "channels");
    std::fill(&muon.first_channel[board + 1], muon.first_channel.end(), static_cast<int>(ids.size()));
  }
  file.expect_end();
  return ids;
}

/// Boards and links that are not in use may hold anything. What makes no sense is taken as not connected.
TileIds read_links(GeometryFile& file, const MuonTables& tables, MuonGeometry& muon) {
  constexpr int boards = MuonGeometry::max_boards;
  constexpr int channels_per_board = MuonGeometry::max_channels / boards;
  file.skip_words(boards / 2);  // the station of each pair of boards
  const std::vector<std::uint32_t> link_counts = file.read_words(boards);
  file.skip_words(2 * boards * MuonGeometry::max_links);  // the region and the quarter of each link
  TileIds ids = file.read_words(MuonGeometry::max_channels);
  file.expect_end();

  for (int board = 0; board < boards; ++board) {
    muon.first_channel[board + 1] = (board + 1) * channels_per_board;
    const int links = link_counts[board] <= MuonGeometry::max_links ? static_cast<int>(link_counts[board]) : 0;
    int connected = 0;
    for (int address = 0; address < channels_per_board; ++address) {
      std::uint32_t& id = ids[muon.first_channel[board] + address];
      if (address >= links * MuonGeometry::channels_per_link || !is_read_out(new_form.address(id), tables)) id = 0;
      connected += id != 0 ? 1 : 0;
    }
    muon.link_count[board] = connected > 0 ? links : 0;
  }
  if (std::ranges::max(muon.link_count) == 0) file.fail("it names no tile of muon_tables.bin");
  return ids;
}

/// Fills in the muon channels, and numbers their sectors and strip crossings.
class Cabler {
 public:
  Cabler(const GeometryFile& file, const MuonTables& tables, MuonGeometry& muon)
      : file_(file), tables_(tables), muon_(muon) {
    int sectors = 0;
    for (int region = 0; region < all_muon_regions; ++region) {
      first_sector_[region] = sectors;
      if (tables.has_strips(region)) sectors += muon_quarters * sector_grid(region).tiles();
    }
    if (sectors > MuonGeometry::max_sectors) file.fail("its strips form", sectors, "sectors, which is too many");
  }

  void connect(int number, const MuonTileAddress& tile) {
    MuonGeometry::Channel& channel = muon_.channel[number];
    channel = {.region = static_cast<std::uint8_t>(tile.region), .connected = true};
    if (!tables_.has_strips(tile.region)) {
      muon_.tile[number] = tables_.pads.tile(tile);
      return;
    }

    const MuonGrid sectors = sector_grid(tile.region);
    const int rows = tables_.pads.grid(tile.region).y / sectors.y;
    channel.sector = first_sector_[tile.region] + tile.quarter * sectors.tiles() +
                     sectors.index(tile.column * sectors.x / tile.grid.x, tile.row * sectors.y / tile.grid.y);
    if (tile.grid == tables_.vertical.grid(tile.region)) {
      muon_.tile[number] = tables_.vertical.tile(tile);
      channel.own_bit = MuonGeometry::vertical_bit;
      channel.crossing_bits = (1 << rows) - 1;
      channel.first_crossing = crossings_;
      add_crossings(tile, rows);
    } else {
      muon_.tile[number] = tables_.horizontal.tile(tile);
      channel.own_bit = 1 << tile.row % rows;
      channel.crossing_bits = MuonGeometry::vertical_bit;
    }
  }

 private:
  /// A sector is as wide as a horizontal strip, and as high as a vertical one.
  MuonGrid sector_grid(int region) const {
    return {tables_.horizontal.grid(region).x, tables_.vertical.grid(region).y};
  }

  void add_crossings(const MuonTileAddress& strip, int rows) {
    if (crossings_ + rows > MuonGeometry::max_crossings)
      file_.fail("more than", MuonGeometry::max_crossings, "crossings");
    const MuonGrid pads = tables_.pads.grid(strip.region);
    for (int row = strip.row * rows; row < (strip.row + 1) * rows; ++row) {
      muon_.crossing[crossings_++] = tables_.pads.tile({strip.region, strip.quarter, pads, strip.column, row});
    }
  }

  const GeometryFile& file_;
  const MuonTables& tables_;
  MuonGeometry& muon_;
  std::array<int, all_muon_regions> first_sector_{};
  int crossings_ = 0;
};

}  // namespace

void read_muon(GeometryFile cabling, const MuonTables& tables, MuonGeometry& muon) {
  const int version = read_muon_version(cabling, muon_stations);
  const bool has_version = version != 0;
  muon.has_links = version == muon_bank::version_with_links;
  muon.first_channel[0] = 0;
  muon.link_count = {};
  constexpr int station_outlines = 5;  // lists that only a file without a version has, and that are not needed
  for (int list = 0; !has_version && list < station_outlines; ++list) {
    cabling.expect_count<std::uint64_t>(muon_stations, "stations");
    cabling.skip_words(muon_stations);
  }
  const TileIds ids = muon.has_links ? read_links(cabling, tables, muon) : read_board_lists(cabling, muon);

  // A file without a version may use either form of ID, but only one makes sense of it.
  const auto explains_all = [&](const IdForm& form) {
    return std::ranges::all_of(ids, [&](std::uint32_t id) { return id == 0 || is_read_out(form.address(id), tables); });
  };
  const bool is_new = explains_all(new_form);
  if (!is_new && (has_version || !explains_all(old_form))) cabling.fail("it names a tile that does not exist");

  Cabler cabler{cabling, tables, muon};
  for (int number = 0; number < std::ssize(ids); ++number) {
    muon.channel[number] = {};
    if (ids[number] != 0) cabler.connect(number, (is_new ? new_form : old_form).address(ids[number]));
  }
}

}  // namespace winnow
