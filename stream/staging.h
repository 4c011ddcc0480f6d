// The host's side of a batch: its banks, its memory plan and its results, in pinned memory.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "stream/event_result.h"
#include "stream/memory_plan.h"
#include "stream/run_conditions.h"

namespace winnow {

struct StreamSettings {
  int events_per_batch;
  std::size_t pool_bytes;
  /// The most events that are in the pool together.
  int events_per_pass;
  bool make_digests = false;
  bool download_tables = false;
  /// Of those, only the few that the output file needs.
  bool download_reports = false;
  bool time_steps = false;
};

/// Consecutive events that are in the pool together. There come their states, their slots, their banks, and then
/// each table for all of them, so that everything moves in a few copies.
struct PlannedPass {
  struct Download {
    int after_step;  // or `none`, for after the whole sequence
    std::size_t pool_offset;
    std::size_t bytes;
    std::byte* destination;
  };

  int event_count;
  /// States, slots and banks, as they go to the start of the pool. The first two come back, to `returned`.
  std::span<std::byte> upload;
  std::span<std::byte> returned;
  std::size_t slots_offset;
  std::size_t pool_bytes;
  std::vector<Download> downloads;
};

/// What an event gets beyond its planned capacities.
struct Room {
  /// For an event that fits in no way: only its identity is decoded, and it is flagged.
  bool is_refused = false;
  Generosity planned;
  int wanted_factor = 1;
  std::vector<int> wanted_rows;  // of each buffer, or empty
};

class Staging {
 public:
  Staging(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings);

  /// Takes as many of the first events as fit, and returns their number. With 0, the earlier batch is intact.
  int load(std::span<const RawEvent> events, const Room& room = {});

  const std::vector<PlannedPass>& passes() const { return passes_; }
  EventResult result(int event) const { return results_[event]; }

 private:
  struct MeasuredEvent {
    SortedBanks banks;
    /// The detectors whose banks are uploaded are `done` in it.
    EventState state;
    std::vector<int> rows;  // of each buffer

    std::span<const Bank> uploaded(Detector detector) const {
      return state.has(bit_of(detector)) ? banks.of(detector) : std::span<const Bank>{};
    }
  };

  /// The bytes that some events need.
  struct Demand {
    int events = 0;
    std::size_t bank_bytes = 0;
    std::size_t download_bytes = 0;
    std::vector<std::size_t> table_bytes;  // of each buffer
  };

  MeasuredEvent measure(RawEvent event, const Room& room) const;
  void add(Demand& demand, const MeasuredEvent& event) const;
  bool fits(const Demand& demand, std::size_t staged_bytes);
  void stage_pass(std::span<MeasuredEvent> events, const Demand& demand);

  bool is_downloaded(const Buffer& buffer) const;
  std::size_t header_bytes(int events) const;
  std::span<std::byte> take(std::size_t bytes);

  const Sequence& sequence_;
  const RunConditions& conditions_;
  StreamSettings settings_;
  MemoryPlan plan_;
  std::size_t pinned_bytes_;
  Memory pinned_;

  std::size_t staged_bytes_ = 0;
  std::vector<PlannedPass> passes_;
  std::deque<SortedBanks> banks_;
  std::vector<EventResult> results_;
  std::vector<std::byte*> table_memory_;  // for each event and buffer
};

}  // namespace winnow
