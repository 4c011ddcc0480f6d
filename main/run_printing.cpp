#include "main/run_printing.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/system/stop.h"
#include "integration/job/trigger_run.h"
#include "main/bench_report.h"
#include "main/commands.h"
#include "main/line_tables.h"
#include "main/progress.h"
#include "main/text_layout.h"

namespace winnow {
namespace {

/// With these, and the most that the other parts print, the results fit 50 lines.
constexpr std::size_t listed_causes = 3;
constexpr std::size_t listed_lines = 12;
constexpr std::size_t listed_lines_in_bench = 5;
constexpr std::size_t all_rows = SIZE_MAX;

void print_counts(const Report& report, std::size_t causes) {
  const Sequence& sequence = report.trigger.sequence;
  const Tally& tally = report.tally;
  const InputAccount& input = report.input;
  const FarmAccount& farm = report.farm;
  const DeviceInfo& device = report.trigger.device;
  print_wrapped("", fmt::format("{} on {} ({})", sequence.name, device.backend, device.hardware));
  fmt::print("{} events read", tally.events);
  if (!sequence.event_cut.empty()) fmt::print(", {} passed the event cut", tally.passed_event_cut);
  fmt::print(", {} accepted, {} flagged, {} rejected\n", tally.accepted, tally.flagged, tally.events - tally.accepted);
  if (input.bytes_skipped > 0) fmt::print("{} of {} bytes skipped\n", input.bytes_skipped, input.bytes_read);
  for (std::size_t listed = 0; const auto& [cause, count] : tally.incomplete_by_cause) {
    if (listed++ < causes) fmt::print("{} events with {}\n", count, cause);
  }
  if (tally.incomplete_by_cause.size() > causes)
    fmt::print("and {} more kinds of incomplete events\n", tally.incomplete_by_cause.size() - causes);
  if (farm.ranks > 1) fmt::print("{} ranks shared them\n", farm.ranks);
  if (farm.served_events) fmt::print("{} were processed by the server\n", *farm.served_events);
}

void print_headlines(const checker::Summary& physics) {
  struct Headline {
    std::string_view name;
    std::string_view label;
    checker::Style style = checker::Style::percent;
  };
  constexpr auto headlines = std::to_array<Headline>({
      {"velo_efficiency", "Velo tracks found"},
      {"velo_ghost_rate", "Velo ghosts"},
      {"long_efficiency", "long tracks found"},
      {"long_efficiency_p5", "the same, above 5 GeV"},
      {"long_ghost_rate", "long ghosts"},
      {"long_dp_over_p_resolution", "momentum resolution"},
      {"downstream_efficiency_p5", "downstream tracks found, above 5 GeV"},
      {"photon_efficiency", "photons found, above 2 GeV of ET"},
      {"pv_efficiency_strict", "primary vertices found"},
      {"pv_false_rate", "false primary vertices"},
      {"pv_z_resolution_mm", "their resolution in z", checker::Style::micrometres},
  });
  const auto is_counted = [&](const Headline& it) { return physics.headline(it.name).denominator > 0; };
  if (std::ranges::any_of(headlines, is_counted)) fmt::print("\n{:<44}{:>10}\n", "Reconstruction", "out of");
  for (const Headline& headline : headlines) {
    if (!is_counted(headline)) continue;
    const checker::Figure figure = physics.headline(headline.name);
    fmt::print("  {:<42}{:>10}{:>20}\n", headline.label, figure.denominator, text_with_error(figure, headline.style));
  }
}

void print_results(const Report& report, bool shows_details) {
  const checker::Summary physics = report.checker != nullptr ? report.checker->summary() : checker::Summary{};
  const Throughput& throughput = report.throughput;
  print_counts(report, shows_details ? all_rows : listed_causes);
  if (shows_details) {
    print_all_lines(report);
    if (report.checker != nullptr) print_overlaps(report);
  } else {
    print_leading_lines(report, physics, throughput.benchmark ? listed_lines_in_bench : listed_lines);
  }
  print_headlines(physics);
  if (throughput.benchmark) {
    print_benchmark(*throughput.benchmark, report.trigger.sequence, throughput.streams,
                    shows_details ? all_rows : listed_algorithms);
  } else {
    fmt::print("\nThroughput: {:.0f} events/s ({} events in {:.3f} s with -t {})\n", throughput.hertz(),
               throughput.events, throughput.seconds, throughput.streams);
  }
  if (!shows_details)
    fmt::print("Limits are at 95% confidence. --details prints all tables, and --report F saves them.\n");
  for (const checker::FigureTable& table : physics.tables) {
    if (!shows_details && !table.is_requested) continue;
    if (const std::string text = table.text(); !text.empty()) fmt::print("\n{}", text);
  }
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
    progress.show(counts, [&] {
      const std::string total = counts.expected > 0 ? fmt::format(" of about {}", counts.expected) : "";
      return fmt::format("{}{} events, {} accepted, {} flagged", counts.events, total, counts.accepted, counts.flagged);
    });
  };
  return {.start = start, .note = print, .damage = print, .progress = show};
}

}  // namespace

int run_and_print(const RunCommand& command, std::optional<Ranks> ranks) {
  Progress progress;
  TriggerRun run(command.settings, command.task, notices_with(progress), ranks);
  run.process();
  progress.clear();
  const std::optional<Report> report = run.finish();
  if (!report) return exit_status::done;

  print_results(*report, command.shows_details);
  std::ranges::for_each(report->last_words(), print_problem);
  if (report->farm.stopping_signal != 0) return exit_status::stopped + report->farm.stopping_signal;
  return exit_status::done_if(report->input.stretches_skipped == 0 && report->tally.flagged == 0);
}

}  // namespace winnow
