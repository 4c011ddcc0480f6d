#include "input/simulation/response/muon_pads.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace winnow {
namespace {

/// A position within a quarter of a station, in units of half the size of its beam hole.
struct Place {
  double x;
  double y;
};

double inner_edge(int region) { return 1 << region % muon_regions; }

Place centre_of(const MuonTileAddress& tile) {
  const double edge = inner_edge(tile.region);
  return {edge * (tile.column + 0.5) / tile.grid.x, edge * (tile.row + 0.5) / tile.grid.y};
}

int quarter_of(const Vector3d& point) {
  if (point.x >= 0) return point.y >= 0 ? 0 : 1;
  return point.y < 0 ? 2 : 3;
}

template <class Visit>
void for_each_tile(int region, MuonGrid grid, Visit visit) {
  for (int quarter = 0; quarter < muon_quarters; ++quarter) {
    for (int row = 0; row < 2 * grid.y; ++row) {
      for (int column = 0; column < 2 * grid.x; ++column) {
        if (grid.holds(column, row)) visit(MuonTileAddress{region, quarter, grid, column, row});
      }
    }
  }
}

}  // namespace

MuonPads::MuonPads(const MuonTables& tables, const MuonGeometry& geometry) {
  std::unordered_map<int, int> channel_of_tile;
  for (int channel = 0; channel < geometry.first_channel.back(); ++channel) {
    if (geometry.channel[channel].connected) channel_of_tile[geometry.tile[channel].id] = channel;
  }
  const auto channel_over = [&](const MuonTileAddress& pad, const MuonTable& table) {
    const MuonGrid grid = table.grid(pad.region);
    const MuonTileAddress strip{pad.region, pad.quarter, grid, pad.column * grid.x / pad.grid.x,
                                pad.row * grid.y / pad.grid.y};
    const auto found = channel_of_tile.find(table.tile(strip).id);
    return found == channel_of_tile.end() ? none : found->second;
  };

  for (int region = 0; region < all_muon_regions; ++region) {
    grids_[region] = tables.pads.grid(region);
    for_each_tile(region, grids_[region], [&](const MuonTileAddress& address) {
      const int second = tables.has_strips(region) ? channel_over(address, tables.horizontal) : none;
      pads_[region].push_back({tables.pads.tile(address), {channel_over(address, tables.vertical), second}});
    });
  }
  for (int station = 0; station < muon_stations; ++station) measure(station);
}

void MuonPads::measure(int station) {
  double pads = 0;
  Vector3d sum{};
  Place nominal_sum{};
  for (int region = station * muon_regions; region < (station + 1) * muon_regions; ++region) {
    for_each_tile(region, grids_[region], [&](const MuonTileAddress& address) {
      const MuonGeometry::Tile& tile = pad(address).tile;
      ++pads;
      sum = sum + Vector3d{std::abs(tile.x), std::abs(tile.y), tile.z};
      nominal_sum.x += centre_of(address).x;
      nominal_sum.y += centre_of(address).y;
    });
  }
  stations_[station] = {.z = sum.z / pads, .hole_x = sum.x / nominal_sum.x, .hole_y = sum.y / nominal_sum.y};
}

const MuonPads::Pad& MuonPads::pad(const MuonTileAddress& address) const {
  const auto& [region, quarter, grid, column, row] = address;
  return pads_[region][quarter * grid.tiles() + grid.index(column, row)];
}

const MuonPads::Pad* MuonPads::find(int station, const LeavingParticle& particle) const {
  const auto& [z, hole_x, hole_y] = stations_[station];
  const auto address_of = [&](const Vector3d& point, Place place) -> std::optional<MuonTileAddress> {
    const double distance = std::max(place.x, place.y);
    if (!(distance >= 1 && place.x < 1 << muon_regions && place.y < 1 << muon_regions)) return std::nullopt;
    const int region = station * muon_regions + std::ilogb(distance);
    const MuonGrid grid = grids_[region];
    const auto step = [&](double along, int steps) {
      return static_cast<int>(std::max(along, 0.) / inner_edge(region) * steps);
    };
    return MuonTileAddress{region, quarter_of(point), grid, step(place.x, grid.x), step(place.y, grid.y)};
  };

  // Chambers overlap and stand at several z, so the regular grid gives only a first guess. Each further guess starts
  // from where the last one's pad really is.
  constexpr int max_corrections = 2;
  const Vector3d nominal = particle.point_at(z);
  auto address = address_of(nominal, {std::abs(nominal.x) / hole_x, std::abs(nominal.y) / hole_y});
  for (int correction = 0; address && correction < max_corrections; ++correction) {
    const MuonGeometry::Tile& tile = pad(*address).tile;
    const Vector3d point = particle.point_at(tile.z);
    if (std::abs(point.x - tile.x) <= tile.dx && std::abs(point.y - tile.y) <= tile.dy) break;
    const Place centre = centre_of(*address);
    address = address_of(point, {centre.x + (std::abs(point.x) - std::abs(tile.x)) / hole_x,
                                 centre.y + (std::abs(point.y) - std::abs(tile.y)) / hole_y});
  }
  return address ? &pad(*address) : nullptr;
}

}  // namespace winnow
