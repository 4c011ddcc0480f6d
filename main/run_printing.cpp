#include "main/run_printing.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/system/stop.h"
#include "integration/job/trigger_run.h"
#include "main/bench_report.h"
#include "main/commands.h"
#include "main/progress.h"

namespace winnow {
namespace {

void print_rates(const Report& report) {
  const Sequence& sequence = report.trigger.sequence;
  const Tally& tally = report.tally;
  std::size_t width = 40;
  for (const std::string_view line : sequence.lines) width = std::max(width, line.size());
  const auto rate = [&](std::int64_t events) {
    return fmt::format("{:>10}{:>12.1f} ± {:.1f}", events, report.rate_khz(static_cast<double>(events)),
                       report.rate_error_khz(events));
  };
  const auto print_row = [&](std::string_view name, std::int64_t events) {
    fmt::print("  {:<{}}{}\n", name, width, rate(events));
  };
  const auto print_heading = [&](std::string_view title) {
    fmt::print("\n{:<{}}{:>10}{:>12}\n", title, width + 2, "events", "kHz");
  };
  print_heading("Rates at 30 MHz");
  for (std::size_t line = 0; line < sequence.lines.size(); ++line)
    print_row(sequence.lines[line], tally.line_events[line]);
  print_row("any line", tally.accepted);
  if (report.checker == nullptr || tally.accepted == 0) return;

  print_heading("Exclusive rates, which no other line keeps");
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    if (tally.line_events[line] > 0) print_row(sequence.lines[line], tally.exclusive_events[line]);
  }
  constexpr std::size_t max_overlaps = 15;
  std::vector<std::pair<std::pair<int, int>, std::int64_t>> overlaps(tally.overlaps.begin(), tally.overlaps.end());
  std::ranges::stable_sort(overlaps, std::greater{}, [](const auto& overlap) { return overlap.second; });
  overlaps.resize(std::min(overlaps.size(), max_overlaps));
  for (const auto& [pair, events] : overlaps)
    width = std::max(width, sequence.lines[pair.first].size() + sequence.lines[pair.second].size() + 5);
  if (!overlaps.empty()) print_heading("Largest overlaps");
  for (const auto& [pair, events] : overlaps)
    print_row(sequence.lines[pair.first] + " and " + sequence.lines[pair.second], events);
}

void print_results(const Report& report) {
  const Sequence& sequence = report.trigger.sequence;
  const Tally& tally = report.tally;
  const InputAccount& input = report.input;
  const FarmAccount& farm = report.farm;
  const Throughput& throughput = report.throughput;
  fmt::print("{} on {} ({})\n", sequence.name, report.trigger.device.backend, report.trigger.device.hardware);
  fmt::print("{} events read", tally.events);
  if (!sequence.event_cut.empty()) fmt::print(", {} passed the event cut", tally.passed_event_cut);
  fmt::print(", {} accepted, {} flagged, {} rejected\n", tally.accepted, tally.flagged, tally.events - tally.accepted);
  if (input.bytes_skipped > 0) fmt::print("{} of {} bytes skipped\n", input.bytes_skipped, input.bytes_read);
  for (const auto& [cause, count] : tally.incomplete_by_cause) fmt::print("{} events with {}\n", count, cause);
  if (farm.ranks > 1) fmt::print("{} ranks shared them\n", farm.ranks);
  if (farm.served_events) fmt::print("{} were processed by the server\n", *farm.served_events);
  print_rates(report);
  if (throughput.benchmark) return print_benchmark(*throughput.benchmark, sequence, throughput.streams);
  fmt::print("\nThroughput: {:.0f} events/s ({} events in {:.3f} s with -t {})\n", throughput.hertz(),
             throughput.events, throughput.seconds, throughput.streams);
}

Notices notices_with(Progress& progress) {
  const auto start = [&progress] {
    stop_on_signals();
    progress.restart();
  };
  const auto print = [&progress](const std::string& line) {
    progress.clear();
    print_problem(line);
  };
  const auto show = [&progress](const Notices::Counts& counts) {
    if (!progress.is_terminal()) return;
    progress.show(counts.events, [&] {
      return fmt::format("{} events read, {} accepted, {} flagged", counts.events, counts.accepted, counts.flagged);
    });
  };
  return {.start = start, .note = print, .damage = print, .progress = show};
}

}  // namespace

int run_and_print(const RunSettings& settings, Task task, std::optional<Ranks> ranks) {
  Progress progress;
  TriggerRun run(settings, task, notices_with(progress), ranks);
  run.process();
  progress.clear();
  const std::optional<Report> report = run.finish();
  if (!report) return exit_status::done;

  print_results(*report);
  if (report->checker != nullptr) fmt::print("\n{}", report->checker->tables());
  std::ranges::for_each(report->last_words(), print_problem);
  if (report->farm.stopping_signal != 0) return exit_status::stopped + report->farm.stopping_signal;
  return exit_status::done_if(report->input.stretches_skipped == 0 && report->tally.flagged == 0);
}

}  // namespace winnow
