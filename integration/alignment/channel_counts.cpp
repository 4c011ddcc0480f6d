#include "integration/alignment/channel_counts.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "device/conditions/tracker_modules.h"
#include "host/system/median.h"

namespace winnow {
namespace {

/// Of all the trackers' channels, chance leaves one without a hit at this expectation about once in a thousand times.
constexpr double min_expected_hits = 20;
constexpr int neighbours_on_each_side = 8;

std::int64_t sum_of(std::span<const std::uint16_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

/// The median of the channels on each side of a run of channels. A side beyond the block's end has the other's.
std::pair<double, double> neighbours_of(std::span<const std::uint16_t> counts, int begin, int end) {
  const auto median = [&](int first, int last) {
    const std::vector<double> side(counts.begin() + std::max(first, 0),
                                   counts.begin() + std::min<std::ptrdiff_t>(last, std::ssize(counts)));
    return side.empty() ? -1. : median_of(side);
  };
  const double below = median(begin - neighbours_on_each_side, begin);
  const double above = median(end, end + neighbours_on_each_side);
  return {below < 0 ? above : below, above < 0 ? below : above};
}

}  // namespace

ModuleMap::ModuleMap(const Conditions& conditions) {
  for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
    blocks_[lhcb_id::velo_tag | sensor << lhcb_id::velo_sensor_shift] = {
        {ElementKind::velo_module, sensor / VeloGeometry::sensors_per_module},
        VeloGeometry::columns * VeloGeometry::rows};
  }
  const UtGeometry& ut = conditions.ut;
  for (std::size_t slot = 0; slot < ut.sector.size(); ++slot) {
    const UtGeometry::Sector& sector = ut.sector[slot];
    const int layer = ut.layer_of_slot[slot];
    const int stave = ut_stave_at(layer, sector.x0 + sector.x0_per_strip * UtGeometry::strips_per_sector / 2);
    if (sector.id == 0) continue;
    const int outermost = first_ut_stave(layer) + (sector.x0 < 0 ? 0 : ut_staves_in(layer) - 1);
    blocks_[sector.id] = {{ElementKind::ut_stave, stave == none ? outermost : stave}, UtGeometry::strips_per_sector};
  }
  constexpr int cells = 1 << scifi_channel::sipm_shift;
  for (const Element module : elements_of(ElementKind::scifi_module)) {
    const int first = lhcb_id::scifi_tag | (scifi_channel::first + (module.number << scifi_channel::module_shift));
    for (int cell = 0; cell < 1 << scifi_channel::module_shift; cell += cells) blocks_[first + cell] = {module, cells};
  }
}

int ModuleMap::channel_of(int id) {
  constexpr int fraction_bits = 3 << 26;
  return (id & ~lhcb_id::channel_mask) == lhcb_id::velo_tag ? id & ~fraction_bits : id;
}

ChannelCounts::ChannelCounts(const ModuleMap& map) : map_(map) {
  for (const auto& [first_id, block] : map.blocks()) counts_[first_id].resize(block.channels);
}

void ChannelCounts::add(int id) {
  auto& [first_id, counts] = *std::prev(counts_.upper_bound(ModuleMap::channel_of(id)));
  const std::size_t channel = ModuleMap::channel_of(id) - first_id;
  if (channel < counts.size() && counts[channel] < std::numeric_limits<std::uint16_t>::max()) ++counts[channel];
}

/// The hits that all but the quietest of a tracker's live blocks have.
double ChannelCounts::quiet_block_hits(Detector tracker) const {
  constexpr int one_in = 50;
  std::vector<std::int64_t> totals;
  for (const auto& [first_id, block] : map_.blocks()) {
    if (detector_of(block.module.kind) == tracker) totals.push_back(sum_of(counts_.at(first_id)));
  }
  std::erase(totals, 0);
  std::ranges::sort(totals);
  return totals.empty() ? 0 : static_cast<double>(totals[totals.size() / one_in]);
}

std::vector<OddChannels> ChannelCounts::dead() const {
  std::map<Detector, double> quiet;
  for (const Detector tracker : {Detector::velo, Detector::ut, Detector::scifi})
    quiet[tracker] = quiet_block_hits(tracker);
  std::vector<OddChannels> found;
  for (const auto& [first_id, block] : map_.blocks()) {
    const Counts& counts = counts_.at(first_id);
    const Detector tracker = detector_of(block.module.kind);
    if (sum_of(counts) == 0) {
      if (quiet[tracker] >= min_expected_hits) found.push_back({block.module, first_id, block.channels, 0});
      continue;
    }
    // A pixel has too few hits to be judged alone.
    for (int begin = 0; begin < block.channels && tracker != Detector::velo; ++begin) {
      int end = begin;
      while (end < block.channels && counts[end] == 0) ++end;
      if (end == begin) continue;
      const auto [below, above] = neighbours_of(counts, begin, end);
      if (std::min(below, above) >= min_expected_hits)
        found.push_back({block.module, first_id + begin, end - begin, 0});
      begin = end;
    }
  }
  return found;
}

std::vector<OddChannels> ChannelCounts::hot() const {
  constexpr double min_factor = 5;
  std::vector<OddChannels> found;
  for (const auto& [first_id, block] : map_.blocks()) {
    const Counts& counts = counts_.at(first_id);
    for (int channel = 0; channel < block.channels; ++channel) {
      if (counts[channel] < min_expected_hits) continue;
      const auto [below, above] = neighbours_of(counts, channel, channel + 1);
      if (counts[channel] > min_factor * std::max(below, above) + min_expected_hits)
        found.push_back({block.module, first_id + channel, 1, counts[channel]});
    }
  }
  return found;
}

}  // namespace winnow
