#pragma once

#include <array>
#include <cstdint>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/event_state.h"

namespace winnow {

/// Where the collisions of a run were. Whole numbers make the sums independent of their order.
struct BeamTally {
  using Position = std::array<double, 3>;

  /// Adds an event's collisions. `expected` is the beam line in its conditions.
  void add(const Collisions& found, Beamline expected);
  void merge(const BeamTally& other);

  /// The mean position of a collision, and its mean offset from the expected beam, in mm. Both need at least one
  /// collision.
  Position mean() const;
  Beamline mean_offset() const;
  /// Whether the beam was clearly not where the conditions put it, on average or in many events.
  bool is_off() const;

  std::int64_t collisions = 0;
  /// The sums of the collisions' x, y and z. Events with a positive sum and with a negative one are kept apart, so that
  /// neither total ever falls.
  std::array<std::int64_t, 3> positive_um{};
  std::array<std::int64_t, 3> negative_um{};
  /// The summed offsets in x and y from the beam line of the conditions.
  std::array<std::int64_t, 2> offset_um{};
  /// The events with at least one collision, and those of them whose collisions are clearly off the beam.
  std::int64_t events = 0;
  std::int64_t events_off_beam = 0;
};

}  // namespace winnow
