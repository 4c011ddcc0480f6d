#include "stream/results/beam_tally.h"

#include <cmath>

namespace winnow {
namespace {

/// The spread of vertices about the beam, in x or in y: the beam's width and the resolution together.
constexpr double spread = 50 * um;
constexpr double harmless_offset = 50 * um;
constexpr double sigmas = 3;

bool is_clear(double offset, std::int64_t collisions) {
  return offset > harmless_offset + sigmas * spread / std::sqrt(static_cast<double>(collisions));
}

double mean_of(std::int64_t sum_um, std::int64_t count) {
  return static_cast<double>(sum_um) / static_cast<double>(count) * um;
}

}  // namespace

void BeamTally::add(const Collisions& found, Beamline expected) {
  if (found.count == 0) return;
  BeamTally event{.collisions = found.count, .events = 1};
  for (int axis = 0; axis < 3; ++axis) {
    const int sum = found.position_sum_um[axis];
    (sum >= 0 ? event.positive_um : event.negative_um)[axis] = std::abs(sum);
  }
  const auto z = static_cast<float>(mean_of(found.position_sum_um[2], found.count));
  event.offset_um = {found.position_sum_um[0] - found.count * std::llround(expected.x_at(z) / um),
                     found.position_sum_um[1] - found.count * std::llround(expected.y_at(z) / um)};
  event.events_off_beam = event.is_off() ? 1 : 0;
  merge(event);
}

void BeamTally::merge(const BeamTally& other) {
  collisions += other.collisions;
  for (int axis = 0; axis < 3; ++axis) {
    positive_um[axis] += other.positive_um[axis];
    negative_um[axis] += other.negative_um[axis];
  }
  for (int axis = 0; axis < 2; ++axis) offset_um[axis] += other.offset_um[axis];
  events += other.events;
  events_off_beam += other.events_off_beam;
}

BeamTally::Position BeamTally::mean() const {
  Position position{};
  for (int axis = 0; axis < 3; ++axis) position[axis] = mean_of(positive_um[axis] - negative_um[axis], collisions);
  return position;
}

Beamline BeamTally::mean_offset() const {
  return {static_cast<float>(mean_of(offset_um[0], collisions)), static_cast<float>(mean_of(offset_um[1], collisions))};
}

bool BeamTally::is_off() const {
  // Stray vertices put at most so many events off the beam, plus one in `chance_one_in`.
  constexpr std::int64_t chance_events = 3;
  constexpr std::int64_t chance_one_in = 20;
  if (collisions == 0) return false;
  const Beamline offset = mean_offset();
  return is_clear(std::hypot(offset.x, offset.y), collisions) ||
         events_off_beam > chance_events + events / chance_one_in;
}

}  // namespace winnow
