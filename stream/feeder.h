#pragma once

#include <functional>
#include <utility>

#include "host/mdf/record_batch.h"
#include "stream/batch.h"
#include "stream/results/tally.h"

namespace winnow {

/// One host thread's way through a stream. It stages events, sleeps while they run, runs those again that overflowed,
/// and hands on the results in their first order.
class Feeder {
 public:
  /// An event to process. It must last until its result has been received, unless it is from `records`. Without a tally
  /// it is not counted.
  struct Entry {
    const IndexedEvent* event;
    Tally* tally = nullptr;
    RecordBatch* records = nullptr;
    RecordBatch::Place place_in_records{};
    /// If given, it stands in for the event, which has no banks.
    const SavedEvent* saved = nullptr;

    const IndexedEvent& recall() const { return records != nullptr ? records->recall(place_in_records) : *event; }
  };
  /// Gives the next entry, or one with a null event at the end.
  using Source = std::function<Entry()>;
  using Receiver = std::function<void(const EventResult& result)>;

  /// The stream's device must be selected. After that any one thread may use the feeder.
  explicit Feeder(Stream& stream);

  /// Runs the sequence `repetitions` times on each event, in as many batches as that takes. Each counts once.
  void process(const Source& next, int repetitions, const Receiver& receive);
  void process(RecordBatch& records, Tally* tally, int repetitions, const Receiver& receive);
  void process(std::span<const IndexedEvent> events, Tally* tally, const Receiver& receive);

  /// The parts of `process`, for running one batch again and again. `stage` returns false if the batch is full.
  bool stage(Entry entry);
  void run(int repetitions, const Receiver& receive);

  /// Turns the digests on or off, from the next batch on.
  void make_digests(bool makes) { makes_digests_ = makes; }
  /// The counts since the last call.
  BatchCounts take_counts() { return std::exchange(counts_, {}); }

 private:
  struct Member : Entry {
    int place;  // its index in the batch, or `none` if its plan is too large
  };

  /// An event that needs another plan than its own, with the results of its latest try.
  struct Retry {
    const Member* member;
    std::vector<int> wanted_rows;
    int tries = 0;
    std::size_t filled_bytes = 0;  // summed over all tries
    EventState state{};
    std::vector<std::uint32_t> bits;
    std::vector<std::byte> returned;
    std::vector<std::uint64_t> sums;
  };

  void clear();
  std::vector<Retry> run_retries(int repetitions);
  bool plan_retry(const Retry& retry);
  bool take_result(Retry& retry, int place) const;
  void deliver(const Member& member, const EventState& state, EventBits bits, std::span<std::byte> returned,
               const Receiver& receive) const;

  Stream& stream_;
  bool makes_digests_;
  BatchCounts counts_;
  EventPlanner planner_;
  Batch batch_;
  Batch retry_batch_;
  std::vector<Member> members_;
  /// The tally of each group. Consecutive events with the same tally form a group, and share their sums.
  std::vector<Tally*> groups_;
};

}  // namespace winnow
