// How a line is decided. A generated kernel is one call of `decide` for each of its lines.
#pragma once

#include "device/backend/team.h"
#include "device/selections/prescale.h"

namespace winnow {

struct Line {
  int number;
  /// Its filters, and the producers of the tables that its cuts read.
  StepMask needs;
  std::uint32_t seed;
};

/// Fires the line if one of the candidates passes all the cuts. `cut(Ints row)` gives a `Mask`.
template <class... Cuts>
WINNOW_DEVICE void decide(const Team& team, EventState& event, Line line, float prescale, int candidate_count,
                          Cuts... cuts) {
  if (!event.has(line.needs) || prescale == 0.F || !passes_prescale(line.seed, event.id, prescale)) return;

  team.for_each_lanes(candidate_count, [&](Lanes lanes) {
    // Lanes past the end repeat the last candidate, so every row can be read.
    [[maybe_unused]] const Ints row = min(lanes.index(), Ints{candidate_count - 1});
    [[maybe_unused]] Mask passed = true;
    // A cut is computed only while some lane is left.
    if ((any(passed = passed && cuts(row)) && ...)) {
      atomic_or(event.decisions[line.number / EventState::lines_per_word],
                1U << line.number % EventState::lines_per_word);
    }
  });
}

}  // namespace winnow
