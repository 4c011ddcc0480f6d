// Finds the readout boards that gave no data in an event, or that the geometry does not know.
#pragma once

#include <string>

#include "host/banks/bank_sorting.h"

namespace winnow {

struct Conditions;

/// The detectors of one event that have each kind of fault.
struct BoardFaults {
  /// Some board sent neither data nor an error.
  DetectorSet absent;
  /// Some data came from a board that the geometry does not list.
  DetectorSet unlisted;
  /// More than half of the boards gave no data.
  DetectorSet dead;
};

/// The readout boards that the geometry lists for each detector.
class ExpectedBoards {
 public:
  explicit ExpectedBoards(const Conditions& conditions);

  /// The faults of those `detectors` that have any bank in the event.
  BoardFaults faults_in(const SortedBanks& banks, DetectorSet detectors) const;

 private:
  struct Count {
    int expected;
    int sent = 0;
    /// How many of the boards that sent data are listed in the geometry.
    int listed = 0;
    /// How many boards, or ECAL cards, one error bank stands for.
    int per_bank = 1;
  };

  Count count_boards(const SortedBanks& banks, Detector detector) const;
  Count count_ecal_cards(const SortedBanks& banks) const;
  bool knows_cabling_of(Detector detector, const Bank& bank) const;
  int listed_among(Detector detector, int first, int count) const;

  /// For each detector and board number, how many lower numbers are listed.
  std::array<std::vector<std::uint16_t>, detector_count> listed_below_;
  bool scifi_has_link_map_;
  bool muon_has_links_;
  bool ecal_has_sources_;
  int first_ecal_card_code_;
};

/// Each distinct error in the event, such as "DaqErrorFragmentMissing from a UT board".
std::vector<std::string> board_errors(const SortedBanks& banks);

}  // namespace winnow
