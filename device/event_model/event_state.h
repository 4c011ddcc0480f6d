// The small record that follows an event through the sequence and comes back to the host.
#pragma once

#include <array>
#include <cstdint>

#include "device/backend/portability.h"
#include "device/event_model/detector.h"

namespace winnow {

/// How an algorithm ended for one event. Anything after `rejected` flags the event.
enum class Outcome : int {
  done,
  rejected,  // by a filter
  overflow,
  too_busy,  // beyond a limit on the occupancy
  damaged_bank,
  unfit_geometry,
  unknown_bank_version,
  missing_banks,
};

/// One bit for each detector, set if the event has its banks, then one for each step, set once it is `done`.
using StepMask = std::uint64_t;

inline constexpr int max_steps = 64 - detector_count;
inline constexpr int max_lines = 256;

WINNOW_HOST_DEVICE constexpr StepMask bit_of(Detector detector) { return StepMask{1} << static_cast<int>(detector); }
WINNOW_HOST_DEVICE constexpr StepMask bit_of_step(int step) { return StepMask{1} << (detector_count + step); }

/// From ODIN; all zero in an event without it.
struct EventId {
  std::uint64_t event;
  std::uint64_t gps_time;
  std::uint32_t run;
  std::uint32_t orbit;
  std::uint32_t bunch;
};

/// The primary vertices where the beams collide, for the run's measurement of where that is.
struct Collisions {
  int count;
  std::array<int, 3> position_sum_um;
};

struct EventState {
  static constexpr int lines_per_word = 32;
  /// Line 0 of every menu, on which flagged events are kept.
  static constexpr int error_line = 0;
  /// The `period` of a place in a batch that holds no event.
  static constexpr int vacant = -1;

  EventId id;
  StepMask done;
  /// The steps that ended in a fault, and one bit for each `Outcome` that was a fault.
  StepMask failed;
  std::uint16_t faults;
  /// One bit for each detector of which most boards gave no data.
  std::uint16_t dead_detectors;
  /// Which of the run's `Conditions` hold for this event.
  int period;
  /// One bit for each line of the menu.
  std::array<std::uint32_t, max_lines / lines_per_word> decisions;
  Collisions collisions;

  WINNOW_HOST_DEVICE bool has(StepMask steps) const { return (done & steps) == steps; }
  /// Whether a step with these needs runs.
  WINNOW_HOST_DEVICE bool admits(StepMask needs) const { return period != vacant && has(needs); }
  WINNOW_HOST_DEVICE bool has_fault(Outcome fault) const { return (faults >> static_cast<int>(fault) & 1U) != 0; }
  WINNOW_HOST_DEVICE void add_fault(Outcome fault) { faults |= 1U << static_cast<int>(fault); }
  WINNOW_HOST_DEVICE bool fired(int line) const {
    return (decisions[line / lines_per_word] >> line % lines_per_word & 1U) != 0;
  }
  WINNOW_HOST_DEVICE bool is_accepted() const {
    std::uint32_t any_line = 0;
    for (const std::uint32_t word : decisions) any_line |= word;
    return any_line != 0;
  }
};

}  // namespace winnow
