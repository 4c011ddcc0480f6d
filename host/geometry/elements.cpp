#include "host/geometry/elements.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/conditions/tracker_modules.h"
#include "host/geometry/read_ut.h"

namespace winnow {
namespace {

constexpr int ut_layers_per_station = 2;
constexpr int scifi_layers_per_station = 4;

/// The elements that a tile belongs to, by their kinds. A kind of another detector has `none`.
using Address = std::array<int, element_kind_names.size()>;

Address address_in(std::initializer_list<Element> elements) {
  Address address{};
  address.fill(none);
  for (const auto [kind, number] : elements) address[static_cast<int>(kind)] = number;
  return address;
}

std::vector<Address> velo_sensors() {
  std::vector<Address> sensors;
  for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
    const int module = sensor / VeloGeometry::sensors_per_module;
    sensors.push_back(address_in({{ElementKind::velo_half, module % 2}, {ElementKind::velo_module, module}}));
  }
  return sensors;
}

std::vector<Address> ut_sectors() {
  std::vector<Address> sectors;
  for (int layer = 0; layer < ut_layers; ++layer) {
    const int per_side = ut_staves_in(layer) / 2;
    for (int column = -per_side; column < per_side; ++column) {
      const std::size_t count = sectors_of_ut_stave(column < 0 ? -1 - column : column).size();
      for (std::size_t sector = 0; sector < count; ++sector) {
        sectors.push_back(address_in({{ElementKind::ut_half, column < 0 ? 0 : 1},
                                      {ElementKind::ut_station, layer / ut_layers_per_station},
                                      {ElementKind::ut_layer, layer},
                                      {ElementKind::ut_stave, first_ut_stave(layer) + per_side + column},
                                      {ElementKind::ut_sector, static_cast<int>(sectors.size())}}));
      }
    }
  }
  return sectors;
}

std::vector<Address> scifi_mats() {
  std::vector<Address> mats(ScifiGeometry::mats, address_in({}));
  for (int mat = 0; mat < ScifiGeometry::mats; ++mat) {
    const int module = mat / scifi_mats_per_module;
    const int layer = module / scifi_modules_per_layer;
    if (!is_scifi_module(module)) continue;
    mats[mat] = address_in({{ElementKind::scifi_half, module / scifi_modules_per_quarter % 2},
                            {ElementKind::scifi_station, layer / scifi_layers_per_station},
                            {ElementKind::scifi_layer, layer},
                            {ElementKind::scifi_module, module}});
  }
  return mats;
}

const std::vector<Address>& tiles_for(ElementKind kind) {
  static const std::vector<Address> sensors = velo_sensors();
  static const std::vector<Address> sectors = ut_sectors();
  static const std::vector<Address> mats = scifi_mats();
  if (detector_of(kind) == Detector::velo) return sensors;
  return detector_of(kind) == Detector::ut ? sectors : mats;
}

}  // namespace

std::vector<Element> elements_of(ElementKind kind) {
  std::vector<Element> elements;
  for (const Address& tile : tiles_for(kind)) {
    if (const int number = tile[static_cast<int>(kind)]; number != none) elements.push_back({kind, number});
  }
  std::ranges::sort(elements);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  return elements;
}

std::vector<int> tiles_of(Element element) {
  const std::vector<Address>& all = tiles_for(element.kind);
  std::vector<int> tiles;
  for (int tile = 0; tile < std::ssize(all) && element.number != none; ++tile) {
    if (all[tile][static_cast<int>(element.kind)] == element.number) tiles.push_back(tile);
  }
  return tiles;
}

bool contains(Element whole, Element part) {
  return detector_of(whole.kind) == detector_of(part.kind) && std::ranges::includes(tiles_of(whole), tiles_of(part));
}

Detector detector_of(ElementKind kind) {
  if (kind < ElementKind::ut_half) return Detector::velo;
  return kind < ElementKind::scifi_half ? Detector::ut : Detector::scifi;
}

std::string name_of(Element element) {
  return fmt::format("{} {}", element_kind_names.at(static_cast<int>(element.kind)), element.number);
}

}  // namespace winnow
