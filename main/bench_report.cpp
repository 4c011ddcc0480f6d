#include "main/bench_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "integration/job/report/report.h"

namespace winnow {
namespace {

void print_step_times(const Sequence& sequence, const std::vector<double>& times, std::size_t rows) {
  const double total = std::accumulate(times.begin(), times.end(), 0.);
  const auto print_row = [&](std::string_view name, double step) {
    fmt::print("  {:<40}{:>10.2f}{:>11.1f}%\n", name, step, 100 * step / total);
  };
  fmt::print("\n{:<42}{:>10}{:>12}\n", "Time in one stream", "µs/event", "share");
  std::vector<std::size_t> steps(times.size());
  std::iota(steps.begin(), steps.end(), 0);
  if (rows < steps.size()) {
    std::ranges::stable_sort(steps, std::greater{}, [&](std::size_t step) { return times[step]; });
    steps.resize(rows);
  }
  double others = total;
  for (const std::size_t step : steps) {
    print_row(sequence.steps[step].name, times[step]);
    others -= times[step];
  }
  if (rows < times.size()) print_row(fmt::format("the other {}", times.size() - rows), others);
  print_row("all algorithms", total);
}

void print_costs(const Benchmark::PerEvent& event) {
  constexpr double kb = 1e3;
  fmt::print("\nAn event takes {:.1f} kB up, {:.1f} kB down and {:.0f} kB on the device.\n", event.bytes_up / kb,
             event.bytes_down / kb, event.planned_bytes / kb);
  fmt::print(
      "The host spends {:.1f} µs on it, {:.2f} of them serial, and {:.1f} on its checksum. A read takes {:.1f}.\n",
      event.host_microseconds, event.serial_microseconds, event.checksum_microseconds, event.read_microseconds);
}

void print_rate(std::string_view name, double hertz, const std::vector<double>& rounds) {
  const auto [lowest, highest] = std::ranges::minmax(rounds);
  fmt::print("  {:<40}{:>10.0f} events/s", name, hertz);
  rounds.size() > 1 ? fmt::print(", from {:.0f} to {:.0f} in {} rounds\n", lowest, highest, rounds.size())
                    : fmt::print(", in one round\n");
}

/// Over rounds of equal size.
double overall_rate(const std::vector<double>& rounds) {
  double seconds = 0;
  for (const double hertz : rounds) seconds += 1 / hertz;
  return static_cast<double>(rounds.size()) / seconds;
}

}  // namespace

void print_benchmark(const Benchmark& benchmark, const Sequence& sequence, int streams, std::size_t rows) {
  const auto events = static_cast<double>(benchmark.events);
  print_step_times(sequence, benchmark.step_microseconds, rows);
  print_costs(benchmark.per_event);
  fmt::print("\nThroughput with -t {}\n", streams);
  print_rate("from staged batches, with the copies", events / benchmark.seconds, benchmark.staged_hz);
  print_rate("end to end, from a cached file", overall_rate(benchmark.end_to_end_hz), benchmark.end_to_end_hz);
  if (benchmark.joules)
    fmt::print("The first took {:.0f} W, for {:.0f} events a joule\n", *benchmark.joules / benchmark.seconds,
               events / *benchmark.joules);
  fmt::print("30 MHz would take {:.0f} such devices\n", std::ceil(crossing_rate_hz * benchmark.seconds / events));
}

}  // namespace winnow
