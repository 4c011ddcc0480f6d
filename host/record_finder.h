#pragma once

#include <functional>
#include <optional>

#include "host/damage.h"
#include "host/input_buffer.h"
#include "host/mdf_format.h"

namespace winnow {

class HeaderScouts;

/// Cuts one file into MDF records and Run 3 packets, and after damage finds the next sound one.
class RecordFinder {
 public:
  struct Found {
    std::uint64_t offset;
    /// They last until the next call.
    std::span<const std::byte> bytes;
    bool is_run3_packet;
  };

  /// Throws if the file is empty, or has nothing that winnow reads near its start.
  explicit RecordFinder(const std::string& path);

  /// Nothing at the end of the file, or after a request to stop.
  std::optional<Found> next(const std::function<void(Damage)>& on_damage);

  /// The header of the record that `next` would find, if that and the header behind it are enough to tell, and the file
  /// is a plain one.
  std::optional<mdf::RecordHeader> locate_record();
  /// Passes that record, without reading it.
  void jump_over_record();

  std::shared_ptr<const File> plain_file() const { return plain_file_; }
  const std::string& name() const { return input_.name(); }
  /// The bytes that have been found or skipped.
  std::uint64_t offset() const { return input_.offset(); }

 private:
  struct Header {
    std::size_t bytes;
    bool is_run3_packet;
    std::string fault;
  };

  Header header_at(std::size_t ahead);
  std::size_t last_block_of(const Header& header);
  bool is_run3_packet_at(std::size_t ahead);
  bool is_convincing_at(std::size_t ahead);
  std::optional<std::size_t> find_start(std::size_t begin, std::size_t end);
  void skip_to_next_start();

  InputBuffer input_;
  std::shared_ptr<const File> plain_file_ = input_.plain_file();
  /// The headers that `locate_record` saw last, and the offset of the second.
  mdf::RecordHeader located_{};
  mdf::RecordHeader following_{};
  std::optional<std::uint64_t> following_offset_;
  std::shared_ptr<HeaderScouts> scouts_;
};

}  // namespace winnow
