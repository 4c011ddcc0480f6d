#include "host/bank_sorting.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "device/event_model/conditions.h"
#include "device/event_model/muon_bank.h"
#include "device/event_model/scifi_bank.h"
#include "device/event_model/ut_bank.h"
#include "device/event_model/velo_bank.h"

namespace winnow {
namespace {

std::optional<Detector> detector_of_system(int source) {
  using namespace source_id;
  const int number = system(source);
  if (number == velo_a || number == velo_a + 1) return Detector::velo;
  if (number == ut_a || number == ut_a + 1) return Detector::ut;
  if (number == scifi_a || number == scifi_a + 1) return Detector::scifi;
  if (number == muon_a || number == muon_a + 1) return Detector::muon;
  return number == ecal ? std::optional{Detector::ecal} : std::nullopt;
}

std::optional<Detector> detector_of_data(const Bank& bank) {
  switch (bank.type) {
    case bank_type::odin:
      return Detector::odin;
    case bank_type::velo_legacy:
    case bank_type::velo_superpixels:
    case bank_type::velo_retina:
      return Detector::velo;
    case bank_type::ut:
      return Detector::ut;
    case bank_type::scifi:
      return Detector::scifi;
    case bank_type::muon:
      return Detector::muon;
    case bank_type::ecal_packed:
      return Detector::ecal;
    case bank_type::calorimeter:  // the HCAL has the same type
      return source_id::system(bank.source) == source_id::ecal ? std::optional{Detector::ecal} : std::nullopt;
    default:
      return std::nullopt;
  }
}

struct BankKind {
  std::string_view name;
  bool is_error = false;
  /// Of an error, where its type tells. Otherwise its source ID does.
  std::optional<Detector> detector;
};

const std::array<BankKind, 256>& bank_kinds() {
  static const auto kinds = [] {
    std::array<BankKind, 256> all{};
    const std::map<int, BankKind> known{{8, {"Velo"}},
                                        {9, {"Rich"}},
                                        {13, {"Muon"}},
                                        {15, {"DAQ"}},
                                        {16, {"ODIN"}},
                                        {17, {"HltDecReports"}},
                                        {21, {"EcalPacked"}},
                                        {22, {"HcalPacked"}},
                                        {29, {"VeloError", true, Detector::velo}},
                                        {32, {"true particles"}},
                                        {33, {"true vertices"}},
                                        {34, {"EcalPackedError", true, Detector::ecal}},
                                        {48, {"TAEHeader"}},
                                        {50, {"MuonError", true, Detector::muon}},
                                        {53, {"HltRoutingBits"}},
                                        {54, {"HltSelReports"}},
                                        {56, {"HltLumiSummary"}},
                                        {63, {"VP"}},
                                        {64, {"FTCluster"}},
                                        {66, {"UT"}},
                                        {68, {"UTError", true, Detector::ut}},
                                        {73, {"VPRetinaCluster"}},
                                        {77, {"Calo"}},
                                        {78, {"CaloError", true}},
                                        {81, {"RichError", true}},
                                        {84, {"Plume"}},
                                        {86, {"PlumeError", true}},
                                        {88, {"FTError", true, Detector::scifi}},
                                        {89, {"DaqErrorFragmentThrottled", true}},
                                        {90, {"DaqErrorBXIDCorrupted", true}},
                                        {91, {"DaqErrorSyncBXIDCorrupted", true}},
                                        {92, {"DaqErrorFragmentMissing", true}},
                                        {93, {"DaqErrorFragmentTruncated", true}},
                                        {94, {"DaqErrorIdleBXIDCorrupted", true}},
                                        {95, {"DaqErrorFragmentMalformed", true}},
                                        {96, {"DaqErrorEVIDJumped", true}},
                                        {100, {"DaqErrorAlignFifoFull", true}},
                                        {101, {"DaqErrorFEfragSizeWrong", true}},
                                        {bank_type::particle_tree, {"true decay trees"}},
                                        {bank_type::geometry_record, {"geometry record"}}};
    for (const auto& [type, kind] : known) all[type] = kind;
    return all;
  }();
  return kinds;
}

std::optional<Detector> detector_of_error(const Bank& bank) {
  const std::optional<Detector> by_type = bank_kinds()[bank.type].detector;
  return by_type ? by_type : detector_of_system(bank.source);
}

/// The same for both forms of source ID, so that hits come in the same order.
int board_of(const Bank& bank) {
  const std::optional<Detector> detector = bank.type == bank_type::muon_error ? Detector::muon : detector_of_data(bank);
  if (detector == Detector::ut) return UtBank::board_of(bank.source);
  if (detector == Detector::velo) return velo_bank::board(bank.source);
  if (detector == Detector::muon && bank.version == muon_bank::version_with_links)
    return muon_bank::board_with_links(bank.source);
  const bool needs_whole_id = detector == Detector::scifi && bank.version >= scifi_bank::first_version_with_link_map;
  return needs_whole_id ? bank.source : source_id::board(bank.source);
}

/// Velo banks are of two kinds, and those of any other detector of one.
std::pair<bool, int> place_of(const Bank& bank) { return {bank.type == bank_type::velo_retina, board_of(bank)}; }

/// 0 where the format does not say.
std::int64_t expected_banks(Detector detector, const Bank& first, const Conditions& conditions) {
  const auto in_use = [](int value) { return value != 0; };
  switch (detector) {
    case Detector::velo:
      return VeloGeometry::sensors / (first.version == velo_bank::version_with_pairs ? 2 : 1);
    case Detector::ut:
      return std::ranges::count_if(conditions.ut.connected_inputs, in_use);
    case Detector::scifi:
      return conditions.scifi.board_count;
    case Detector::muon:
      return conditions.muon.has_links ? std::ranges::count_if(conditions.muon.link_count, in_use)
                                       : MuonGeometry::simulated_boards;
    case Detector::ecal:
      return std::ranges::count_if(conditions.ecal.cards_of_source, [&](const auto& cards) {
        return conditions.ecal.has_sources && std::ranges::max(cards) != none;
      });
    default:
      return 0;
  }
}

}  // namespace

SortedBanks::SortedBanks(RawEvent event) {
  const std::array<BankKind, 256>& kinds = bank_kinds();
  for (const Bank& bank : event) {
    if (const auto detector = detector_of_data(bank)) data[static_cast<int>(*detector)].push_back(bank);
    if (kinds[bank.type].is_error) errors.push_back(bank);
  }

  // A muon board with links still sends its digits with an error.
  std::vector<Bank>& muon = data[static_cast<int>(Detector::muon)];
  for (const Bank& bank : errors) {
    const bool is_alike =
        bank.version == muon_bank::version_with_links && (muon.empty() || muon[0].version == bank.version);
    if (bank.type == bank_type::muon_error && is_alike) muon.push_back(bank);
  }

  for (std::vector<Bank>& banks : data) {
    const auto is_not_before = [](const Bank& a, const Bank& b) { return place_of(a) >= place_of(b); };
    if (std::ranges::adjacent_find(banks, is_not_before) == banks.end()) continue;
    std::ranges::stable_sort(banks, {}, place_of);
    // Decoders know a board that comes twice by its source ID.
    for (std::size_t index = 1; index < banks.size(); ++index) {
      if (place_of(banks[index]) == place_of(banks[index - 1])) banks[index].source = banks[index - 1].source;
    }
  }
}

bool SortedBanks::has(Detector detector) const {
  return !of(detector).empty() ||
         std::ranges::any_of(errors, [&](const Bank& bank) { return detector_of_error(bank) == detector; });
}

std::size_t SortedBanks::bytes_of(Detector detector) const {
  std::size_t bytes = 0;
  for (const Bank& bank : of(detector)) bytes += bank.body.size();
  return bytes;
}

bool SortedBanks::is_too_large(Detector detector) const {
  constexpr std::size_t most_banks = 4096;
  const std::size_t most_bytes = detector == Detector::velo || detector == Detector::ut ? 512 << 10 : 128 << 10;
  return of(detector).size() > most_banks || bytes_of(detector) > most_bytes;
}

std::vector<std::string> board_faults(const SortedBanks& banks, DetectorSet detectors, const Conditions& conditions) {
  std::vector<std::string> faults;
  std::array<std::int64_t, detector_count> errors{};
  for (const Bank& bank : banks.errors) {
    const std::optional<Detector> detector = detector_of_error(bank);
    std::string fault(name_of_bank_type(bank.type));
    if (detector) {
      ++errors[static_cast<int>(*detector)];
      fault += fmt::format(" from a {} board", detector_names[static_cast<int>(*detector)]);
    }
    if (std::ranges::find(faults, fault) == faults.end()) faults.push_back(fault);
  }
  for (int index = 0; index < detector_count; ++index) {
    const std::vector<Bank>& data = banks.data[index];
    if (!detectors.test(index) || data.empty()) continue;
    // Of the two kinds of Velo bank, the Retina's come last.
    const int type = data.back().type == bank_type::muon_error ? bank_type::muon : data.back().type;
    const std::int64_t present = std::ranges::count(data, type, &Bank::type) + errors[index];
    if (present < expected_banks(static_cast<Detector>(index), data.back(), conditions)) {
      faults.push_back(fmt::format("absent {} boards", detector_names[index]));
    }
  }
  return faults;
}

OdinBank odin_of(RawEvent event) {
  const auto bank = std::ranges::find(event, bank_type::odin, &Bank::type);
  OdinBank odin{};
  return bank != event.end() && read_odin(bank->raw(), odin) == Outcome::done ? odin : OdinBank{};
}

std::string_view name_of_bank_type(int type) {
  const std::string_view name = bank_kinds()[type].name;
  return name.empty() ? "-" : name;
}

}  // namespace winnow
