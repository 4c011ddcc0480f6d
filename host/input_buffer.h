#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "host/file.h"

namespace winnow {

/// Looks ahead in a file without seeking, so pipes work.
class InputBuffer {
 public:
  explicit InputBuffer(File file) : file_(std::move(file)) {}

  /// The `bytes` that lie `ahead` of the current place, or fewer where the file ends. They last until the next call.
  std::span<const std::byte> peek(std::size_t ahead, std::size_t bytes) {
    if (begin_ + ahead + bytes > end_) fill(ahead + bytes);
    const std::size_t first = std::min(begin_ + ahead, end_);
    return {memory_.get() + first, std::min(bytes, end_ - first)};
  }

  /// They must have been looked at.
  void skip(std::size_t bytes) {
    begin_ += bytes;
    offset_ += bytes;
  }

  /// For a plain file, these two leave the bytes in between unread. The first tells whether the file had so many.
  bool read_far(std::size_t ahead, std::span<std::byte> bytes) {
    return file_.read_at(offset_ + ahead, bytes) == bytes.size();
  }
  void jump(std::size_t bytes);

  std::uint64_t offset() const { return offset_; }
  const std::string& name() const { return file_.name(); }

 private:
  void fill(std::size_t wanted);
  void make_room(std::size_t wanted);

  File file_;
  std::unique_ptr<std::byte[]> memory_;  // NOLINT(*-avoid-c-arrays): it is not zeroed
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t offset_ = 0;
  bool has_ended_ = false;
};

}  // namespace winnow
