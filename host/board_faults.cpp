#include "host/board_faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "device/event_model/conditions.h"
#include "device/event_model/muon_bank.h"
#include "device/event_model/scifi_bank.h"
#include "device/event_model/velo_bank.h"
#include "host/bank_kinds.h"

namespace winnow {
namespace {

/// The number after the last that a board may have.
int end_of_boards(Detector detector, const Conditions& conditions) {
  switch (detector) {
    case Detector::velo:
      return VeloGeometry::sensors;
    case Detector::ut:
      return UtGeometry::max_boards;
    case Detector::scifi:
      return conditions.scifi.has_link_map ? static_cast<int>(conditions.scifi.board_of_source.size())
                                           : conditions.scifi.board_count;
    case Detector::muon:
      return conditions.muon.has_links ? MuonGeometry::max_boards : MuonGeometry::simulated_boards;
    case Detector::ecal:
      return conditions.ecal.has_sources ? EcalGeometry::max_sources : 0;
    default:
      return 0;
  }
}

bool is_listed(Detector detector, int board, const Conditions& conditions) {
  switch (detector) {
    case Detector::ut:
      return conditions.ut.connected_inputs[board] != 0;
    case Detector::scifi:
      return !conditions.scifi.has_link_map || conditions.scifi.board_of_source[board] != 0;
    case Detector::muon:
      return !conditions.muon.has_links || conditions.muon.link_count[board] != 0;
    case Detector::ecal:
      return std::ranges::max(conditions.ecal.cards_of_source[board]) != none;
    default:
      return true;
  }
}

}  // namespace

ExpectedBoards::ExpectedBoards(const Conditions& conditions)
    : scifi_has_link_map_(conditions.scifi.has_link_map),
      muon_has_links_(conditions.muon.has_links),
      ecal_has_sources_(conditions.ecal.has_sources) {
  for (int index = 0; index < detector_count; ++index) {
    std::vector<std::uint16_t>& below = listed_below_[index] = {0};
    for (int board = 0; board < end_of_boards(Detector{index}, conditions); ++board)
      below.push_back(below.back() + (is_listed(Detector{index}, board, conditions) ? 1 : 0));
  }
}

/// If not, its decoder judges. So it does of the ECAL's packed banks, which are not tied to boards.
bool ExpectedBoards::knows_cabling_of(Detector detector, const Bank& bank) const {
  switch (detector) {
    case Detector::odin:
      return false;
    case Detector::scifi:
      return (bank.version >= scifi_bank::first_version_with_link_map) == scifi_has_link_map_;
    case Detector::muon:
      return (bank.version == muon_bank::version_with_links) == muon_has_links_;
    case Detector::ecal:
      return bank.type == bank_type::calorimeter && ecal_has_sources_;
    default:
      return true;
  }
}

int ExpectedBoards::listed_below(Detector detector, int board) const {
  const std::vector<std::uint16_t>& below = listed_below_[static_cast<int>(detector)];
  return below[std::clamp<std::ptrdiff_t>(board, 0, std::ssize(below) - 1)];
}

BoardFaults ExpectedBoards::faults_in(const SortedBanks& banks, DetectorSet detectors) const {
  BoardFaults faults;
  for (int index = 0; index < detector_count; ++index) {
    const Detector detector{index};
    if (!detectors[index] || !banks.has(detector)) continue;
    faults.dead[index] = banks.of(detector).empty();
    if (faults.dead[index] || !knows_cabling_of(detector, banks.of(detector).back().head)) continue;

    // Of the two kinds of Velo bank, the Retina's come last.
    const Bank& last = banks.of(detector).back().head;
    const bool has_pairs = detector == Detector::velo && last.version == velo_bank::version_with_pairs;
    const int expected = listed_below(detector, has_pairs ? VeloGeometry::sensors / 2 : INT_MAX);
    const auto listed_among = [&](int first, int count) {
      return listed_below(detector, first + count) - listed_below(detector, first);
    };
    const auto board_at = [&](int bank) { return board_of(banks.event()[bank]); };
    int sent = 0;
    int listed = 0;
    for (const SortedBanks::Run& run : banks.of(detector)) {
      if (detector == Detector::velo && run.head.type != last.type) continue;
      sent += run.count;
      if (const int first = board_at(run.first); board_at(run.first + run.count - 1) == first + run.count - 1) {
        listed += listed_among(first, run.count);
      } else {
        for (int bank = run.first; bank < run.first + run.count; ++bank) listed += listed_among(board_at(bank), 1);
      }
    }
    int errors = 0;
    for (const SortedBanks::Run& run : banks.errors()) {
      const bool is_among_data =
          run.head.type == bank_type::muon_error && run.head.version == muon_bank::version_with_links;
      errors += detector_of_error(run.head) == detector && !is_among_data ? run.count : 0;
    }
    faults.absent[index] = listed + errors < expected;
    faults.unlisted[index] = listed < sent;
    faults.dead[index] = 2 * listed < expected;
  }
  return faults;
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
