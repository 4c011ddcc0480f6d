#pragma once

#include <array>
#include <cstdint>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/event_state.h"

namespace winnow {

/// Where the collisions of a run were. Whole numbers make the sums independent of their order.
struct BeamTally {
  using Position = std::array<double, 3>;

  /// `expected` is from the event's conditions.
  void add(const Collisions& found, Beamline expected);
  void merge(const BeamTally& other);

  /// In mm. Both need a collision.
  Position mean() const;
  Beamline mean_offset() const;
  /// Whether the beam was clearly not where the conditions put it, on average or in many events.
  bool is_off() const;

  std::int64_t collisions = 0;
  /// Events' sums that are positive, and those that are negative, are kept apart, so that neither total ever falls.
  std::array<std::int64_t, 3> positive_um{};
  std::array<std::int64_t, 3> negative_um{};
  /// In x and y, from the beam of the conditions.
  std::array<std::int64_t, 2> offset_um{};
  /// Of those with a collision.
  std::int64_t events = 0;
  std::int64_t events_off_beam = 0;
};

}  // namespace winnow
