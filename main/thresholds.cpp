#include <fmt/core.h>

#include <algorithm>

#include "checker/statistics/threshold_search.h"
#include "checker/validators/signal_tally.h"
#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "integration/trigger/files_read.h"
#include "integration/trigger/line_thresholds.h"
#include "integration/trigger/sequence_library.h"
#include "main/commands.h"
#include "main/event_loop.h"
#include "main/options.h"
#include "main/report.h"
#include "stream/results/reconstruction.h"
#include "stream/results/tally.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

using checker::ScannedEvent;
using checker::ScannedSample;

constexpr double lowest_rate_khz = 700;
constexpr double highest_rate_khz = 1600;
/// A result this far from the wanted rate is a failure.
constexpr double rate_tolerance = 0.1;

/// Runs an event with every knob at its first step, then at its second, and so on while one of their lines fires.
struct Scanner {
  const Thresholds& thresholds;
  Workbench& bench;
  RawEvent banks;
  bool is_signal;

  std::optional<checker::SignalTracks> signal;
  bool is_flagged = false;

  /// Nothing for a signal that cannot be reconstructed, or for a flagged event, which says nothing about a threshold.
  std::optional<ScannedEvent> scan() {
    const std::vector<std::string>& names = bench.trigger.sequence.lines;
    ScannedEvent scanned{.steps_passed = std::vector<int>(thresholds.choices.size())};
    for (int step = 0; std::ranges::count(scanned.steps_passed, step) != 0 && !scanned.fires_another_line; ++step) {
      std::vector<bool> fired = lines_at(step);
      if (is_flagged || (signal && !signal->is_reconstructible)) return std::nullopt;
      for (int knob = 0; const auto& [property, values] : thresholds.choices) {
        const auto line = std::ranges::find(names, property.substr(0, property.find('.'))) - names.begin();
        if (fired.at(line) && step < std::ssize(values)) scanned.steps_passed[knob] = step + 1;
        fired[line] = false;
        ++knob;
      }
      scanned.fires_another_line = std::ranges::count(fired, true) != 0;
    }
    return scanned;
  }

  /// Of a signal, those that fire on its own tracks.
  std::vector<bool> lines_at(int step) {
    for (const auto& [property, values] : thresholds.choices) {
      set_property(bench.trigger.sequence, property,
                   fmt::format("{}", values[std::min<std::size_t>(step, values.size() - 1)]));
    }
    std::vector<bool> fired(bench.trigger.sequence.lines.size());
    bench.run(banks, [&](const EventResult& result) {
      is_flagged = result.state.faults != 0;
      if (is_flagged) return;
      if (!is_signal) {
        const EventState& state = result.state;
        for (int line = 0; line < std::ssize(fired); ++line) fired[line] = state.fired(line);
        return;
      }
      const ReconstructedEvent event = collect_reconstruction(result);
      if (!signal) {
        const std::vector<TreeParticle> members = checker::read_signal(banks);
        if (members.empty()) throw std::runtime_error("it has no signal; make it with winnow simulate --process");
        signal.emplace(members, checker::EventTruth(banks, &result.conditions.scifi), event.tracks);
      }
      for (const auto& [line, tracks] : event.selected) fired[line] = fired[line] || signal->holds(tracks);
    });
    return fired;
  }
};

ScannedSample scan_sample(RunSettings settings, const std::string& input, const Thresholds& thresholds, bool is_signal,
                          int& status) {
  ScannedSample sample;
  settings.input = input;
  const int own_status = study_events(settings, [&](Workbench& bench, RawEvent banks) -> Sequel {
    return [&sample, event = Scanner{thresholds, bench, banks, is_signal}.scan()] {
      if (!event) return;
      ++sample.event_count;
      if (event->fires_another_line || std::ranges::max(event->steps_passed) > 0) sample.events.push_back(*event);
    };
  });
  status = std::max(status, own_status);
  if (own_status != exit_status::done) print_problem(input + ": its flagged events are left out");
  if (sample.event_count == 0)
    throw std::runtime_error(input + (is_signal ? " has no signal that can be reconstructed" : " has no sound event"));
  return sample;
}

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

int thresholds_command(const Arguments& arguments) {
  RunSettings settings{.sequence = RunSettings::default_sequence};
  std::vector<std::string> signal_files;
  std::optional<double> rate_khz = 1000;
  std::string folder;
  Options options("winnow thresholds --mdf FILES --signal FILE... --output DIR [OPTION]...");
  options.text("mdf", "A,B", settings.input, "minimum-bias events, one text file that lists them, or - for a pipe");
  options.texts("signal", "FILE", signal_files, "simulated events of one signal; repeat it for each");
  options.real("rate", "KHZ", rate_khz, lowest_rate_khz, highest_rate_khz,
               "the rate to aim for, of all lines together (default 1000)");
  options.text("output", "DIR", folder, "where to write the thresholds, for --parameters DIR");
  options.text("sequence", "NAME", settings.sequence, "the sequence to tune (default hlt1_pp)");
  options.text("geometry,g", "DIR", settings.geometry_folder,
               "folder of geometry dumps (default the built-in detector)");
  options.text("parameters", "DIR", settings.parameter_folder, "parameter files that replace the built-in ones");
  if (!options.parse(arguments)) return exit_status::done;
  if (settings.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (signal_files.empty()) throw UsageError("no signal: give --signal FILE");
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  Sequence sequence = configure_sequence(all_sequences(), settings.sequence, {});
  LineThresholds thresholds = thresholds_in(settings.parameter_folder, sequence);
  if (thresholds.choices.empty()) thresholds.choices = built_in_thresholds(sequence).choices;
  check_choices(thresholds, sequence);
  const std::string path = fmt::format("{}/{}", folder, thresholds_file_name(settings.sequence));
  // It may renew the thresholds that it has read, whose choices it keeps.
  refuse_clashes(files_read({.input = settings.input, .geometry_folder = settings.geometry_folder}), {path});
  for (const std::string& file : signal_files) refuse_clashes(files_read({.input = file}), {path});
  int status = exit_status::done;
  create_folder(folder);
  std::vector<ScannedSample> signals;
  signals.reserve(signal_files.size());
  for (const std::string& file : signal_files) signals.push_back(scan_sample(settings, file, thresholds, true, status));
  const ScannedSample background = scan_sample(settings, settings.input, thresholds, false, status);

  std::vector<int> step_counts;
  for (const auto& [property, values] : thresholds.choices) step_counts.push_back(static_cast<int>(values.size()));
  const double wanted_khz = rate_khz.value_or(0);
  const double crossing_rate_khz = crossing_rate_hz / 1e3;
  const std::vector<int> steps =
      checker::choose_steps(step_counts, background, signals, wanted_khz / crossing_rate_khz);
  const double reached_khz = crossing_rate_khz * background.share_at(steps);
  if (std::abs(reached_khz / wanted_khz - 1) > rate_tolerance) {
    throw std::runtime_error(
        fmt::format("on these {} events the search ends at {:.0f} kHz; give more events or other choices",
                    background.event_count, reached_khz));
  }

  for (int knob = 0; const auto& [property, values] : thresholds.choices) {
    fmt::print("{:<56}{:>10}\n", property, thresholds.chosen[property] = values[steps[knob++]]);
  }
  std::string origin = fmt::format("winnow thresholds --rate {}: {:.0f} kHz on {} events of {}", wanted_khz,
                                   reached_khz, background.event_count, file_name_of(settings.input));
  fmt::print("\n{:.0f} kHz on {} events\n", reached_khz, background.event_count);
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const std::string line = fmt::format("{:.1f}% of {} in {}", 100 * signals[index].share_at(steps),
                                         signals[index].event_count, file_name_of(signal_files[index]));
    fmt::print("{}\n", line);
    origin += "; " + line;
  }
  write_text(path, parameter_file_text(thresholds, origin));
  return status;
}

}  // namespace winnow
