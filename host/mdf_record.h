#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/bank.h"

namespace winnow {

/// One record cannot be unpacked; its neighbours can. The message names the file, the byte offset and the cause.
struct DamagedRecord : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One event of an MDF file.
class MdfRecord {
 public:
  MdfRecord() = default;
  MdfRecord(MdfRecord&&) = default;
  MdfRecord& operator=(MdfRecord&&) = default;

  /// Forgets the last event, and makes room for a record of `bytes`, header included, for the caller to fill.
  std::span<std::byte> reset(const std::string& file, std::uint64_t offset, std::size_t bytes);

  /// Verifies the checksum, decompresses and finds the banks. This is the slow part of reading, so it is apart from
  /// `MdfReader::next`, and any thread may do it. Throws `DamagedRecord`, and then leaves no banks.
  void unpack();
  /// Does the slowest part of that for all of them, several times faster than one by one.
  static void verify_together(std::span<MdfRecord> records);

  /// In the order of the file. They stay valid when the record is moved.
  std::span<const Bank> banks() const { return banks_; }

  std::span<const std::byte> stored() const { return stored_.view; }
  std::size_t stored_bytes() const { return stored_.view.size(); }
  bool is_compressed() const;

  /// The file and the byte offset, for messages.
  std::string origin() const;

 private:
  /// Taken anew for each event. A reused vector would keep the size of the largest event that it ever held.
  struct Bytes {
    std::span<std::byte> renew(std::size_t count);

    std::unique_ptr<std::byte[]> memory;  // NOLINT(*-avoid-c-arrays): it is not zeroed
    std::span<std::byte> view;
  };

  std::span<const std::byte> decompress(std::span<const std::byte> frame);
  void split(std::span<const std::byte> payload);
  [[noreturn]] void fail(const std::string& cause);

  std::string file_;
  std::uint64_t offset_ = 0;
  bool is_verified_ = false;
  Bytes stored_;
  Bytes expanded_;
  std::vector<Bank> banks_;
};

}  // namespace winnow
