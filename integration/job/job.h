// The one event loop. It prints nothing, and sets no signal handler.
#pragma once

#include "integration/job/sink.h"
#include "integration/job/source.h"

namespace winnow {

class OffloadClient;
struct Trigger;

struct JobOptions {
  /// The sequence runs so many times on each batch. Tallies and sinks get each event once.
  int repetitions = 1;
  bool makes_digests = false;
  /// If given, each slice goes there first, and through a stream only if no answer comes.
  OffloadClient* server = nullptr;
  /// Jobs that only `step` may share streams, each as another feeder. Their settings then replace the job's.
  Streams* shared_streams = nullptr;
  int first_feeder = 0;
};

/// What a job has done, besides the counts in the caller's tally.
struct JobCounts {
  BatchCounts batches;
  std::int64_t served_events = 0;
};

/// Takes the events of a source through a sequence, and gives the results to sinks. The memory that it takes on the way
/// stays for later calls. All that it is given must outlive it.
class Job {
 public:
  /// What is downloaded is the most that `settings` or any sink asks for.
  Job(Source& source, const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings,
      std::vector<Sink*> sinks, const JobOptions& options = {});
  Job(Source& source, const Trigger& trigger, std::vector<Sink*> sinks, const JobOptions& options = {});

  /// Takes the pool for `step` now, and not with the first slice.
  void take_memory() { feeder(0); }
  /// From the next slice on.
  void make_digests(bool makes) { options_.makes_digests = makes; }

  /// Processes one slice on the calling thread, and returns false if the source had none. `tally` may be null.
  bool step(Tally* tally);
  /// Processes slices on a thread for each feeder, until the source has no more. An exception on any thread ends them
  /// all through `request_stop`, and is thrown from here.
  void run(Tally& tally);

  const JobCounts& counts() const { return counts_; }

 private:
  /// All that belongs to one slice on its way through.
  struct Place {
    std::unique_ptr<Slice> slice;
    /// One for each sink, or null.
    std::vector<std::unique_ptr<Sink::Part>> parts;
    /// The parts that are not null.
    std::vector<Sink::Part*> receivers;
    JobCounts counts;
  };

  Feeder& feeder(int worker);
  void make_places(int count);
  void make_parts(Place& place) const;
  bool fill(Place& place);
  void process(Place& place, int worker, Tally* tally);
  bool process_on_server(Place& place, Tally* tally) const;
  void hand_in(Place& place);

  Source& source_;
  const Sequence& sequence_;
  std::vector<Sink*> sinks_;
  JobOptions options_;
  bool keeps_events_;
  Streams own_streams_;
  Streams& streams_;
  std::vector<std::unique_ptr<Feeder>> feeders_;
  std::vector<Place> places_;
  JobCounts counts_;
};

}  // namespace winnow
