#include "integration/training/threshold_tuning.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "integration/job/report/report.h"
#include "integration/training/threshold_scan.h"
#include "integration/trigger/files_read.h"
#include "integration/trigger/line_thresholds.h"
#include "integration/trigger/sequence_library.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

using checker::ScannedSample;

/// A result this far from the wanted rate is a failure.
constexpr double rate_tolerance = 0.1;

/// Scans one sample after the other with the same settings.
struct SampleScans {
  RunSettings settings;
  const Thresholds& thresholds;
  const Notices& notices;
  bool has_noted_settings = false;
  std::int64_t flagged_events = 0;

  ScannedSample scan(const std::string& input, bool is_signal) {
    settings.input = input;
    Study study(settings);
    if (!std::exchange(has_noted_settings, true)) std::ranges::for_each(study.trigger().notes, notices.note);
    ThresholdScan sink(study, settings, thresholds, is_signal);
    const std::int64_t flagged = study.run(sink, notices);
    flagged_events += flagged;
    if (flagged > 0) notices.note(input + ": its flagged events are left out");
    if (sink.sample().event_count == 0)
      throw std::runtime_error(input +
                               (is_signal ? " has no signal that can be reconstructed" : " has no sound event"));
    return std::move(sink.sample());
  }
};

void check_choices(const Thresholds& thresholds, Sequence& sequence) {
  const std::string file = thresholds_file_name(sequence.name);
  if (thresholds.choices.empty())
    throw UsageError(fmt::format("no thresholds to choose: put {} in --parameters DIR", file));
  std::vector<std::string> lines = sequence.lines;
  for (const auto& [property, values] : thresholds.choices) {
    const auto refuse = [&, &name = property](std::string_view why) {
      throw std::runtime_error(fmt::format("{}: {} {}", file, name, why));
    };
    for (const float value : values) set_property(sequence, property, fmt::format("{}", value));
    const bool rises = property.find(".min_") != std::string::npos;
    if (values.empty()) refuse("needs values");
    if (rises ? !std::ranges::is_sorted(values) : !std::ranges::is_sorted(values, std::greater{})) {
      refuse("must go from the loosest value to the tightest");
    }
    if (std::erase(lines, property.substr(0, property.find('.'))) == 0) refuse("must be the only threshold of a line");
  }
}

std::string file_name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

std::string TunedThresholds::Signal::text() const {
  return fmt::format("{:.1f}% of {} in {}", 100 * efficiency, events, file_name);
}

TunedThresholds tune_thresholds(const ThresholdSettings& settings, const Notices& notices) {
  const auto& [run, signal_files, wanted_khz, folder] = settings;
  if (run.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (signal_files.empty()) throw UsageError("no signal: give --signal FILE");
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  Sequence sequence = sequence_named(sequence_name_of(run.sequence));
  LineThresholds thresholds = thresholds_in(run.parameter_folder, sequence);
  if (thresholds.choices.empty()) thresholds.choices = built_in_thresholds(sequence).choices;
  check_choices(thresholds, sequence);
  const std::string path = fmt::format("{}/{}", folder, thresholds_file_name(run.sequence));
  // It may renew the thresholds that it has read, whose choices it keeps.
  refuse_clashes(files_read({.input = run.input, .geometry_folder = run.geometry_folder}), {path});
  for (const std::string& file : signal_files) refuse_clashes(files_read({.input = file}), {path});
  create_folder(folder);
  SampleScans scans{run, thresholds, notices};
  std::vector<ScannedSample> signals;
  signals.reserve(signal_files.size());
  for (const std::string& file : signal_files) signals.push_back(scans.scan(file, /*is_signal=*/true));
  const ScannedSample background = scans.scan(run.input, /*is_signal=*/false);

  std::vector<int> step_counts;
  for (const auto& [property, values] : thresholds.choices) step_counts.push_back(static_cast<int>(values.size()));
  const double crossing_rate_khz = crossing_rate_hz / 1e3;
  const std::vector<int> steps =
      checker::choose_steps(step_counts, background, signals, wanted_khz / crossing_rate_khz);
  const double reached_khz = crossing_rate_khz * background.share_at(steps);
  if (std::abs(reached_khz / wanted_khz - 1) > rate_tolerance) {
    throw std::runtime_error(
        fmt::format("on these {} events the search ends at {:.0f} kHz; give more events or other choices",
                    background.event_count, reached_khz));
  }

  TunedThresholds tuned{
      .rate_khz = reached_khz, .events = background.event_count, .flagged_events = scans.flagged_events, .path = path};
  for (auto step = steps.begin(); const auto& [property, values] : thresholds.choices)
    tuned.chosen.emplace_back(property, thresholds.chosen[property] = values[*step++]);
  std::string origin = fmt::format("winnow thresholds --rate {}: {:.0f} kHz on {} events of {}", wanted_khz,
                                   reached_khz, background.event_count, file_name_of(run.input));
  for (std::size_t index = 0; index < signals.size(); ++index) {
    tuned.signals.push_back(
        {file_name_of(signal_files[index]), signals[index].share_at(steps), signals[index].event_count});
    origin += "; " + tuned.signals.back().text();
  }
  write_text(path, parameter_file_text(thresholds, origin));
  return tuned;
}

}  // namespace winnow
