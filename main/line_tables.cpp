#include "main/line_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "device/event_model/event_bits.h"
#include "integration/trigger/trigger.h"

namespace winnow {
namespace {

constexpr std::size_t name_columns = 42;

class CountTable {
 public:
  CountTable(const Report& report, std::string_view title, std::size_t width = name_columns,
             std::string_view last_heading = "")
      : report_(report), width_(width) {
    print(fmt::format("\n{:<{}}", title, width + 2), "events", report.has_rates() ? "kHz" : "of all", last_heading);
  }

  void add(std::string_view name, std::int64_t events, std::string_view last_cell = "") const {
    print(fmt::format("  {:<{}}", name, width_), std::to_string(events), share_text(events), last_cell);
  }

 private:
  static void print(std::string_view name, std::string_view events, std::string_view share, std::string_view last) {
    fmt::print("{}{:>10}{:>20}{:>{}}\n", name, events, share, last, last.empty() ? 0 : 18);
  }

  std::string share_text(std::int64_t events) const {
    const std::int64_t all = report_.tally.events;
    if (!report_.has_rates() || all == 0) return checker::text_with_error(checker::Ratio{events, all}.figure());
    if (events == 0) return fmt::format("< {:.1f}", crossing_rate_khz * checker::upper_limit(all));
    if (events == all) return fmt::format("> {:.1f}", crossing_rate_khz * (1 - checker::upper_limit(all)));
    return fmt::format("{:.1f} ± {:.1f}", report_.rate_khz(static_cast<double>(events)),
                       report_.rate_error_khz(events));
  }

  const Report& report_;
  std::size_t width_;
};

std::string_view title_of(const Report& report) {
  if (report.sample_kind == SampleKind::mixed) return "Shares of this mixture";
  return report.has_rates() ? "Rates at 30 MHz" : "Efficiencies for this signal";
}

/// For each line, and then for any line, how often it fired on the signal. It is empty unless that was checked.
std::vector<checker::Figure> on_signal(const checker::Summary& physics) {
  const auto table = std::ranges::find(physics.tables, "line_efficiency", &checker::FigureTable::name);
  if (physics.headline("signal_efficiency").denominator == 0) return {};
  const auto column = std::ranges::find(table->columns, "on_signal", &checker::FigureTable::Column::name);
  std::vector<checker::Figure> figures(error_line + 1);
  for (const checker::FigureTable::Row& row : table->rows)
    figures.push_back(row.figures[column - table->columns.begin()]);
  return figures;
}

}  // namespace

void print_leading_lines(const Report& report, const checker::Summary& physics, std::size_t rows) {
  const Sequence& sequence = report.trigger.sequence;
  const std::vector<std::int64_t>& events = report.tally.line_events;
  const std::vector<checker::Figure> efficiencies = on_signal(physics);
  const auto is_own = [&](std::size_t line) { return line != error_line && sequence.line_info[line].tuned_in.empty(); };
  const auto importance = [&](std::size_t line) {
    const std::int64_t kept_signals = efficiencies.empty() ? 0 : efficiencies[line].numerator.value_or(0);
    return std::tuple(line == error_line, is_own(line), kept_signals, events[line]);
  };
  std::vector<std::size_t> lines(events.size());
  std::iota(lines.begin(), lines.end(), 0);
  const std::size_t silent = std::erase_if(lines, [&](std::size_t line) { return events[line] == 0 && !is_own(line); });
  std::ranges::stable_sort(lines, std::greater{}, importance);

  const std::span listed = std::span{lines}.first(std::min(lines.size(), rows));
  std::size_t width = name_columns;
  for (const std::size_t line : listed) width = std::max(width, sequence.lines[line].size());
  const CountTable table(report, title_of(report), width, efficiencies.empty() ? "" : "on signal");
  const auto efficiency = [&](std::size_t row) {
    return efficiencies.empty() ? "" : checker::text_with_error(efficiencies[row]);
  };
  table.add("any line", report.tally.accepted, efficiency(events.size()));
  for (const std::size_t line : listed) table.add(sequence.lines[line], events[line], efficiency(line));
  if (lines.size() > rows) fmt::print("  and {} more lines\n", lines.size() - rows);
  if (const std::size_t others = silent - (events[error_line] == 0 ? 1 : 0); others > 0)
    table.add(fmt::format("each of {} other lines", others), 0);
  if (!efficiencies.empty()) {
    fmt::print("  On signal: it fired on the decay itself, of {} that were reconstructible.\n",
               efficiencies.back().denominator);
  }
}

void print_all_lines(const Report& report) {
  const std::vector<std::string>& names = report.trigger.sequence.lines;
  const std::size_t longest = std::ranges::max(names, {}, &std::string::size).size();
  const CountTable table(report, title_of(report), std::max(name_columns, longest));
  for (std::size_t line = 0; line < names.size(); ++line) table.add(names[line], report.tally.line_events[line]);
  table.add("any line", report.tally.accepted);
}

void print_overlaps(const Report& report) {
  constexpr std::size_t max_overlaps = 15;
  const std::vector<std::string>& names = report.trigger.sequence.lines;
  const Tally& tally = report.tally;
  if (tally.accepted == 0) return;
  const CountTable exclusive(report,
                             report.has_rates() ? "Exclusive rates, of no other line" : "Kept by no other line");
  for (std::size_t line = 0; line < names.size(); ++line) {
    if (tally.line_events[line] > 0) exclusive.add(names[line], tally.exclusive_events[line]);
  }

  std::vector<std::pair<std::string, std::int64_t>> overlaps;
  overlaps.reserve(tally.overlaps.size());
  for (const auto& [pair, events] : tally.overlaps)
    overlaps.emplace_back(names[pair.first] + " and " + names[pair.second], events);
  if (overlaps.empty()) return;
  std::ranges::stable_sort(overlaps, std::greater{}, [](const auto& overlap) { return overlap.second; });
  overlaps.resize(std::min(overlaps.size(), max_overlaps));
  std::size_t width = name_columns;
  for (const auto& [pair, events] : overlaps) width = std::max(width, pair.size());
  const CountTable shared(report, "Largest overlaps", width);
  for (const auto& [pair, events] : overlaps) shared.add(pair, events);
}

}  // namespace winnow
