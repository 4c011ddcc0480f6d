#include "input/simulation/imperfections/readout_faults.h"

#include <memory>

#include "device/conditions/conditions.h"
#include "device/conditions/tracker_modules.h"
#include "device/event_model/banks/ut_bank.h"
#include "device/event_model/banks/velo_bank.h"
#include "host/geometry/read_geometry.h"
#include "input/simulation/encoders/scifi_encoder.h"

namespace winnow {
namespace {

/// The fewest channels that can die, and the parts that they belong to.
struct ChannelGroup {
  int number;
  int link;
  int board;
  int module;
  int layer;
};

struct Cabling {
  int group_size = 1;
  std::vector<ChannelGroup> groups;  // by rising number
};

struct DeadKind {
  std::string_view name;
  Detector detector;
  int ChannelGroup::*part;
};

constexpr auto dead_kinds = std::to_array<DeadKind>({
    {"velo_module", Detector::velo, &ChannelGroup::module},
    {"velo_sensor", Detector::velo, &ChannelGroup::board},
    {"velo_link", Detector::velo, &ChannelGroup::link},
    {"ut_layer", Detector::ut, &ChannelGroup::layer},
    {"ut_stave", Detector::ut, &ChannelGroup::module},
    {"ut_board", Detector::ut, &ChannelGroup::board},
    {"ut_link", Detector::ut, &ChannelGroup::link},
    {"scifi_layer", Detector::scifi, &ChannelGroup::layer},
    {"scifi_module", Detector::scifi, &ChannelGroup::module},
    {"scifi_board", Detector::scifi, &ChannelGroup::board},
    {"scifi_link", Detector::scifi, &ChannelGroup::link},
    {"muon_station", Detector::muon, &ChannelGroup::layer},
    {"muon_board", Detector::muon, &ChannelGroup::board},
    {"muon_link", Detector::muon, &ChannelGroup::link},
});

constexpr std::array<std::string_view, 4> hot_kinds{"velo_pixel", "ut_strip", "scifi_cell", "muon_channel"};
constexpr std::array hot_detectors{Detector::velo, Detector::ut, Detector::scifi, Detector::muon};

Cabling velo_cabling() {
  constexpr int chips = 3;
  constexpr int places_for_chips = 4;  // in a pixel's number
  Cabling cabling{VeloGeometry::columns / chips * VeloGeometry::rows};
  for (int link = 0; link < chips * VeloGeometry::sensors; ++link) {
    const int sensor = link / chips;
    cabling.groups.push_back(
        {sensor * places_for_chips + link % chips, link, sensor, sensor / VeloGeometry::sensors_per_module});
  }
  return cabling;
}

Cabling ut_cabling(const UtGeometry& ut) {
  Cabling cabling{UtGeometry::strips_per_sector};
  for (int slot = 0; slot < std::ssize(ut.sector); ++slot) {
    const UtGeometry::Sector& sector = ut.sector[slot];
    if (sector.id == 0) continue;
    const int layer = ut.layer_of_slot[slot];
    const int stave = ut_stave_at(layer, sector.x0 + sector.x0_per_strip * UtGeometry::strips_per_sector / 2);
    cabling.groups.push_back({slot, slot, slot / UtGeometry::sectors_per_board, stave, layer});
  }
  return cabling;
}

Cabling scifi_cabling(const ScifiGeometry& scifi) {
  Cabling cabling{1 << scifi_channel::sipm_shift};
  const std::vector<ScifiLink> links = links_by_sipm(scifi);
  for (int sipm = 0; sipm < std::ssize(links); ++sipm) {
    if (links[sipm].board == none) continue;
    const int channel = scifi_channel::first + sipm * cabling.group_size;
    const int module = scifi_module_of(channel);
    cabling.groups.push_back(
        {channel / cabling.group_size, sipm, links[sipm].board, module, module / scifi_modules_per_layer});
  }
  return cabling;
}

Cabling muon_cabling(const MuonGeometry& muon) {
  constexpr int link_numbers_per_board = 100;
  Cabling cabling;
  for (int board = 0; board < MuonGeometry::max_boards; ++board) {
    for (int channel = muon.first_channel[board]; channel < muon.first_channel[board + 1]; ++channel) {
      if (!muon.channel[channel].connected) continue;
      const int link = (channel - muon.first_channel[board]) / MuonGeometry::channels_per_link;
      cabling.groups.push_back({.number = channel,
                                .link = link_numbers_per_board * board + link,
                                .board = board,
                                .layer = muon.channel[channel].region / muon_regions});
    }
  }
  return cabling;
}

std::map<Detector, Cabling> cablings_of(const GeometryFiles& files) {
  const auto conditions = std::make_unique<Conditions>();
  const bool has_muon = files.has("muon_geometry.bin");
  read_geometry(files, trackers().set(static_cast<int>(Detector::muon), has_muon), *conditions);
  return {{Detector::velo, velo_cabling()},
          {Detector::ut, ut_cabling(conditions->ut)},
          {Detector::scifi, scifi_cabling(conditions->scifi)},
          {Detector::muon, has_muon ? muon_cabling(conditions->muon) : Cabling{}}};
}

std::vector<int> numbers_in(const Cabling& cabling, int ChannelGroup::*part) {
  std::set<int> numbers;
  for (const ChannelGroup& group : cabling.groups) numbers.insert(group.*part);
  numbers.erase(none);
  return {numbers.begin(), numbers.end()};
}

void kill_parts(const Cabling& cabling, int ChannelGroup::*part, const std::set<int>& dead, ChannelFaults& faults) {
  faults.group_size = cabling.group_size;
  faults.dead_groups.resize(cabling.groups.back().number + 1);
  for (const ChannelGroup& group : cabling.groups) {
    if (dead.contains(group.*part)) faults.dead_groups[group.number] = true;
    faults.silent_boards.insert(group.board);
  }
  for (const ChannelGroup& group : cabling.groups) {
    if (!faults.dead_groups[group.number]) faults.silent_boards.erase(group.board);
  }
}

void heat_channels(const Specification& given, const Cabling& cabling, Random random, ChannelFaults& faults) {
  constexpr std::array<std::string_view, 1> names{"rate"};
  const Amount rate = given.amounts(2, names, std::array{1.})[0].value_or(Amount{1});
  if (rate.is_random || rate.size <= 0) given.fail("the rate is a share of the events, above 0 and at most 1");
  for (const int channel : given.parts({numbers_in(cabling, &ChannelGroup::number), cabling.group_size}, random))
    faults.hot[channel] = rate.size;
  if (faults.hot.size() > Specification::max_parts)
    given.fail("a detector may have " + std::to_string(Specification::max_parts) + " hot channels in all");
}

}  // namespace

ReadoutFaults::ReadoutFaults(const GeometryFiles& files, const std::vector<std::string>& dead,
                             const std::vector<std::string>& hot, const RandomSource& random_for) {
  if (dead.empty() && hot.empty()) return;
  const std::map<Detector, Cabling> cablings = cablings_of(files);
  std::array<std::string_view, dead_kinds.size()> dead_names;
  std::ranges::transform(dead_kinds, dead_names.begin(), &DeadKind::name);
  for (const std::string& text : dead) {
    const Specification given("dead", text, 2, 2, "velo_module:23,35");
    const auto& [name, detector, part] = dead_kinds.at(given.kind(dead_names));
    Random random = random_for("dead " + std::string(name));
    for (const int number : given.parts({numbers_in(cablings.at(detector), part)}, random))
      dead_parts_[name].insert(number);
    kill_parts(cablings.at(detector), part, dead_parts_[name], faults_.at(static_cast<int>(detector)));
  }
  for (const std::string& text : hot) {
    const Specification given("hot", text, 2, 3, "ut_strip:0.1%:rate=0.5");
    const int kind = given.kind(hot_kinds);
    const Detector detector = hot_detectors.at(kind);
    heat_channels(given, cablings.at(detector), random_for(hot_kinds.at(kind)), faults_.at(static_cast<int>(detector)));
  }
}

bool ReadoutFaults::is_silent(const OwnedBank& bank, const ScifiGeometry& scifi) const {
  const auto is_silent_in = [&](Detector detector, int board) { return of(detector).silent_boards.contains(board); };
  switch (bank.type) {
    case bank_type::velo_superpixels:
    case bank_type::velo_retina: {
      const int board = velo_bank::board(bank.source);
      if (bank.version != velo_bank::version_with_pairs) return is_silent_in(Detector::velo, board);
      return is_silent_in(Detector::velo, 2 * board) && is_silent_in(Detector::velo, 2 * board + 1);
    }
    case bank_type::ut:
      return is_silent_in(Detector::ut, UtBank::board_of(bank.source));
    case bank_type::scifi:
      return is_silent_in(Detector::scifi, scifi.has_link_map ? scifi.board_of_source[bank.source] - 1 : bank.source);
    case bank_type::muon:
      return is_silent_in(Detector::muon, source_id::board(bank.source));
    default:
      return false;
  }
}

std::map<std::string_view, std::map<int, double>> ReadoutFaults::hot_channels() const {
  std::map<std::string_view, std::map<int, double>> channels;
  for (int kind = 0; const Detector detector : hot_detectors) {
    if (!of(detector).hot.empty()) channels[hot_kinds.at(kind)] = of(detector).hot;
    ++kind;
  }
  return channels;
}

}  // namespace winnow
