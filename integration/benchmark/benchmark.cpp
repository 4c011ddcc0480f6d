#include "integration/benchmark/benchmark.h"

#include <algorithm>
#include <cmath>

#include "device/backend/power.h"
#include "host/system/median.h"
#include "host/system/stop.h"
#include "integration/benchmark/file_rate.h"
#include "integration/benchmark/staged_rate.h"

namespace winnow {
namespace {

constexpr int max_rounds = 5;
constexpr double usual_round_seconds = 0.5;
/// With fewer runs of a batch for each feeder, a round would mostly measure its own start and end.
constexpr std::int64_t min_runs_per_round = 4;

double per(double amount, std::int64_t events) {
  return amount / static_cast<double>(std::max<std::int64_t>(events, 1));
}
double microseconds_per(double seconds, std::int64_t events) { return 1e6 * per(seconds, events); }

std::optional<double> joules_of(const std::vector<int>& devices) {
  double sum = 0;
  for (const int device : devices) {
    const std::optional<double> joules = consumed_joules(device);
    if (!joules) return std::nullopt;
    sum += *joules;
  }
  return sum;
}

class Bench {
 public:
  Bench(const Trigger& trigger, const RunSettings& run, Sample& sample)
      : trigger_(trigger),
        run_(run),
        sample_(sample),
        settings_(trigger.settings_for(run.output_file.empty() ? Download::nothing : Download::for_output)),
        events_(sample.events()),
        repetitions_(run.repetitions) {
    if (repetitions_ != 0) return;
    // A small sample is repeated within the batches, which would otherwise leave a GPU almost empty.
    const std::size_t filling =
        settings_.runs_events_side_by_side ? settings_.feeder_count() * settings_.events_per_batch : 0;
    while (events_.size() < filling) events_.push_back(events_[events_.size() - sample.events().size()]);
    repetitions_ = (runs_for_a_round() + batch_count() - 1) / batch_count();
  }

  Benchmark run() {
    time_staged_batches();
    time_steps();
    time_files();
    time_host();
    return result_;
  }

 private:
  std::int64_t batch_count() const {
    return (std::ssize(events_) + settings_.events_per_batch - 1) / settings_.events_per_batch;
  }
  std::int64_t runs_for_a_round() const { return min_runs_per_round * settings_.feeder_count(); }
  Checksums checksums() const { return run_.ignores_checksums ? Checksums::ignore : Checksums::verify; }

  void time_staged_batches() {
    Streams streams(trigger_.sequence, trigger_.conditions, settings_);
    StagedBatches batches(streams, events_, repetitions_);
    StagedBatches::Round warming = batches.warm_up();
    if (run_.repetitions != 0) {
      rounds_ = static_cast<int>(std::clamp<std::int64_t>(
          std::min(batch_count() * repetitions_ / runs_for_a_round(), repetitions_), 1, max_rounds));
    } else {
      if (warming.seconds < max_rounds * usual_round_seconds) warming = batches.warm_up();
      const double turn_seconds =
          per(warming.seconds, warming.events) * static_cast<double>(std::ssize(events_) * repetitions_);
      rounds_ = turn_seconds < 2 * usual_round_seconds ? max_rounds : 3;
      turns_ = rounds_ * static_cast<std::int64_t>(std::ceil(usual_round_seconds / turn_seconds));
    }

    batches.take_counts();
    const std::optional<double> earlier_joules = joules_of(settings_.devices);
    for (int round = 0; round < rounds_; ++round) {
      const auto [events, seconds] = batches.run(turns_, round, rounds_);
      result_.events += events;
      result_.seconds += seconds;
      result_.staged_hz.push_back(static_cast<double>(events) / seconds);
    }
    const std::optional<double> joules = joules_of(settings_.devices);
    if (joules && earlier_joules && *joules > *earlier_joules) result_.joules = *joules - *earlier_joules;

    const BatchCounts counts = batches.take_counts();
    result_.per_event.bytes_up = per(static_cast<double>(counts.bytes_up), result_.events);
    result_.per_event.bytes_down = per(static_cast<double>(counts.bytes_down), result_.events);
    result_.per_event.planned_bytes = per(static_cast<double>(counts.planned_bytes), result_.events);
  }

  /// Timing the steps keeps a GPU from starting them as one graph, so that is a round of its own.
  void time_steps() {
    StreamSettings settings = settings_;
    settings.time_steps = true;
    Streams streams(trigger_.sequence, trigger_.conditions, settings);
    StagedBatches batches(streams, events_, repetitions_);
    const std::int64_t events = batches.run(turns_, rounds_ - 1, rounds_).events;
    for (const double seconds : batches.take_counts().step_seconds)
      result_.step_microseconds.push_back(microseconds_per(seconds, events));
  }

  void time_files() {
    FilePasses passes(trigger_, settings_, sample_);
    const std::int64_t records =
        std::max<std::int64_t>(result_.events / rounds_ * sample_.record_count() / std::ssize(sample_.events()), 1);
    passes.run(std::min(records, passes.warming_records()), checksums());
    for (int round = 0; round < rounds_; ++round) {
      const FilePasses::Pass pass = passes.run(records, checksums());
      result_.end_to_end_hz.push_back(static_cast<double>(pass.events) / pass.seconds);
    }
  }

  void time_host() {
    constexpr int rounds = 3;
    constexpr int events_in_a_cards_batch = 1000;
    StreamSettings settings = settings_;
    settings.skips_device = true;
    if (settings.runs_events_side_by_side && run_.events_per_batch == 0 && run_.pool_megabytes == 0) {
      // The emulated back end has small batches only because it is slow.
      const int factor = std::max(events_in_a_cards_batch / settings.events_per_batch, 1);
      settings.events_per_batch *= factor;
      settings.pool_bytes *= factor;
    }
    FilePasses passes(trigger_, settings, sample_);
    const std::int64_t records = passes.warming_records();
    passes.run(records, Checksums::ignore);

    std::vector<double> host;
    std::vector<double> with_checksums;
    std::vector<double> serial;
    std::vector<double> read;
    for (int round = 0; round < rounds; ++round) {
      const FilePasses::Pass pass = passes.run(records, Checksums::ignore);
      host.push_back(microseconds_per(pass.processor_seconds, pass.events));
      serial.push_back(microseconds_per(pass.serial_seconds, pass.events));
      with_checksums.push_back(
          run_.ignores_checksums
              ? host.back()
              : microseconds_per(passes.run(records, Checksums::verify).processor_seconds, pass.events));
      read.push_back(microseconds_per(bare_read_seconds(sample_, records), pass.events));
    }
    result_.per_event.host_microseconds = median_of(host);
    result_.per_event.checksum_microseconds = std::max(median_of(with_checksums) - median_of(host), 0.);
    result_.per_event.serial_microseconds = median_of(serial);
    result_.per_event.read_microseconds = median_of(read);
  }

  const Trigger& trigger_;
  const RunSettings& run_;
  Sample& sample_;
  StreamSettings settings_;
  std::vector<const IndexedEvent*> events_;
  /// Each event runs `repetitions_` times in a turn, and the turns are shared out among the rounds.
  std::int64_t repetitions_;
  std::int64_t turns_ = 1;
  int rounds_ = 1;
  Benchmark result_{};
};

}  // namespace

std::optional<Benchmark> run_benchmark(const Trigger& trigger, const RunSettings& settings, Sample& sample) {
  Benchmark result = Bench(trigger, settings, sample).run();
  return is_stop_requested() ? std::nullopt : std::optional{std::move(result)};
}

}  // namespace winnow
