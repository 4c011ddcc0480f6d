#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "host/system/file.h"

namespace winnow {

/// Looks ahead in a file, a pipe, or a stretch of one that is in memory.
class InputBuffer {
 public:
  explicit InputBuffer(const std::string& path);
  /// Copies the `bytes`, which lay at `offset` in a file of that name.
  InputBuffer(std::string name, std::uint64_t offset, std::span<const std::byte> bytes);

  /// The `bytes` that lie `ahead` of the current place, or fewer where the file ends. They last until the next call.
  std::span<const std::byte> peek(std::size_t ahead, std::size_t bytes) {
    if (begin_ + ahead + bytes > end_) fill(ahead + bytes);
    const std::size_t first = std::min(begin_ + ahead, end_);
    return {memory_.get() + first, std::min(bytes, end_ - first)};
  }

  /// Moves on by so many bytes, which `peek` must have returned before.
  void skip(std::size_t bytes) {
    begin_ += bytes;
    offset_ += bytes;
  }

  /// Like `skip` for a plain file, but the bytes need not have been read.
  void jump(std::size_t bytes);

  std::uint64_t offset() const { return offset_; }
  const std::string& name() const { return name_; }
  /// The file if it is a plain one, and null for a pipe.
  std::shared_ptr<const File> plain_file() const { return is_plain_ ? file_ : nullptr; }

 private:
  void fill(std::size_t wanted);
  void make_room(std::size_t wanted);

  std::shared_ptr<File> file_;
  std::string name_;
  bool is_plain_ = false;
  std::unique_ptr<std::byte[]> memory_;  // NOLINT(*-avoid-c-arrays): it is not zeroed
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t offset_ = 0;
  bool has_ended_ = false;
};

}  // namespace winnow
