#include "host/board_faults.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/event_model/conditions.h"
#include "device/event_model/velo_bank.h"
#include "host/bank_kinds.h"

namespace winnow {
namespace {

std::int64_t count_boards(Detector detector, const Conditions& conditions) {
  const auto in_use = [](int value) { return value != 0; };
  switch (detector) {
    case Detector::velo:
      return VeloGeometry::sensors;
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

ExpectedBoards::ExpectedBoards(const Conditions& conditions) {
  for (int index = 0; index < detector_count; ++index) boards_[index] = count_boards(Detector{index}, conditions);
}

DetectorSet ExpectedBoards::absent_in(const SortedBanks& banks) const {
  DetectorSet absent;
  for (int index = 0; index < detector_count; ++index) {
    const Detector detector{index};
    if (banks.of(detector).empty()) continue;
    // Of the two kinds of Velo bank, the Retina's come last.
    const Bank& last = banks.of(detector).back().head;
    const int type = last.type == bank_type::muon_error ? bank_type::muon : last.type;
    std::int64_t present = 0;
    for (const SortedBanks::Run& run : banks.of(detector)) present += run.head.type == type ? run.count : 0;
    for (const SortedBanks::Run& run : banks.errors())
      present += detector_of_error(run.head) == detector ? run.count : 0;
    const bool has_pairs = detector == Detector::velo && last.version == velo_bank::version_with_pairs;
    absent[index] = present < boards_[index] / (has_pairs ? 2 : 1);
  }
  return absent;
}

std::vector<std::string> board_errors(const SortedBanks& banks) {
  std::vector<std::string> errors;
  for (const SortedBanks::Run& run : banks.errors()) {
    std::string error(name_of_bank_type(run.head.type));
    if (const std::optional<Detector> detector = detector_of_error(run.head))
      error += fmt::format(" from a {} board", detector_names[static_cast<int>(*detector)]);
    if (std::ranges::find(errors, error) == errors.end()) errors.push_back(error);
  }
  return errors;
}

}  // namespace winnow
