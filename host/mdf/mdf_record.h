#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/mdf/damage.h"
#include "host/mdf/indexed_event.h"
#include "host/system/file.h"

namespace winnow {

/// One record of an MDF file: an event, or the several crossings of a time-alignment group.
class MdfRecord {
 public:
  using FileName = std::shared_ptr<const std::string>;
  /// Whether the checksum is still `open` to be checked, is `verified`, or is ignored and the record `assumed` sound.
  enum class Trust { open, assumed, verified };

  /// The record allocates all its buffers from `memory`.
  explicit MdfRecord(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) : memory_(memory) {}

  /// Drops the previous content, and returns a buffer for a record of `bytes`, header included, for the caller to fill.
  std::span<std::byte> reset(FileName file, std::uint64_t offset, std::size_t bytes);
  /// Like `reset`, but leaves the reading to whichever thread unpacks the record. It must not be compressed.
  void read_later(FileName name, std::shared_ptr<const File> file, std::uint64_t offset, std::size_t bytes);
  /// Frees the bytes of a record from `read_later`. It can be unpacked again, into `memory`.
  void forget(std::pmr::memory_resource* memory);
  bool can_be_read_again() const { return source_ != nullptr; }

  /// Reads, verifies the checksum, decompresses and finds the banks. This is the slow part of reading, so it is apart
  /// from `MdfReader::next`, and any thread may do it. Throws `DamagedRecord`, and then leaves no events.
  void unpack();
  /// Reads the records and verifies their checksums, several times faster than one by one. Returns whether any had a
  /// checksum to verify.
  static bool verify_together(std::span<MdfRecord> records);

  void set_trust(Trust trust) { trust_ = trust; }
  Trust trust() const { return trust_; }

  /// Reads, verifies and decompresses like `unpack`, but does not look for the banks.
  std::span<const std::byte> payload();

  /// Each crossing, in the order of the file. They stay valid when the record is moved.
  std::span<const IndexedEvent> events() const { return index_.events(); }

  /// The record as it is in the file. After `read_later`, it is empty until the record has been read.
  std::span<const std::byte> stored() const { return is_unread_ ? std::span<std::byte>{} : stored_.values(); }
  std::size_t stored_bytes() const { return bytes_; }
  /// The stored size, plus the size that a compressed record expands to.
  std::size_t memory_bytes() const;
  bool is_compressed() const;

  const std::string& file_name() const { return *file_; }
  std::uint64_t offset() const { return offset_; }
  /// The file name and the offset, for messages.
  std::string origin() const;
  /// Throws `DamagedRecord`.
  [[noreturn]] void fail(const std::string& cause);

 private:
  static void read_together(std::span<MdfRecord> records);
  bool is_read_with(const MdfRecord& next) const;

  std::pmr::memory_resource* memory_;
  FileName file_;
  std::uint64_t offset_ = 0;
  std::size_t bytes_ = 0;
  std::shared_ptr<const File> source_;
  bool is_unread_ = false;
  /// The checksum that the record had before `forget`, to notice a file that has changed since.
  std::optional<std::uint32_t> earlier_checksum_;
  Trust trust_ = Trust::open;
  PooledArray<std::byte> stored_;
  PooledArray<std::byte> expanded_;
  BankIndex index_;
};

/// Splits bytes that hold only whole records of raw banks, at most `max_records` of them. The records are not yet
/// unpacked. Throws std::runtime_error with the cause.
std::vector<MdfRecord> records_in(std::span<const std::byte> bytes, const std::string& origin,
                                  std::size_t max_records = SIZE_MAX);

}  // namespace winnow
