#include "integration/training/threshold_tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/job/report/report.h"
#include "integration/training/tuning_samples.h"
#include "integration/trigger/files_read.h"
#include "integration/trigger/line_thresholds.h"
#include "integration/trigger/sequence_library.h"

namespace winnow {
namespace {

/// A result this far above the wanted rate is a failure, and one this far below is worth a note.
constexpr double rate_tolerance = 0.1;
/// With fewer, a line has nothing to be tuned on.
constexpr int min_signal_events = 10;
/// With fewer within a limit, its rate is a guess.
constexpr double min_background_events = 5;
/// The limits for the curve of efficiency against rate, as multiples of the wanted ones.
constexpr std::array scales{4., 2.8, 2., 1.4, 1., 0.7, 0.5, 0.25};

std::string file_name_of(const std::string& path) { return std::filesystem::path(path).filename(); }

/// Splits NAME=NUMBER.
std::pair<std::string, double> named_number(const std::string& text, std::string_view form, double low, double high) {
  const std::size_t equals = text.rfind('=');
  const char* const end = text.data() + text.size();
  double number = -1;
  if (equals == std::string::npos || std::from_chars(text.data() + equals + 1, end, number).ptr != end ||
      !(number >= low && number <= high))
    throw UsageError(fmt::format("{} with a number from {:g} to {:g}, not '{}'", form, low, high, text));
  return {text.substr(0, equals), number};
}

std::vector<double> weights_in(const ThresholdSettings& settings) {
  constexpr double max_weight = 1e6;
  std::vector<double> weights(settings.signal_files.size(), 1);
  for (const std::string& text : settings.weights) {
    const auto [name, weight] = named_number(text, "--weight takes FILE=WEIGHT", 0, max_weight);
    bool is_known = false;
    for (auto own = weights.begin(); const std::string& file : settings.signal_files) {
      const bool is_named = file == name || file_name_of(file) == name;
      is_known |= is_named;
      if (is_named) *own = weight;
      ++own;
    }
    if (!is_known)
      throw UsageError(
          fmt::format("--weight: no --signal is named {}{}", name, suggestion(name, settings.signal_files)));
  }
  if (std::ranges::max(weights) == 0) throw UsageError("--weight: some signal must weigh more than 0");
  return weights;
}

class Tuning {
 public:
  Tuning(const ThresholdSettings& settings, const Notices& notices)
      : settings_(settings),
        notices_(notices),
        configuration_(settings.run),
        weights_(weights_in(settings)),
        cuts_(movable_cuts(sequence_, sequence_name_of(settings.run.sequence), settings.run.parameter_folder)) {
    for (const std::string& text : settings.budgets) {
      const auto [name, khz] = named_number(text, "--budget takes LINE=KHZ", ThresholdSettings::min_rate_khz,
                                            ThresholdSettings::max_rate_khz);
      const int line = sequence_.line_named(name, "--budget");
      if (std::ranges::none_of(cuts_, [&](const MovableCut& cut) { return std::ranges::count(cut.lines, line) != 0; }))
        throw UsageError(fmt::format("--budget: {} has no threshold that may move; name some with tune=[...]", name));
      budgets_khz_[line] = khz;
    }
    if (budgets_khz_.empty()) total_khz_ = total_khz_.value_or(ThresholdSettings::usual_rate_khz);
    std::erase_if(cuts_, [&](const MovableCut& cut) { return !total_khz_ && !has_budget(cut); });
    if (cuts_.empty()) throw UsageError(sequence_.name + " has no threshold that may move; name some with tune=[...]");
    std::ranges::for_each(configuration_.notes, notices.note);
  }

  const Sequence& sequence() const { return sequence_; }

  TunedThresholds run() {
    for (const std::string& file : settings_.signal_files) signals_.push_back(record(file, /*is_signal=*/true));
    background_ = record(settings_.run.input, /*is_signal=*/false);
    const TuningSamples samples(sequence_, cuts_, background_, signals_);
    check_statistics(samples);
    const std::vector<MovableCut> all_free = cuts_;
    // The signals say nothing of a line that never fires on them, so it stays as it is if the rate allows.
    std::vector<std::string> idle;
    for (MovableCut& cut : cuts_) {
      if (cut.is_listed || has_budget(cut) || samples.signal_events_of(cut) >= min_signal_events) continue;
      if (cut.sign() * cut.configured > cut.sign() * cut.values.front()) cut.values.front() = cut.configured;
      cut.values.resize(1);
      if (idle.empty() || idle.back() != sequence_.lines[cut.lines.front()])
        idle.push_back(sequence_.lines[cut.lines.front()]);
    }
    search(samples);
    if (!idle.empty() && !excess_.empty()) {
      cuts_ = all_free;
      search(samples);
    } else if (!idle.empty()) {
      notices_.note(fmt::format("no signal fires {}, whose thresholds stay as they were", some_of(idle)));
    }
    if (!excess_.empty()) throw std::runtime_error(excess_);
    if (const double reached = rate_khz(result_.all_events.background);
        total_khz_ && reached < (1 - rate_tolerance) * *total_khz_)
      notices_.note(
          fmt::format("it ends at {:.0f} kHz, since no looser value that fits would keep more signal", reached));
    return result_;
  }

 private:
  bool has_budget(const MovableCut& cut) const {
    return std::ranges::any_of(cut.lines, [&](int line) { return budgets_khz_.contains(line); });
  }

  RecordedSample record(const std::string& input, bool is_signal) {
    RunSettings settings = settings_.run;
    settings.input = input;
    Study study(settings);
    ThresholdScan sink(study, cuts_, is_signal);
    const std::int64_t flagged = study.run(sink, notices_);
    flagged_events_ += flagged;
    if (flagged > 0) notices_.note(input + ": its flagged events are left out");
    if (sink.sample().events.empty())
      throw std::runtime_error(input +
                               (is_signal ? " has no signal that can be reconstructed" : " has no sound event"));
    return std::move(sink.sample());
  }

  void check_statistics(const TuningSamples& samples) const {
    const auto check = [&](const std::string& what, double khz) {
      const double needed = min_background_events * crossing_rate_khz / khz;
      if (static_cast<double>(background_.events.size()) >= needed) return;
      throw std::runtime_error(
          fmt::format("{:g} kHz for {} needs at least {:.0f} minimum-bias events, and there are {}", khz, what, needed,
                      background_.events.size()));
    };
    if (total_khz_) check("all lines", *total_khz_);
    for (const auto& [line, khz] : budgets_khz_) check(sequence_.lines[line], khz);
    for (const MovableCut& cut : cuts_) {
      if (!has_budget(cut) || total_khz_ || samples.signal_events_of(cut) > 0) continue;
      throw std::runtime_error(fmt::format("{0} fires on no signal; `winnow check --flow {0}` tells why",
                                           sequence_.lines[cut.lines.front()]));
    }
  }

  /// The signals, and then the background.
  std::vector<checker::ScannedSample> scanned(const TuningSamples& samples, Share share) const {
    std::vector<checker::ScannedSample> all;
    for (auto weight = weights_.begin(); const RecordedSample& signal : signals_)
      all.emplace_back(samples.scanned(signal, share, total_khz_.has_value())).weight = *weight++;
    all.push_back(samples.scanned(background_, share, total_khz_.has_value()));
    return all;
  }

  void search(const TuningSamples& samples) {
    checker::CutMenu menu = samples.menu();
    if (total_khz_) menu.max_share = *total_khz_ / crossing_rate_khz;
    for (auto own = menu.lines.begin(); const int line : samples.lines()) {
      if (budgets_khz_.contains(line)) own->max_share = budgets_khz_.at(line) / crossing_rate_khz;
      ++own;
    }
    const std::vector<checker::ScannedSample> tuned_on = scanned(samples, Share::tuned_on);
    const std::vector<checker::ScannedSample> held_out = scanned(samples, Share::held_out);
    const std::vector<checker::ScannedSample> all = scanned(samples, Share::all);
    const auto settings =
        checker::choose_steps(menu, tuned_on.back(), std::span{tuned_on}.first(signals_.size()), scales);
    const std::vector<int>& steps = settings[std::ranges::find(scales, 1.) - scales.begin()];

    const auto yield = [&](const std::vector<checker::ScannedSample>& events, const std::vector<int>& at) {
      Yield kept;
      for (const checker::ScannedSample& sample : events)
        kept.signals.push_back({sample.kept_at(menu, at), std::ssize(sample.is_kept)});
      kept.background = kept.signals.back();
      kept.signals.pop_back();
      return kept;
    };
    result_ = {.all_events = yield(all, steps), .held_out = yield(held_out, steps), .flagged_events = flagged_events_};
    for (const std::vector<int>& other : settings) result_.curve.push_back(yield(held_out, other));
    for (const std::string& file : settings_.signal_files) result_.signal_names.push_back(file_name_of(file));
    for (auto step = steps.begin(); const MovableCut& cut : cuts_) {
      for (const int line : cut.lines)
        result_.chosen.emplace_back(sequence_.lines[line] + '.' + cut.name, cut.values[*step]);
      ++step;
    }
    std::ranges::sort(result_.chosen);

    excess_.clear();
    const auto check = [&](const std::string& what, const checker::Ratio& kept, double khz) {
      if (rate_khz(kept) > (1 + rate_tolerance) * khz)
        excess_ = fmt::format("the tightest thresholds leave {} at {:.1f} kHz, above the {:g} that are wanted", what,
                              rate_khz(kept), khz);
    };
    if (total_khz_) check("all lines together", yield(tuned_on, steps).background, *total_khz_);
    for (int place = 0; const int line : samples.lines()) {
      const auto fired = [&](const checker::ScannedSample& events) {
        return checker::Ratio{std::ssize(events.events_of(menu, place, steps)), std::ssize(events.is_kept)};
      };
      result_.lines.push_back({sequence_.lines[line], fired(all.back()), fired(held_out.back())});
      if (budgets_khz_.contains(line)) check(sequence_.lines[line], fired(tuned_on.back()), budgets_khz_.at(line));
      ++place;
    }
  }

  const ThresholdSettings& settings_;
  const Notices& notices_;
  const Configuration configuration_;
  const Sequence& sequence_ = configuration_.sequence;
  std::vector<double> weights_;
  std::vector<MovableCut> cuts_;
  std::optional<double> total_khz_ = settings_.rate_khz;
  std::map<int, double> budgets_khz_;

  std::vector<RecordedSample> signals_;
  RecordedSample background_;
  std::int64_t flagged_events_ = 0;
  TunedThresholds result_;
  /// Which limit the latest search has missed, if any.
  std::string excess_;
};

}  // namespace

TunedThresholds tune_thresholds(const ThresholdSettings& settings, const Notices& notices) {
  const RunSettings& run = settings.run;
  if (run.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (settings.signal_files.empty()) throw UsageError("no signal: give --signal FILE");
  if (settings.output_folder.empty()) throw UsageError("no output folder: give --output DIR");

  Tuning tuning(settings, notices);
  const std::string path = fmt::format("{}/{}", settings.output_folder, thresholds_file_name(tuning.sequence().name));
  // It may renew the thresholds that it has read. What it does not move stays in the file.
  LineThresholds thresholds = thresholds_in(run.parameter_folder, tuning.sequence());
  refuse_clashes(files_read({.input = run.input, .geometry_folder = run.geometry_folder, .sequence = run.sequence}),
                 {path, settings.page_file});
  for (const std::string& file : settings.signal_files)
    refuse_clashes(files_read({.input = file}), {path, settings.page_file});
  create_folder(settings.output_folder);
  std::optional<File> page;
  if (!settings.page_file.empty()) page = File::create(settings.page_file);

  TunedThresholds tuned = tuning.run();
  tuned.path = path;
  for (const auto& [property, value] : tuned.chosen) thresholds.chosen[property] = value;
  write_text(path, parameter_file_text(thresholds, fmt::format("winnow thresholds on {}: {}", file_name_of(run.input),
                                                               tuned.summary())));
  if (page) {
    const std::string text = tuned.page();
    page->write(std::as_bytes(std::span{text}));
    page->close();
  }
  return tuned;
}

}  // namespace winnow
