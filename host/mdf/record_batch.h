#pragma once

#include <memory_resource>
#include <optional>
#include <vector>

#include "host/mdf/mdf_reader.h"

namespace winnow {

/// Consecutive records of the input, in memory that serves batch after batch. One thread finds them, and another reads
/// and unpacks them, so that only the finding is serial.
class RecordBatch {
 public:
  /// How long an event from `next_event` lasts.
  enum class Lifetime {
    batch,
    /// Until the next call. The records of a plain file then pass through a window that stays in the processor's cache,
    /// and the few that are wanted later are read again.
    brief,
  };
  struct Place {
    std::uint32_t record;
    std::uint32_t crossing;
  };

  /// Takes the next records and returns their number: `wanted`, or fewer if they fill the memory budget for so many
  /// events.
  std::int64_t find(MdfReader& reader, std::int64_t wanted, Lifetime lifetime = Lifetime::batch);
  /// The batch's size in units of its memory budget, and at least 1. One huge record can make it more.
  double weight() const;
  /// Drops the records, which frees any memory beyond the budget and lets their files close.
  void clear();

  /// The next event, or null after the last. Records are read a few at a time, so that the caller gets an event while
  /// it is in cache.
  const IndexedEvent* next_event();
  /// Where the event is that `next_event` gave last, for `recall`.
  Place place() const { return {next_.record, next_.crossing - 1}; }
  /// An earlier event, read again if need be. Throws `DamagedRecord` if its file has changed since.
  const IndexedEvent& recall(Place place);

  /// The damage in the records that `next_event` has gone through.
  const std::vector<Damage>& damage() const { return damage_; }

  // `rewind`, `records` and `record_of` need `Lifetime::batch`.
  void rewind() { next_ = {}; }
  std::span<MdfRecord> records() { return records_; }
  const MdfRecord& record_of(const IndexedEvent& event) const;

 private:
  void read_group();
  void unpack_next();

  PooledArray<std::byte> storage_;
  std::optional<std::pmr::monotonic_buffer_resource> memory_;
  PooledArray<std::byte> window_storage_;
  std::optional<std::pmr::monotonic_buffer_resource> window_;
  std::vector<MdfRecord> records_;
  std::vector<Damage> damage_;
  Lifetime lifetime_ = Lifetime::batch;
  bool has_checksums_ = true;
  std::size_t budget_ = 1;
  std::size_t bytes_ = 0;
  /// The memory of those records that last as long as the batch.
  std::size_t lasting_bytes_ = 0;
  /// The records that were read together last, of which those before `unpacked_` are done.
  std::size_t group_begin_ = 0;
  std::size_t group_end_ = 0;
  std::size_t unpacked_ = 0;
  Place next_{};
};

}  // namespace winnow
