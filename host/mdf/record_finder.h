#pragma once

#include <functional>
#include <optional>

#include "host/mdf/damage.h"
#include "host/mdf/mdf_format.h"
#include "host/mdf/record_starts.h"
#include "host/system/input_buffer.h"

namespace winnow {

class HeaderScouts;

/// Cuts one file into MDF records and Run 3 packets, and after damage finds the next sound one. A record that ends
/// where another starts is given unverified, since verifying is left to other threads: see `salvage`.
class RecordFinder {
 public:
  struct Found {
    std::uint64_t offset;
    /// The record's bytes, valid until the next call.
    std::span<const std::byte> bytes;
    bool is_run3_packet;
  };

  /// Throws if the file is empty, or has nothing that winnow reads near its start.
  explicit RecordFinder(const std::string& path);
  /// For the bytes of a suspect record: this finder looks for further records inside every record.
  explicit RecordFinder(InputBuffer input);

  /// The next record, or nothing at the end of the file or after a request to stop.
  std::optional<Found> next(const std::function<void(Damage)>& on_damage);

  /// The header of the record that `next` would find, without reading its payload. Gives nothing for a pipe, or if that
  /// header and the following one are not enough to be sure.
  std::optional<mdf::RecordHeader> locate_record();
  /// Skips the record that `locate_record` found, without reading it.
  void jump_over_record();

  /// Whether a request to stop ends the search. A finder over bytes in memory always finishes.
  bool is_stopped() const;

  std::shared_ptr<const File> plain_file() const { return plain_file_; }
  const std::string& name() const { return input_.name(); }
  /// The bytes that have been found or skipped.
  std::uint64_t offset() const { return input_.offset(); }

 private:
  Peek peeker() {
    return [this](std::size_t ahead, std::size_t bytes) { return input_.peek(ahead, bytes); };
  }
  std::size_t length_of(const RecordStart& start);
  bool is_followed(std::size_t bytes);
  bool has_right_checksum(std::size_t bytes);
  void skip_to_next_start();

  InputBuffer input_;
  bool searches_all_ = false;
  std::uint64_t first_offset_ = input_.offset();
  std::uint64_t hashed_bytes_ = 0;
  std::shared_ptr<const File> plain_file_ = input_.plain_file();
  /// The headers that `locate_record` saw last, and the offset of the second.
  mdf::RecordHeader located_{};
  mdf::RecordHeader following_{};
  std::optional<std::uint64_t> following_offset_;
  std::shared_ptr<HeaderScouts> scouts_;
};

}  // namespace winnow
