#include "host/system/input_buffer.h"

#include <algorithm>
#include <cstring>

#include "host/system/stop.h"

namespace winnow {
namespace {

constexpr std::size_t min_read_bytes = 4 << 10;
constexpr std::size_t min_capacity = 1 << 20;

}  // namespace

InputBuffer::InputBuffer(const std::string& path)
    : file_(std::make_shared<File>(File::open(path))),
      name_(file_->name()),
      is_plain_(path_kind(path) == PathKind::file) {}

InputBuffer::InputBuffer(std::string name, std::uint64_t offset, std::span<const std::byte> bytes)
    : name_(std::move(name)),
      memory_(std::make_unique_for_overwrite<std::byte[]>(bytes.size())),  // NOLINT(*-avoid-c-arrays)
      capacity_(bytes.size()),
      end_(bytes.size()),
      offset_(offset),
      has_ended_(true) {
  std::copy(bytes.begin(), bytes.end(), memory_.get());
}

void InputBuffer::jump(std::size_t bytes) {
  if (begin_ + bytes <= end_) return skip(bytes);
  offset_ += bytes;
  begin_ = end_ = 0;
}

void InputBuffer::fill(std::size_t wanted) {
  while (!has_ended_ && end_ - begin_ < wanted) {
    if (end_ == capacity_ || (begin_ + wanted > capacity_ && end_ - begin_ <= 2 * min_read_bytes)) make_room(wanted);
    // Reading little beyond what is wanted leaves little to move later.
    const std::size_t bytes = std::min(std::max(begin_ + wanted - end_, min_read_bytes), capacity_ - end_);
    const std::span<std::byte> free_space{memory_.get() + end_, bytes};
    const std::size_t count = is_plain_ && !is_stop_requested() ? file_->read_at(offset_ + (end_ - begin_), free_space)
                                                                : file_->read_some(free_space);
    end_ += count;
    has_ended_ = count == 0;
  }
}

/// Memory grows with what the file really has, whatever a header claims. A third is left free, so moves are rare.
void InputBuffer::make_room(std::size_t wanted) {
  const std::span<const std::byte> held{memory_.get() + begin_, end_ - begin_};
  const std::size_t needed = std::max(std::min(wanted, 2 * held.size()) * 3 / 2, min_capacity);
  if (needed > capacity_) {
    auto larger = std::make_unique_for_overwrite<std::byte[]>(needed);  // NOLINT(*-avoid-c-arrays)
    std::copy(held.begin(), held.end(), larger.get());
    memory_ = std::move(larger);
    capacity_ = needed;
  } else if (begin_ > 0) {
    std::memmove(memory_.get(), held.data(), held.size());
  }
  begin_ = 0;
  end_ = held.size();
}

}  // namespace winnow
