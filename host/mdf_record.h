#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/bank.h"
#include "host/damage.h"

namespace winnow {

/// One record of an MDF file: an event, or the several crossings of a time-alignment group.
class MdfRecord {
 public:
  MdfRecord() = default;
  MdfRecord(MdfRecord&&) = default;
  MdfRecord& operator=(MdfRecord&&) = default;

  /// Forgets the last event, and makes room for a record of `bytes`, header included, for the caller to fill.
  std::span<std::byte> reset(const std::string& file, std::uint64_t offset, std::size_t bytes);

  /// Verifies the checksum, decompresses and finds the banks. This is the slow part of reading, so it is apart from
  /// `MdfReader::next`, and any thread may do it. Throws `DamagedRecord`, and then leaves no events.
  void unpack();
  /// Does the slowest part of that for all of them, several times faster than one by one.
  static void verify_together(std::span<MdfRecord> records);

  /// Takes the record as sound, whatever its checksum.
  void trust() { is_verified_ = true; }

  /// The first half of `unpack`.
  std::span<const std::byte> payload();

  /// The banks of each crossing, in the order of the file. They stay valid when the record is moved.
  std::span<const RawEvent> events() const { return events_; }

  std::span<const std::byte> stored() const { return stored_.view; }
  std::size_t stored_bytes() const { return stored_.view.size(); }
  /// With the room that unpacking will take.
  std::size_t memory_bytes() const;
  bool is_compressed() const;

  /// The file and the byte offset, for messages.
  std::string origin() const;
  /// Throws `DamagedRecord`.
  [[noreturn]] void fail(const std::string& cause);

 private:
  /// Taken anew for each event. A reused vector would keep the size of the largest event that it ever held.
  struct Bytes {
    std::span<std::byte> renew(std::size_t count);

    std::unique_ptr<std::byte[]> memory;  // NOLINT(*-avoid-c-arrays): it is not zeroed
    std::span<std::byte> view;
  };

  Bank read_bank(std::span<const std::byte>& rest);
  void split(std::span<const std::byte> payload);
  std::vector<std::size_t> split_crossings(const Bank& directory, std::span<const std::byte> rest);

  std::string file_;
  std::uint64_t offset_ = 0;
  bool is_verified_ = false;
  Bytes stored_;
  Bytes expanded_;
  std::vector<Bank> banks_;
  std::vector<RawEvent> events_;
};

/// Of bytes that hold nothing but whole records of raw banks, and at most so many. They are not yet unpacked. Throws
/// std::runtime_error with the cause.
std::vector<MdfRecord> records_in(std::span<const std::byte> bytes, const std::string& origin,
                                  std::size_t most_records = SIZE_MAX);

}  // namespace winnow
