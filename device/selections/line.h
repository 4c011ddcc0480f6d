// How lines are decided. A generated kernel is `clear`, one call of `decide` for each of its lines, and `record`.
#pragma once

#include "device/event_model/event_bits.h"
#include "device/event_model/prescale.h"
#include "device/event_model/selections.h"
#include "device/primitives/loops.h"
#include "device/selections/cuts.h"

namespace winnow {

struct Line {
  int number;  // in the menu
  int place;   // in its kernel
  std::uint32_t seed;
  int min_candidates;
  float prescale;
  int cuts_in_force;
};

/// A bit for each line of a kernel, by its place.
using FiredLines = std::uint64_t;

/// Sizes the selections and clears their bits. Returns false if there is no room for the candidates.
[[nodiscard]] WINNOW_DEVICE inline bool clear(const Team& team, Selections& selections, int candidate_count) {
  if (!selections.resize(candidate_count)) return false;
  team.for_each(candidate_count,
                [&](int candidate) { selections.bits[0][candidate] = selections.bits[1][candidate] = 0; });
  return true;
}

WINNOW_DEVICE inline bool has_passed(const Selections& selections, int place, int candidate) {
  return (selections.bits[place / bits_per_word][candidate] >> place % bits_per_word & 1U) != 0;
}

/// Marks the candidates that pass all the cuts, and fires the line if there are enough. Returns its bit if so.
template <class... Cuts>
WINNOW_DEVICE FiredLines decide(const Team& team, const EventState& event, EventBits bits, Selections& selections,
                                Line line, Cuts... cuts) {
  if (line.prescale == 0.F || !passes_prescale(line.seed, event.id, line.prescale)) return 0;
  std::uint32_t& decisions = bits.decisions()[line.number / bits_per_word];
  const std::uint32_t decision = 1U << line.number % bits_per_word;

  team.for_each_lanes(selections.size(), [&](Lanes lanes) {
    const Mask passed = passing(lanes, line.cuts_in_force, cuts...);
    if (!any(passed)) return;
    if (line.min_candidates == 1) atomic_or(decisions, decision);
    const auto mark = [&](int row) {
      selections.bits[line.place / bits_per_word][row] |= 1U << line.place % bits_per_word;
    };
    for_lanes_in(passed, mark, lanes.index());
  });
  const auto is_marked = [&](int candidate) { return has_passed(selections, line.place, candidate); };
  if (line.min_candidates > 1 && sum_of(team, selections.size(), is_marked) >= line.min_candidates)
    team.once([&] { decisions |= decision; });
  return (decisions & decision) != 0 ? FiredLines{1} << line.place : 0;
}

/// Appends the candidates of the lines that fired. Those of the line at `place` get the quantities `listed[i]`, for i
/// from `listed[place]` up to `listed[place + 1]`. `value_of(quantity, Ints row)` computes one. Returns false if there
/// is no room.
template <class ValueOf>
[[nodiscard]] WINNOW_DEVICE bool record(const Team& team, FiredLines lines, int first_place, const int* listed,
                                        Selections& selections, FiredCandidates& fired, ValueOf value_of) {
  WINNOW_NO_UNROLL
  for (int place = 0; lines != 0; ++place, lines >>= 1) {
    if ((lines & 1U) == 0) continue;
    const int count = team.compact(
        selections.size(), [&](int candidate) { return has_passed(selections, place, candidate); }, selections.row);
    const int length = 1 + listed[place + 1] - listed[place];
    const int first = fired.size();
    constexpr std::int64_t more_than_any_table = 1 << 30;
    const std::int64_t wanted = first + std::int64_t{count} * length;
    if (!fired.resize(static_cast<int>(wanted < more_than_any_table ? wanted : more_than_any_table))) return false;
    team.for_each_lanes(count, [&](Lanes lanes) {
      const Ints row = lanes.load_or_first(selections.row);
      WINNOW_NO_UNROLL
      for (int index = 0; index < length; ++index) {
        const Floats values =
            index == 0 ? Floats{to_float(first_place + place)} : value_of(listed[listed[place] + index - 1], row);
        const auto write = [&](int candidate, float value) { fired.value[first + candidate * length + index] = value; };
        for_lanes_in(lanes.active(), write, lanes.index(), values);
      }
    });
  }
  return true;
}

}  // namespace winnow
