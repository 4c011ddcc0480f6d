#include "integration/training/threshold_scan.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/validators/signal_tally.h"
#include "integration/job/job.h"
#include "integration/job/memory_source.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

/// A threshold with fewer choices stays at its tightest.
void set_step(Sequence& sequence, const Thresholds& thresholds, int step) {
  for (const auto& [property, values] : thresholds.choices)
    set_property(sequence, property, fmt::format("{}", values[std::min<std::size_t>(step, values.size() - 1)]));
}

StreamSettings one_at_a_time(StreamSettings settings) {
  settings.events_per_batch = 1;
  settings.pool_bytes = settings.event_bytes;
  return settings;
}

/// Runs single events again, with a trigger of its own whose properties may change in between.
struct Rerun {
  Rerun(const RunSettings& settings, const RunGeometry& geometry, EventSink::Receiver receive)
      : trigger(settings, geometry),
        sink(Download::tables, std::move(receive)),
        job(source, trigger.sequence, trigger.conditions, one_at_a_time(trigger.stream_settings), {&sink}) {}

  void run(const IndexedEvent& event) {
    const Feeder::Entry entry{&event};
    source.offer({&entry, 1});
    job.step(nullptr);
  }

  Trigger trigger;
  MemorySource source;
  EventSink sink;
  Job job;
};

}  // namespace

/// The study's job has run an event with every threshold at its first choice. This runs it at the second, and so on
/// while one of their lines fires.
class ThresholdScan::Scanner : public Sink::Part {
 public:
  explicit Scanner(ThresholdScan& scan) : scan_(scan) {}

  void add(const JobEvent& event) override {
    event.naming_origin([&] { scan(event); });
  }

  void hand_in() override {
    for (checker::ScannedEvent& event : std::exchange(scanned_, {})) {
      ++scan_.sample_.event_count;
      if (event.fires_another_line || std::ranges::max(event.steps_passed) > 0)
        scan_.sample_.events.push_back(std::move(event));
    }
  }

 private:
  void scan(const JobEvent& event) {
    const std::vector<std::string>& names = event.result.sequence.lines;
    const Thresholds& thresholds = scan_.thresholds_;
    checker::ScannedEvent scanned{.steps_passed = std::vector<int>(thresholds.choices.size())};
    signal_.reset();
    for (int step = 0; std::ranges::count(scanned.steps_passed, step) != 0 && !scanned.fires_another_line; ++step) {
      step == 0 ? read_lines(event) : run_again(event.result.event, step);
      if (is_flagged_ || (signal_ && !signal_->is_reconstructible)) return;
      for (int threshold = 0; const auto& [property, values] : thresholds.choices) {
        const auto line = std::ranges::find(names, property.substr(0, property.find('.'))) - names.begin();
        if (fired_.at(line) && step < std::ssize(values)) scanned.steps_passed[threshold] = step + 1;
        fired_[line] = false;
        ++threshold;
      }
      scanned.fires_another_line = std::ranges::count(fired_, true) != 0;
    }
    scanned_.push_back(std::move(scanned));
  }

  void run_again(const IndexedEvent& event, int step) {
    if (!rerun_) {
      rerun_ = std::make_unique<Rerun>(scan_.settings_, scan_.geometry_,
                                       [this](const JobEvent& again) { read_lines(again); });
    }
    set_step(rerun_->trigger.sequence, scan_.thresholds_, step);
    rerun_->run(event);
  }

  void read_lines(const JobEvent& event) {
    const EventResult& result = event.result;
    fired_.assign(result.sequence.lines.size(), false);
    is_flagged_ = result.state.faults != 0;
    if (is_flagged_) return;
    if (!scan_.is_signal_) {
      for (int line = 0; line < std::ssize(fired_); ++line) fired_[line] = result.bits.fired(line);
      return;
    }
    if (!signal_) {
      const std::vector<Bank> banks = result.event.banks();
      const std::vector<TreeParticle> members = checker::read_signal(banks);
      if (members.empty()) throw std::runtime_error("it has no signal; make it with winnow simulate --process");
      signal_.emplace(members, checker::EventTruth(banks, &result.conditions.scifi), event.reconstructed().tracks);
    }
    for (const auto& [line, tracks] : event.reconstructed().selected)
      fired_[line] = fired_[line] || signal_->holds(tracks);
  }

  ThresholdScan& scan_;
  std::unique_ptr<Rerun> rerun_;
  std::vector<checker::ScannedEvent> scanned_;

  // These are about the event that is being scanned, at its latest step.
  std::optional<checker::SignalTracks> signal_;
  std::vector<bool> fired_;
  bool is_flagged_ = false;
};

ThresholdScan::ThresholdScan(Study& study, const RunSettings& settings, const Thresholds& thresholds, bool is_signal)
    : settings_(settings), geometry_(study.geometry()), thresholds_(thresholds), is_signal_(is_signal) {
  set_step(study.trigger().sequence, thresholds, 0);
}

std::unique_ptr<Sink::Part> ThresholdScan::make_part() { return std::make_unique<Scanner>(*this); }

}  // namespace winnow
