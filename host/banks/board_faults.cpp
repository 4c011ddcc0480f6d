#include "host/banks/board_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "device/conditions/conditions.h"
#include "device/event_model/banks/ecal_bank.h"
#include "device/event_model/banks/muon_bank.h"
#include "device/event_model/banks/scifi_bank.h"
#include "device/event_model/banks/velo_bank.h"
#include "host/banks/bank_kinds.h"
#include "host/banks/plume_bank.h"

namespace winnow {
namespace {

/// The most front-end cards that one packed ECAL bank holds.
constexpr int max_cards_in_a_bank = 8;

/// One more than the highest board number that the detector may have.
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
      return conditions.ecal.has_sources ? EcalGeometry::max_sources : EcalGeometry::max_cards;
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
      return conditions.ecal.has_sources ? std::ranges::max(conditions.ecal.cards_of_source[board]) != none
                                         : std::ranges::max(conditions.ecal.cell_of_channel[board]) != none;
    default:
      return true;
  }
}

bool has_unreadable_plume(const IndexedEvent& event) {
  for (const BankRun& run : event.runs) {
    for (int index = run.first; index < run.first + run.count && event[index].type == bank_type::plume; ++index) {
      if (is_unreadable_plume(event[index])) return true;
    }
  }
  return false;
}

}  // namespace

ExpectedBoards::ExpectedBoards(const Conditions& conditions)
    : scifi_has_link_map_(conditions.scifi.has_link_map),
      muon_has_links_(conditions.muon.has_links),
      ecal_has_sources_(conditions.ecal.has_sources),
      first_ecal_card_code_(conditions.ecal.first_card_code) {
  for (int index = 0; index < detector_count; ++index) {
    std::vector<std::uint16_t>& below = listed_below_[index] = {0};
    for (int board = 0; board < end_of_boards(Detector{index}, conditions); ++board)
      below.push_back(below.back() + (is_listed(Detector{index}, board, conditions) ? 1 : 0));
  }
}

/// Whether the geometry has the kind of cabling that the bank's version needs. If not, its decoder flags the event.
bool ExpectedBoards::knows_cabling_of(Detector detector, const Bank& bank) const {
  switch (detector) {
    case Detector::odin:
      return false;
    case Detector::scifi:
      return (bank.version >= scifi_bank::first_version_with_link_map) == scifi_has_link_map_;
    case Detector::muon:
      return (bank.version == muon_bank::version_with_links) == muon_has_links_;
    case Detector::ecal:
      return (bank.type == bank_type::calorimeter) == ecal_has_sources_;
    default:
      return true;
  }
}

int ExpectedBoards::listed_among(Detector detector, int first, int count) const {
  const std::vector<std::uint16_t>& below = listed_below_[static_cast<int>(detector)];
  const auto at = [&](int board) { return below[std::clamp<std::ptrdiff_t>(board, 0, std::ssize(below) - 1)]; };
  return at(first + count) - at(first);
}

ExpectedBoards::Count ExpectedBoards::count_boards(const SortedBanks& banks, Detector detector) const {
  // Of the two kinds of Velo bank, the Retina's come last.
  const Bank& last = banks.of(detector).back().head;
  const bool has_pairs = detector == Detector::velo && last.version == velo_bank::version_with_pairs;
  Count count{.expected = listed_among(detector, 0, has_pairs ? VeloGeometry::sensors / 2 : INT_MAX)};
  const auto board_at = [&](int bank) { return board_of(banks.event()[bank]); };
  for (const SortedBanks::Run& run : banks.of(detector)) {
    if (detector == Detector::velo && run.head.type != last.type) continue;
    count.sent += run.count;
    if (const int first = board_at(run.first); board_at(run.first + run.count - 1) == first + run.count - 1) {
      count.listed += listed_among(detector, first, run.count);
    } else {
      for (int bank = run.first; bank < run.first + run.count; ++bank)
        count.listed += listed_among(detector, board_at(bank), 1);
    }
  }
  return count;
}

/// Packed banks may group their cards in any way, so the cards take the place of boards.
ExpectedBoards::Count ExpectedBoards::count_ecal_cards(const SortedBanks& banks) const {
  Count count{.expected = listed_among(Detector::ecal, 0, INT_MAX), .per_bank = max_cards_in_a_bank};
  for (const SortedBanks::Run& run : banks.of(Detector::ecal)) {
    for (int index = run.first; index < run.first + run.count; ++index) {
      const RawBank bank = banks.event()[index].raw();
      const int end = bank.count<int>();
      if (end == 0) count.listed += count.per_bank;
      for (int word = 0; word < end; ++count.sent) {
        const ecal_bank::PackedCard card = ecal_bank::packed_card_at(bank, word);
        count.listed += listed_among(Detector::ecal, card.code - first_ecal_card_code_, 1);
        word = card.end;
      }
    }
  }
  return count;
}

BoardFaults ExpectedBoards::faults_in(const SortedBanks& banks, DetectorSet detectors) const {
  BoardFaults faults;
  for (int index = 0; index < detector_count; ++index) {
    const Detector detector{index};
    if (!detectors[index] || !banks.has(detector)) continue;
    faults.dead[index] = banks.of(detector).empty();
    if (faults.dead[index] || !knows_cabling_of(detector, banks.of(detector).back().head)) continue;

    const Count count =
        detector == Detector::ecal && !ecal_has_sources_ ? count_ecal_cards(banks) : count_boards(banks, detector);
    int errors = 0;
    for (const SortedBanks::Run& run : banks.errors())
      errors += detector_of_error(run.head) == detector && !is_error_with_data(run.head) ? run.count : 0;
    faults.absent[index] = count.listed + errors * count.per_bank < count.expected;
    faults.unlisted[index] = count.listed < count.sent;
    faults.dead[index] = 2 * count.listed < count.expected;
  }
  return faults;
}

std::vector<std::string> board_errors(const SortedBanks& banks) {
  std::vector<std::string> errors;
  for (const SortedBanks::Run& run : banks.errors()) {
    std::string error(name_of_bank_type(run.head.type));
    if (const std::string_view origin = origin_of_error(run.head); !origin.empty())
      error += fmt::format(" from a {} board", origin);
    if (std::ranges::find(errors, error) == errors.end()) errors.push_back(error);
  }
  if (has_unreadable_plume(banks.event()))
    errors.emplace_back("a PLUME bank that is cut short or of an unknown version");
  return errors;
}

}  // namespace winnow
