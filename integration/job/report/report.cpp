#include "integration/job/report/report.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "checker/checker.h"
#include "host/system/stop.h"
#include "host/system/text.h"
#include "integration/job/report/build_info.h"
#include "integration/trigger/run_settings.h"
#include "integration/trigger/warnings.h"
#include "stream/stream_settings.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

std::string hexadecimal(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

/// All that may account for a speed, besides the hardware.
Json run_json(const Report& report) {
  return {{"command", report.settings.command},
          {"input", report.settings.input},
          {"devices", report.settings.devices},
          {"threads", report.throughput.streams},
          {"events_per_batch", report.trigger.stream_settings.events_per_batch},
          {"pool_megabytes", report.trigger.stream_settings.pool_bytes >> 20},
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

void add_benchmark(Json& report, const Benchmark& benchmark, const Sequence& sequence) {
  const std::optional<double>& joules = benchmark.joules;
  report["bench"] = {{"staged_hz", benchmark.staged_hz},
                     {"end_to_end_hz", benchmark.end_to_end_hz},
                     {"watts", joules ? Json(*joules / benchmark.seconds) : Json()},
                     {"events_per_joule", joules ? Json(static_cast<double>(benchmark.events) / *joules) : Json()}};
  const Benchmark::PerEvent& event = benchmark.per_event;
  report["per_event"] = {{"host_microseconds", event.host_microseconds},
                         {"checksum_microseconds", event.checksum_microseconds},
                         {"serial_microseconds", event.serial_microseconds},
                         {"read_microseconds", event.read_microseconds},
                         {"bytes_up", event.bytes_up},
                         {"bytes_down", event.bytes_down},
                         {"planned_bytes", event.planned_bytes}};
  for (std::size_t step = 0; step < benchmark.step_microseconds.size(); ++step)
    report["algorithm_microseconds"][sequence.steps[step].name] = benchmark.step_microseconds[step];
}

Json histogram_json(const Histograms::Histogram& histogram) {
  std::vector bins(histogram.bins().begin(), histogram.bins().end());
  if (histogram.is_counters) return bins;
  return {{"low", histogram.binning.low},
          {"high", histogram.binning.high},
          {"underflow", histogram.counts.front()},
          {"counts", bins},
          {"overflow", histogram.counts.back()}};
}

/// Most bins are empty, so only the others are listed, each as its index on every axis and its count.
Json line_histogram_json(const Histograms::Histogram& histogram) {
  const std::vector<LineHistogram::Axis>& axes = histogram.of_line->axes;
  Json json{{"axes", Json::array()}, {"filled_bins", Json::array()}, {"outside", histogram.counts.back()}};
  for (const auto& [name, unit, edges] : axes)
    json["axes"].push_back({{"name", name}, {"unit", unit}, {"edges", edges}});
  const std::size_t row_length = axes.back().edges.size() - 1;
  for (std::size_t bin = 0; const std::int64_t count : histogram.bins()) {
    if (count != 0)
      json["filled_bins"].push_back(axes.size() == 1 ? Json{bin, count}
                                                     : Json{bin / row_length, bin % row_length, count});
    ++bin;
  }
  return json;
}

Json lines_json(const Report& report) {
  const std::vector<std::string>& names = report.trigger.sequence.lines;
  Json lines;
  for (std::size_t line = 0; line < names.size(); ++line) {
    const std::int64_t events = report.tally.line_events[line];
    const std::int64_t alone = report.tally.exclusive_events[line];
    lines[names[line]] = {{"events", events},
                          {"rate_khz", report.rate_khz(static_cast<double>(events))},
                          {"rate_error_khz", report.rate_error_khz(events)},
                          {"exclusive_events", alone},
                          {"exclusive_rate_khz", report.rate_khz(static_cast<double>(alone))},
                          {"exclusive_rate_error_khz", report.rate_error_khz(alone)},
                          {"events_shared_with", Json::object()}};
  }
  for (const auto& [pair, events] : report.tally.overlaps) {
    lines[names[pair.first]]["events_shared_with"][names[pair.second]] = events;
    lines[names[pair.second]]["events_shared_with"][names[pair.first]] = events;
  }
  return lines;
}

/// On a signal, the line that is made for it should take most events.
void warn_of_greedy_lines(const Report& report, std::vector<std::string>& warnings) {
  constexpr std::int64_t enough_events = 20;
  constexpr double large_share = 0.4;
  const Tally& tally = report.tally;
  const std::vector<std::string>& names = report.trigger.sequence.lines;
  if (report.checker->has_seen_signal() || names.size() <= 2) return;
  for (std::size_t line = 1; line < names.size(); ++line) {
    const std::int64_t alone = tally.exclusive_events[line];
    const double share = static_cast<double>(alone) / static_cast<double>(std::max<std::int64_t>(tally.accepted, 1));
    if (alone < enough_events || share < large_share) continue;
    warnings.push_back(fmt::format("{} alone takes {:.0f}% of the rate, {:.0f} ± {:.0f} kHz", names[line], 100 * share,
                                   report.rate_khz(static_cast<double>(alone)), report.rate_error_khz(alone)));
  }
}

}  // namespace

double Report::rate_khz(double events) const {
  return tally.events == 0 ? 0 : crossing_rate_khz * events / static_cast<double>(tally.events);
}

double Report::rate_error_khz(std::int64_t events) const {
  const auto fired = static_cast<double>(events);
  return rate_khz(std::sqrt(fired * (1 - fired / static_cast<double>(std::max<std::int64_t>(tally.events, 1)))));
}

std::vector<std::string> Report::warnings() const {
  std::vector<std::string> lines = warnings_of(trigger.sequence, tally);
  if (checker != nullptr) {
    std::ranges::copy(checker->warnings(), std::back_inserter(lines));
    warn_of_greedy_lines(*this, lines);
  }
  if (sample_kind == SampleKind::mixed)
    lines.emplace_back(
        "the files mix signal with minimum bias, so the lines' shares are neither efficiencies nor rates");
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

std::vector<std::string> Report::last_words() const {
  std::vector<std::string> lines = warnings();
  if (!partial_paths.empty()) lines.push_back("the events so far are in " + joined(partial_paths));
  return lines;
}

std::string Report::json() const {
  const Sequence& sequence = trigger.sequence;
  std::vector<std::string> all_warnings = trigger.notes;
  std::ranges::copy(warnings(), std::back_inserter(all_warnings));
  Json report{{"format_version", format_version},
              {"backend", trigger.device.backend},
              {"hardware", trigger.device.hardware},
              {"sequence", sequence.name},
              {"has_rates", has_rates()},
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
              {"configuration_key", trigger.key()},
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
  report["lines"] = lines_json(*this);
  const BatchCounts& batches = throughput.batches;
  report["batches"] = {{"run", batches.batches}, {"split", batches.split}, {"retried_events", batches.retried_events}};
  if (throughput.benchmark) add_benchmark(report, *throughput.benchmark, sequence);
  report["histograms"] = Json::object();
  report["counters"] = Json::object();
  report["line_histograms"] = Json::object();
  for (const Histograms::Histogram& histogram : tally.histograms.all()) {
    if (histogram.of_line != nullptr) {
      report["line_histograms"][histogram.name] = line_histogram_json(histogram);
    } else {
      report[histogram.is_counters ? "counters" : "histograms"][histogram.name] = histogram_json(histogram);
    }
  }
  if (checker != nullptr) report["physics"] = Json::parse(checker->json());
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace winnow
