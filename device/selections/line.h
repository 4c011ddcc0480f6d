// How a line is decided. A generated kernel is `clear`, and then one call of `decide` for each of its lines.
#pragma once

#include "device/backend/team.h"
#include "device/event_model/event_bits.h"
#include "device/event_model/prescale.h"
#include "device/event_model/selections.h"
#include "device/primitives/loops.h"

namespace winnow {

struct Line {
  int number;
  LinePlace place;
  std::uint32_t seed;
  int min_candidates;
};

/// Sizes the selections and clears their bits. Returns false if there is no room for the candidates.
[[nodiscard]] WINNOW_DEVICE inline bool clear(const Team& team, Selections& selections, int candidate_count,
                                              int line_count) {
  if (!selections.resize(candidate_count * LinePlace::rows_per_candidate(line_count))) return false;
  fill(team, selections.size(), selections.bits, 0U);
  return true;
}

/// Marks the candidates that pass all the cuts, and fires the line if there are enough. `cut(Ints row)` gives a `Mask`.
template <class... Cuts>
WINNOW_DEVICE void decide(const Team& team, const EventState& event, EventBits bits, Selections& selections, Line line,
                          float prescale, int candidate_count, Cuts... cuts) {
  if (prescale == 0.F || !passes_prescale(line.seed, event.id, prescale)) return;
  std::uint32_t& decisions = bits.decisions()[line.number / bits_per_word];
  const std::uint32_t decision = 1U << line.number % bits_per_word;

  team.for_each_lanes(candidate_count, [&](Lanes lanes) {
    // Lanes past the end repeat the last candidate, so every row can be read.
    const Ints row = min(lanes.index(), Ints{candidate_count - 1});
    Mask passed = lanes.active();
    // A cut is computed only while some lane is left.
    if ((any(passed = passed && cuts(row)) && ...)) {
      atomic_or(decisions, decision);
      for_lanes_in(
          passed, [&](int candidate) { selections.bits[line.place.row(candidate)] |= line.place.bit(); }, row);
    }
  });
  if (line.min_candidates == 1) return;

  const auto has_passed = [&](int candidate) {
    return (selections.bits[line.place.row(candidate)] & line.place.bit()) != 0;
  };
  if (sum_of(team, candidate_count, has_passed) >= line.min_candidates) return;
  team.for_each(candidate_count,
                [&](int candidate) { selections.bits[line.place.row(candidate)] &= ~line.place.bit(); });
  team.once([&] { decisions &= ~decision; });
}

}  // namespace winnow
