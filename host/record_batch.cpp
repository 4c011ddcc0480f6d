#include "host/record_batch.h"

#include <sys/mman.h>

#include <algorithm>

namespace winnow {
namespace {

/// A batch ends early when its records reach this size, so that huge records cannot fill the host's memory.
constexpr std::size_t max_batch_bytes = std::size_t{1} << 30;

/// Twice the lanes of the checksum, which keeps them fairly full. Without checksums, a few stay in a nearer cache.
constexpr std::size_t records_verified_together = 32;
constexpr std::size_t records_read_together = 4;

/// A wish, which the system may ignore. A batch has more small pages than the processor remembers.
void ask_for_huge_pages(std::span<std::byte> memory) {
  constexpr std::size_t huge_page = 2 << 20;
  void* start = memory.data();
  std::size_t bytes = memory.size();
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace

std::int64_t RecordBatch::find(MdfReader& reader, std::int64_t wanted) {
  // Twice the last batch leaves room for the indices and for chance. Only a batch beyond that allocates.
  const std::size_t room = room_.values().size();
  records_.clear();
  memory_.reset();
  if (room < bytes_ + bytes_ / 2 || room > 8 * bytes_ || room == 0) {
    room_ = {};
    room_ = {2 * bytes_ + 1, std::pmr::get_default_resource()};
    ask_for_huge_pages(room_.values());
  }
  memory_.emplace(room_.values().data(), room_.values().size());

  damage_.clear();
  bytes_ = verified_ = unpacked_ = 0;
  rewind();
  for (MdfRecord record(&*memory_); std::ssize(records_) < wanted && bytes_ < max_batch_bytes && reader.next(record);
       record = MdfRecord(&*memory_)) {
    bytes_ += record.memory_bytes();
    records_.push_back(std::move(record));
  }
  return std::ssize(records_);
}

const IndexedEvent* RecordBatch::next_event() {
  for (; next_record_ < records_.size(); ++next_record_, next_crossing_ = 0) {
    if (next_record_ == unpacked_) unpack_more();
    const std::span<const IndexedEvent> crossings = records_[next_record_].events();
    if (next_crossing_ < crossings.size()) return &crossings[next_crossing_++];
  }
  return nullptr;
}

void RecordBatch::unpack_more() {
  if (unpacked_ == verified_) {
    verified_ =
        std::min(verified_ + (has_checksums_ ? records_verified_together : records_read_together), records_.size());
    has_checksums_ = MdfRecord::verify_together(std::span(records_).first(verified_).subspan(unpacked_));
  }
  try {
    records_[unpacked_++].unpack();
  } catch (const DamagedRecord& error) {
    damage_.push_back(error.damage);
  }
}

const MdfRecord& RecordBatch::record_of(const IndexedEvent& event) const {
  return *std::ranges::find_if(records_, [&](const MdfRecord& record) {
    return std::ranges::any_of(record.events(), [&](const IndexedEvent& own) { return &own == &event; });
  });
}

}  // namespace winnow
