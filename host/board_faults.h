// Boards that gave no data.
#pragma once

#include <string>

#include "host/bank_sorting.h"

namespace winnow {

struct Conditions;

/// The boards that each detector has under some conditions.
class ExpectedBoards {
 public:
  explicit ExpectedBoards(const Conditions& conditions);

  /// The detectors that have data in the event, but neither data nor an error from some board.
  DetectorSet absent_in(const SortedBanks& banks) const;

 private:
  /// 0 where the format does not say. For the Velo, its sensors.
  std::array<std::int64_t, detector_count> boards_{};
};

/// Such as "DaqErrorFragmentMissing from a UT board", each once.
std::vector<std::string> board_errors(const SortedBanks& banks);

}  // namespace winnow
