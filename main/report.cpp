#include "main/report.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "host/system/stop.h"
#include "integration/trigger/run_settings.h"
#include "integration/trigger/warnings.h"
#include "main/bench_report.h"
#include "main/build_info.h"
#include "stream/stream_settings.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

double rate_khz(double events, const Tally& tally) {
  return tally.events == 0 ? 0 : crossing_rate_hz / 1e3 * events / static_cast<double>(tally.events);
}

void print_rates(const Sequence& sequence, const Tally& tally) {
  std::size_t width = 40;
  for (const std::string_view line : sequence.lines) width = std::max(width, line.size());
  const auto print_row = [&](std::string_view name, std::int64_t events) {
    const auto fired = static_cast<double>(events);
    const double error = std::sqrt(fired * (1 - fired / static_cast<double>(std::max<std::int64_t>(tally.events, 1))));
    fmt::print("  {:<{}}{:>10}{:>12.1f} ± {:.1f}\n", name, width, events, rate_khz(fired, tally),
               rate_khz(error, tally));
  };
  fmt::print("\n{:<{}}{:>10}{:>12}\n", "Rates at 30 MHz", width + 2, "events", "kHz");
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    print_row(sequence.lines[line], tally.line_events[line]);
  }
  print_row("any line", tally.accepted);
}

std::string hexadecimal(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

/// All that may account for a speed, besides the hardware.
Json run_json(const Report& report) {
  return {{"command", report.settings.command},
          {"input", report.settings.input},
          {"devices", report.settings.devices},
          {"threads", report.throughput.streams},
          {"events_per_batch", report.stream_settings.events_per_batch},
          {"pool_megabytes", report.stream_settings.pool_bytes >> 20},
          {"release", build_info.release},
          {"host_compiler", build_info.host_compiler},
          {"host_flags", build_info.host_flags},
          {"kernel_compiler", build_info.kernel_compiler},
          {"kernel_flags", build_info.kernel_flags}};
}

Json beam_json(const BeamTally& beam) {
  if (beam.collisions == 0) return nullptr;
  const auto [x, y, z] = beam.mean();
  return {{"x", x}, {"y", y}, {"z", z}, {"collisions", beam.collisions}};
}

Json input_json(const InputAccount& input) {
  Json skipped = Json::array();
  for (const Damage& damage : input.first_skipped) {
    skipped.push_back({{"file", damage.file},
                       {"begin", damage.begin},
                       {"end", damage.end},
                       {"bytes", damage.bytes()},
                       {"cause", damage.cause}});
  }
  return {{"bytes_read", input.bytes_read}, {"bytes_skipped", input.bytes_skipped}, {"skipped", skipped}};
}

}  // namespace

std::vector<std::string> Report::warnings() const {
  std::vector<std::string> lines = warnings_of(sequence, tally);
  lines.insert(lines.end(), check_warnings.begin(), check_warnings.end());
  if (throughput.batches.split > 0) {
    lines.push_back(fmt::format("{} batches were split, which costs speed; raise -m, or lower --events-per-slice",
                                throughput.batches.split));
  }
  if (farm.stopping_signal != 0)
    lines.push_back(fmt::format("stopped by {} after {} events", name_of_signal(farm.stopping_signal), tally.events));
  if (farm.stopped_ranks > 0)
    lines.push_back(fmt::format("{} of {} ranks stopped early; --resume continues an --output-file", farm.stopped_ranks,
                                farm.ranks));
  if (!farm.server_failure.empty())
    lines.push_back("some events were processed without the server: " + farm.server_failure);
  return lines;
}

void Report::print() const {
  fmt::print("{} on {} ({})\n", sequence.name, device.backend, device.hardware);
  fmt::print("{} events read", tally.events);
  if (sequence.event_cut != 0) fmt::print(", {} passed the event cut", tally.passed_event_cut);
  fmt::print(", {} accepted, {} flagged, {} rejected\n", tally.accepted, tally.flagged, tally.events - tally.accepted);
  if (input.bytes_skipped > 0) fmt::print("{} of {} bytes skipped\n", input.bytes_skipped, input.bytes_read);
  for (const auto& [cause, count] : tally.incomplete_by_cause) fmt::print("{} events with {}\n", count, cause);
  if (farm.ranks > 1) fmt::print("{} ranks shared them\n", farm.ranks);
  if (farm.served_events) fmt::print("{} were processed by the server\n", *farm.served_events);
  print_rates(sequence, tally);
  if (throughput.benchmark) return print_benchmark(*throughput.benchmark, sequence, throughput.streams);
  fmt::print("\nThroughput: {:.0f} events/s ({} events in {:.3f} s with -t {})\n", throughput.hertz(),
             throughput.events, throughput.seconds, throughput.streams);
}

std::string Report::json(const std::string& physics) const {
  std::vector<std::string> all_warnings = notes;
  std::ranges::copy(warnings(), std::back_inserter(all_warnings));
  Json report{{"format_version", format_version},
              {"backend", device.backend},
              {"hardware", device.hardware},
              {"sequence", sequence.name},
              {"run", run_json(*this)},
              {"events",
               {{"read", tally.events},
                {"passed_event_cut", tally.passed_event_cut},
                {"accepted", tally.accepted},
                {"rejected", tally.events - tally.accepted},
                {"flagged", tally.flagged},
                {"processed_with_repetitions", throughput.events}}},
              {"flagged_by_cause", tally.flagged_by_cause},
              {"incomplete_by_cause", tally.incomplete_by_cause},
              {"input", input_json(input)},
              {"stopped_by", farm.stopping_signal == 0 ? Json(nullptr) : Json(name_of_signal(farm.stopping_signal))},
              {"warnings", all_warnings},
              {"beam", beam_json(tally.beam)},
              {"configuration_key", configuration_key},
              {"ranks", farm.ranks},
              {"served_events", farm.served_events.value_or(0)},
              {"throughput_hz", throughput.hertz()},
              {"digest", hexadecimal(tally.digest)}};
  for (std::size_t index = 0; index < sequence.buffers.size(); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    if (buffer.kind != Buffer::Kind::output) continue;
    report["stage_digests"][buffer.name] = hexadecimal(tally.buffer_digests[index]);
  }
  report["stage_digests"]["decisions"] = hexadecimal(tally.decisions_digest);
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    const std::int64_t events = tally.line_events[line];
    report["lines"][sequence.lines[line]] = {{"events", events},
                                             {"rate_khz", rate_khz(static_cast<double>(events), tally)}};
  }
  const BatchCounts& batches = throughput.batches;
  report["batches"] = {{"run", batches.batches}, {"split", batches.split}, {"retried_events", batches.retried_events}};
  if (throughput.benchmark) add_benchmark(report, *throughput.benchmark, sequence);
  report["histograms"] = Json::object();
  for (const auto& [name, help, binning, has_whole_values, counts] : tally.histograms.all()) {
    report["histograms"][std::string(name)] = {{"low", binning.low},
                                               {"high", binning.high},
                                               {"underflow", counts.front()},
                                               {"counts", std::vector(counts.begin() + 1, counts.end() - 1)},
                                               {"overflow", counts.back()}};
  }
  if (!physics.empty()) report["physics"] = Json::parse(physics);
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace winnow
