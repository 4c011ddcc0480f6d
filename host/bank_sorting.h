// Which detector each bank of an event belongs to.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "device/event_model/detector.h"
#include "device/event_model/odin_bank.h"
#include "host/bank.h"

namespace winnow {

struct Conditions;

struct SortedBanks {
  explicit SortedBanks(RawEvent event);

  const std::vector<Bank>& of(Detector detector) const { return data[static_cast<int>(detector)]; }
  /// Whether any of its boards sent data or an error.
  bool has(Detector detector) const;
  /// Whether its banks are beyond the limit, which is many times their size in any real event.
  bool is_too_large(Detector detector) const;
  std::size_t bytes_of(Detector detector) const;

  /// By detector, sorted by board, with the Retina's banks after the Velo's others.
  std::array<std::vector<Bank>, detector_count> data;
  /// What boards sent in place of their data.
  std::vector<Bank> errors;
};

/// Such as "DaqErrorFragmentMissing from the UT" or "absent Velo boards", each once.
std::vector<std::string> board_faults(const SortedBanks& banks, DetectorSet detectors, const Conditions& conditions);

/// All zero without a readable ODIN bank, as in the trigger.
OdinBank odin_of(RawEvent event);

/// LHCb's name, or ours, or "-".
std::string_view name_of_bank_type(int type);

}  // namespace winnow
