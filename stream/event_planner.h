#pragma once

#include "device/kernel/batch_frame.h"
#include "host/banks/bank_sorting.h"
#include "stream/memory_plan.h"
#include "stream/run_conditions.h"
#include "stream/stream_settings.h"

namespace winnow {

/// What an event gets in place of its planned capacities.
struct RetryCapacities {
  CapacityScale scale;
  /// The rows that each buffer has asked for, or empty. It gets at least `wanted_factor` times as many.
  std::span<const int> wanted_rows;
  int wanted_factor = 1;
};

/// An event of which only some tables are left. Every buffer of banks gets its `SavedPiece`s.
struct SavedEvent {
  EventId id;
  bool is_flagged;
  std::vector<std::byte> pieces;
};

struct MemoryNeed {
  std::size_t bank_bytes = 0;
  std::size_t pool_bytes = 0;
  /// An upper bound on what comes back to the host.
  std::size_t return_bytes = 0;
};

/// Whether a buffer can come back to the host.
bool is_returned(const Buffer& buffer, Download download);

/// Works out what one event needs on the device, from the sizes of its banks. It serves event after event without
/// allocating.
class EventPlanner {
 public:
  EventPlanner(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings);

  /// Chooses the event's conditions, and the banks that go up.
  void take(const IndexedEvent& event);
  void take(const SavedEvent& event);
  /// Flags an event that no plan can fit. Only its ODIN bank is then decoded.
  void refuse();
  /// Plans the event's tables. Returns false if they would take more memory than one event may, whatever is downloaded.
  bool plan(const RetryCapacities& capacities = {});

  const SortedBanks& banks() const { return banks_; }
  /// The board faults in the detectors that the sequence reads.
  const BoardFaults& board_faults() const { return board_faults_; }
  const EventState& state() const { return state_; }
  const MemoryNeed& need() const { return need_; }

  /// Copies the banks to `bank_offset` in `bank_memory`, and fills `plans` for tables from `pool_offset` on.
  void write(std::span<BufferPlan> plans, std::size_t pool_offset, std::byte* bank_memory,
             std::size_t bank_offset) const;

 private:
  /// What `plan` needs of a `Buffer`, which is too large to go through for each event.
  struct TableSize {
    int capacity;  // an index in `capacities_`
    std::uint32_t bytes_per_row;
    std::size_t array_bytes;
  };
  struct BankBuffer {
    int buffer;
    Detector detector;
  };

  bool is_identity(Detector detector) const;
  std::optional<bool> prefers_retina() const;

  const RunConditions& conditions_;
  std::size_t event_bytes_;
  DetectorSet detectors_;
  std::vector<Capacity> capacities_;
  std::vector<TableSize> tables_;
  std::vector<BankBuffer> bank_buffers_;
  std::vector<int> returned_buffers_;
  std::vector<const bool*> retina_choices_;
  MemoryPlan shared_plan_;
  std::optional<MemoryPlan> keeping_plan_;

  const SavedEvent* saved_ = nullptr;
  SortedBanks banks_;
  BoardFaults board_faults_;
  EventState state_{};
  MemoryNeed need_;
  std::vector<int> rows_of_capacity_;
  std::vector<int> rows_;
  std::vector<std::size_t> bytes_;
};

}  // namespace winnow
