#pragma once

#include <memory_resource>
#include <optional>
#include <vector>

#include "host/mdf_reader.h"

namespace winnow {

/// Consecutive records of the input, in memory that serves batch after batch. One thread finds them, and another reads
/// and unpacks them, so that only the finding is serial.
class RecordBatch {
 public:
  /// Takes the next records, at most `wanted`, and returns their number.
  std::int64_t find(MdfReader& reader, std::int64_t wanted);

  /// Null after the last. Records are read a few at a time, so that the caller gets an event while it is in cache.
  const IndexedEvent* next_event();
  /// Starts again from the first.
  void rewind() { next_record_ = next_crossing_ = 0; }

  /// Of the records that `next_event` has passed over.
  const std::vector<Damage>& damage() const { return damage_; }
  std::span<const MdfRecord> records() const { return records_; }
  const MdfRecord& record_of(const IndexedEvent& event) const;

 private:
  void unpack_more();

  PooledArray<std::byte> room_;
  std::optional<std::pmr::monotonic_buffer_resource> memory_;
  std::vector<MdfRecord> records_;
  std::vector<Damage> damage_;
  bool has_checksums_ = true;
  std::size_t bytes_ = 0;
  std::size_t verified_ = 0;
  std::size_t unpacked_ = 0;
  std::size_t next_record_ = 0;
  std::size_t next_crossing_ = 0;
};

}  // namespace winnow
