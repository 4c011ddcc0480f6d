#include "tests/backend/phase_trials.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow::testing {
namespace {

struct RowTallier : Kernel<TallyRows> {
  static void list_phases(Phases<RowTallier>& phases) {
    phases.over_events<&RowTallier::clear_first>();
    phases.over_rows<&RowTallier::first, &RowTallier::add_to_first>();
    phases.over_events<&RowTallier::clear_doubled, TeamShape{.size = 64}>();
    phases.over_rows<&RowTallier::doubled, &RowTallier::add_to_doubled>(1);
    phases.over_rows<&RowTallier::second_half, &RowTallier::add_to_doubled, TeamShape{256, 128}>(10);
    phases.over_events<&RowTallier::copy>();
  }

  WINNOW_DEVICE Outcome clear(Tallies& table, int rows) const {
    if (!table.resize(rows)) return Outcome::overflow;
    fill(team, rows, table.tally, 0);
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome clear_first() { return clear(first, given.size()); }

  WINNOW_DEVICE Outcome clear_doubled() {
    return first.size() == rejected_size ? Outcome::rejected : clear(doubled, 2 * first.size());
  }

  WINNOW_DEVICE void add_to_first(Lanes row) { row.store(first.tally, row.load(first.tally) + 1); }

  WINNOW_DEVICE void add_to_doubled(int amount, Lanes row) {
    row.store(doubled.tally, row.load(doubled.tally) + amount);
  }

  WINNOW_DEVICE RowRange second_half() { return {first.size(), doubled.size()}; }

  WINNOW_DEVICE Outcome copy() {
    if (!copied.resize(doubled.size())) return Outcome::overflow;
    team.for_each(copied.size(), [&](int row) { copied.tally[row] = doubled.tally[row]; });
    // Only this phase writes it, so it shows that the phase ran.
    team.once([&] { event_bits.set_fired(0); });
    return Outcome::done;
  }
};

}  // namespace

void TallyRows::launch(const Launch& where) const { launch_kernel<RowTallier>(*this, where); }

}  // namespace winnow::testing
