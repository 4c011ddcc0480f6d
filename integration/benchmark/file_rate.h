#pragma once

#include "integration/benchmark/sample.h"
#include "integration/job/job.h"
#include "integration/job/mdf_source.h"
#include "integration/trigger/trigger.h"

namespace winnow {

/// Takes a sample from its file to its tallies as `winnow run` does, with memory that stays from pass to pass.
class FilePasses {
 public:
  FilePasses(const Trigger& trigger, const StreamSettings& settings, Sample& sample);

  struct Pass {
    std::int64_t events;
    double seconds;
    /// The CPU time of all threads, and of the two that find the records and collect the results.
    double processor_seconds;
    double serial_seconds;
  };

  /// The number of records that pass through all the memory twice, after which none is allocated or touched for the
  /// first time.
  std::int64_t warming_records() const;
  Pass run(std::int64_t records, Checksums checksums);

 private:
  /// Adds up the processor time that finding the records takes.
  struct TimedSource : MdfSource {
    using MdfSource::MdfSource;
    bool fill(Slice& slice, int events_per_batch, bool keeps_events) override;

    double finding_seconds = 0;
  };

  const Sequence& sequence_;
  Sample& sample_;
  std::int64_t events_per_batch_;
  std::int64_t slices_in_flight_;
  TimedSource source_;
  Job job_;
};

/// The CPU time to only read the bytes of so many records, into a buffer that stays in the cache.
double bare_read_seconds(Sample& sample, std::int64_t records);

}  // namespace winnow
