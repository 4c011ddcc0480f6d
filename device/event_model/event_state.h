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
  wrong_rows,  // an output does not have the rows of the table that it follows
};

WINNOW_HOST_DEVICE constexpr std::uint16_t bit_of(Detector detector) {
  return static_cast<std::uint16_t>(1U << static_cast<int>(detector));
}

/// Data that a decoder leaves out. The event goes on without them and is not flagged, but the run counts it.
enum class Loss : int {
  overflowed_ut_bank,
  unreadable_ut_error_bank,
  wide_ut_cluster,
  ut_cluster_without_charge,
  unpaired_scifi_word,
  unconnected_scifi_link,
  corrupt_muon_link,
};

WINNOW_HOST_DEVICE constexpr std::uint32_t bit_of(Loss loss) { return 1U << static_cast<int>(loss); }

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
  /// The `period` of a place in a batch that holds no event.
  static constexpr int vacant = -1;

  EventId id;
  /// Which of the run's conditions hold for this event.
  int period;
  /// One bit for each detector whose banks went to the device.
  std::uint16_t detectors;
  /// One bit for each detector of which most boards gave no data.
  std::uint16_t dead_detectors;
  /// One bit for each `Outcome` that was a fault.
  std::uint16_t faults;
  /// Set once the sequence is through.
  bool has_fired_line;
  Collisions collisions;
  /// One bit for each `Loss`. Any member of a team may set one, with `atomic_or`.
  std::uint32_t losses;

  WINNOW_HOST_DEVICE bool has(Detector detector) const { return (detectors & bit_of(detector)) != 0; }
  WINNOW_HOST_DEVICE bool has_fault(Outcome fault) const { return (faults >> static_cast<int>(fault) & 1U) != 0; }
  WINNOW_HOST_DEVICE void add_fault(Outcome fault) { faults |= 1U << static_cast<int>(fault); }
  WINNOW_HOST_DEVICE bool is_accepted() const { return has_fired_line; }
};

}  // namespace winnow
