#include "checker/validators/signal_tally.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

/// Line 0 is that of flagged events, and selects nothing.
constexpr std::size_t first_selection_line = 1;

}  // namespace

LineVerdicts::LineVerdicts(std::size_t line_count, const DecayObjects& decay, const ReconstructedEvent& event)
    : of_line(line_count + 1) {
  for (const SelectedCandidate& candidate : event.selected) {
    for (Verdict* const verdict : {&of_line.at(candidate.line), &of_line.back()}) {
      verdict->has_fired = true;
      verdict->is_on_signal |= decay.holds(candidate);
      verdict->is_independent |= decay.is_foreign(candidate);
    }
  }
}

SignalTally::SignalTally(std::span<const std::string> lines) : lines_(lines), rows_(lines.size() + 1) {}

void SignalTally::add(const FoundSignal& signal, const ReconstructedEvent& event) {
  const LineVerdicts verdicts(lines_.size(), signal, event);
  const SignalMember& head = signal.members.front();
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const auto [has_fired, is_on_signal, is_independent] = verdicts.of_line[row];
    rows_[row].all_events.count(has_fired);
    if (!signal.is_reconstructible) continue;
    rows_[row].reconstructible.count(has_fired);
    rows_[row].on_signal.count(is_on_signal);
    rows_[row].independent.count(is_independent);
    const auto curve = [&](const Variable& variable) { return &curves_.of("line_efficiency", variable, name_of(row)); };
    curve(against::parent_pt)->count(std::hypot(head.momentum[0], head.momentum[1]) / GeV, is_on_signal);
    curve(against::parent_lifetime)->count(head.lifetime_ps, is_on_signal);
  }
}

void SignalTally::merge(const SignalTally& other) {
  curves_.merge(other.curves_);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row].all_events.merge(other.rows_.at(row).all_events);
    rows_[row].reconstructible.merge(other.rows_[row].reconstructible);
    rows_[row].on_signal.merge(other.rows_[row].on_signal);
    rows_[row].independent.merge(other.rows_[row].independent);
  }
}

void SignalTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  FigureTable table{.name = "line_efficiency",
                    .title = "line efficiency",
                    .columns = {{"all_events", Style::counts_and_percent},
                                {"reconstructible", Style::counts_and_percent},
                                {"on_signal", Style::counts_and_error},
                                {"independent", Style::counts_and_error}}};
  for (std::size_t line = first_selection_line; line < rows_.size(); ++line) {
    const Row& row = rows_[line];
    table.rows.push_back(
        {name_of(line),
         {row.all_events.figure(), row.reconstructible.figure(), row.on_signal.figure(), row.independent.figure()}});
  }
  summary.headlines.emplace_back("signal_efficiency", rows_.back().on_signal.figure());
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
