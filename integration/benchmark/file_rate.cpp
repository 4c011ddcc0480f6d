#include "integration/benchmark/file_rate.h"

#include <chrono>
#include <ctime>

#include "host/system/stop.h"
#include "stream/conveyor.h"

namespace winnow {
namespace {

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::duration<double>(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec))
      .count();
}

}  // namespace

FilePasses::FilePasses(Streams& streams, const Sequence& sequence, Sample& sample)
    : sequence_(sequence),
      sample_(sample),
      events_per_batch_(streams.settings().events_per_batch),
      jobs_(Conveyor::jobs_in_flight(streams.settings().feeder_count())) {
  for (int feeder = 0; feeder < streams.settings().feeder_count(); ++feeder)
    feeders_.emplace_back(streams.of_feeder(feeder));
}

std::int64_t FilePasses::warming_records() const {
  const std::int64_t within_budget =
      events_per_batch_ * mdf::budgeted_event_bytes * sample_.record_count() / sample_.held_bytes();
  return 2 * std::ssize(jobs_) * std::clamp<std::int64_t>(within_budget, 1, events_per_batch_);
}

FilePasses::Pass FilePasses::run(std::int64_t records, Checksums checksums) {
  MdfReader reader(
      sample_.files_with(records), [](Damage damage) { throw DamagedRecord(std::move(damage)); }, checksums);
  Tally total(sequence_);
  double finding_seconds = 0;
  const auto find = [&](int job) {
    finding_seconds -= seconds_on(CLOCK_THREAD_CPUTIME_ID);
    const std::int64_t found =
        jobs_[job].records.find(reader, std::min(records, events_per_batch_), RecordBatch::Lifetime::brief);
    records -= found;
    finding_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID);
    return found > 0;
  };
  const auto make_worker = [&](int worker) -> Conveyor::Work {
    return [&, worker](int job) {
      feeders_[worker].process(jobs_[job].records, &jobs_[job].tally.emplace(sequence_), 1,
                               [](const EventResult& /*result*/) {});
    };
  };
  const auto collect = [&](int job) {
    total.merge(*jobs_[job].tally);
    jobs_[job].records.clear();
  };
  const auto weight = [&](int job) { return jobs_[job].records.weight(); };

  const double start = seconds_on(CLOCK_MONOTONIC);
  const double processor_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  const double collecting_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  Conveyor{find, make_worker, collect, request_stop, weight}.run(static_cast<int>(feeders_.size()));
  return {.events = total.events,
          .seconds = seconds_on(CLOCK_MONOTONIC) - start,
          .processor_seconds = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - processor_start,
          .serial_seconds = finding_seconds + seconds_on(CLOCK_THREAD_CPUTIME_ID) - collecting_start};
}

double bare_read_seconds(Sample& sample, std::int64_t records) {
  constexpr std::size_t buffer_bytes = 256 << 10;
  const File file = File::open(sample.files_with(records).front());
  std::vector<std::byte> buffer(buffer_bytes);
  const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  std::uint64_t bytes = 0;
  while (const std::size_t count = file.read_at(bytes, buffer)) bytes += count;
  const double records_read =
      static_cast<double>(bytes) / static_cast<double>(sample.bytes()) * static_cast<double>(sample.record_count());
  return (seconds_on(CLOCK_THREAD_CPUTIME_ID) - start) * static_cast<double>(records) / records_read;
}

}  // namespace winnow
