#pragma once

#include <deque>

#include "integration/benchmark/sample.h"
#include "stream/feeder.h"

namespace winnow {

/// Takes a sample from its file to its tallies as `winnow run` does, with memory that stays from pass to pass.
class FilePasses {
 public:
  FilePasses(Streams& streams, const Sequence& sequence, Sample& sample);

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
  struct Job {
    RecordBatch records;
    std::optional<Tally> tally;
  };

  const Sequence& sequence_;
  Sample& sample_;
  std::int64_t events_per_batch_;
  std::deque<Feeder> feeders_;
  std::vector<Job> jobs_;
};

/// The CPU time to only read the bytes of so many records, into a buffer that stays in the cache.
double bare_read_seconds(Sample& sample, std::int64_t records);

}  // namespace winnow
