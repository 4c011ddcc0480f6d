#include "integration/benchmark/file_rate.h"

#include <chrono>
#include <ctime>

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

bool FilePasses::TimedSource::fill(Slice& slice, int events_per_batch, bool keeps_events) {
  finding_seconds -= seconds_on(CLOCK_THREAD_CPUTIME_ID);
  const bool is_filled = MdfSource::fill(slice, events_per_batch, keeps_events);
  finding_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return is_filled;
}

FilePasses::FilePasses(const Trigger& trigger, const StreamSettings& settings, Sample& sample)
    : sequence_(trigger.sequence),
      sample_(sample),
      events_per_batch_(settings.events_per_batch),
      slices_in_flight_(Conveyor::jobs_in_flight(settings.feeder_count())),
      source_(sample.files_with(1), Checksums::ignore, refuse_damage),
      job_(source_, trigger.sequence, trigger.conditions, settings, {}) {}

std::int64_t FilePasses::warming_records() const {
  const std::int64_t within_budget =
      events_per_batch_ * mdf::budgeted_event_bytes * sample_.record_count() / sample_.held_bytes();
  return 2 * slices_in_flight_ * std::clamp<std::int64_t>(within_budget, 1, events_per_batch_);
}

FilePasses::Pass FilePasses::run(std::int64_t records, Checksums checksums) {
  source_.reopen(sample_.files_with(records), checksums);
  source_.pause_after(records);
  source_.finding_seconds = 0;
  Tally total(sequence_);

  const double start = seconds_on(CLOCK_MONOTONIC);
  const double processor_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  const double collecting_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  job_.run(total);
  return {.events = total.events,
          .seconds = seconds_on(CLOCK_MONOTONIC) - start,
          .processor_seconds = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - processor_start,
          .serial_seconds = source_.finding_seconds + seconds_on(CLOCK_THREAD_CPUTIME_ID) - collecting_start};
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
