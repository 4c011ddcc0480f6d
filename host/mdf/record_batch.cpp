#include "host/mdf/record_batch.h"

#include <sys/mman.h>

#include <algorithm>

#include "host/mdf/salvage.h"

namespace winnow {
namespace {

/// Records are read in groups. Twice the checksum's SIMD lanes keeps those fairly full. Without checksums, a small
/// group stays in a nearer cache.
constexpr std::size_t records_verified_together = 32;
constexpr std::size_t records_read_together = 4;
constexpr std::size_t max_group_bytes = 8 << 20;

/// A batch has more small pages than the TLB holds. The system may ignore the request.
void ask_for_huge_pages(std::span<std::byte> memory) {
  constexpr std::size_t huge_page = 2 << 20;
  void* start = memory.data();
  std::size_t bytes = memory.size();
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace

std::int64_t RecordBatch::find(MdfReader& reader, std::int64_t wanted, Lifetime lifetime) {
  clear();
  budget_ = std::max(wanted * mdf::budgeted_event_bytes, max_group_bytes);
  lifetime_ = lifetime;

  // Twice the size of the last batch leaves room for the bank indices and for fluctuations. Only a larger batch
  // allocates.
  const std::size_t capacity = storage_.values().size();
  const std::size_t expected = std::min(lasting_bytes_, budget_ / 2);
  if (capacity < expected + expected / 2 || capacity > 8 * expected + max_group_bytes || capacity == 0) {
    storage_ = {};
    storage_ = {2 * expected + max_group_bytes, std::pmr::get_default_resource()};
    if (expected > max_group_bytes) ask_for_huge_pages(storage_.values());
  }
  memory_.emplace(storage_.values().data(), storage_.values().size());
  if (window_storage_.values().empty()) window_storage_ = {2 * max_group_bytes, std::pmr::get_default_resource()};
  window_.emplace(window_storage_.values().data(), window_storage_.values().size());

  bytes_ = lasting_bytes_ = 0;
  for (MdfRecord record(&*memory_); std::ssize(records_) < wanted && bytes_ < budget_ && reader.next(record);
       record = MdfRecord(&*memory_)) {
    const std::size_t bytes = record.memory_bytes();
    bytes_ += bytes;
    lasting_bytes_ += lifetime == Lifetime::brief && record.can_be_read_again() ? 0 : bytes;
    records_.push_back(std::move(record));
  }
  return std::ssize(records_);
}

double RecordBatch::weight() const { return std::max(static_cast<double>(bytes_) / static_cast<double>(budget_), 1.); }

void RecordBatch::clear() {
  records_.clear();
  memory_.reset();
  window_.reset();
  damage_.clear();
  group_begin_ = group_end_ = unpacked_ = 0;
  rewind();
}

const IndexedEvent* RecordBatch::next_event() {
  for (; next_.record < records_.size(); next_ = {next_.record + 1, 0}) {
    if (next_.record == unpacked_) unpack_next();
    const std::span<const IndexedEvent> crossings = records_[next_.record].events();
    if (next_.crossing < crossings.size()) return &crossings[next_.crossing++];
  }
  return nullptr;
}

const IndexedEvent& RecordBatch::recall(Place place) {
  MdfRecord& record = records_[place.record];
  record.unpack();
  if (place.crossing >= record.events().size()) record.fail("the file changed while it was read");
  return record.events()[place.crossing];
}

void RecordBatch::read_group() {
  const auto group = [&] { return std::span(records_).first(group_end_).subspan(group_begin_); };
  const auto move_group_to = [&](std::pmr::memory_resource& memory) {
    for (MdfRecord& record : group()) {
      if (lifetime_ == Lifetime::brief && record.can_be_read_again()) record.forget(&memory);
    }
  };
  move_group_to(*memory_);
  window_->release();

  group_begin_ = group_end_;
  const std::size_t end =
      std::min(group_begin_ + (has_checksums_ ? records_verified_together : records_read_together), records_.size());
  for (std::size_t bytes = 0; group_end_ < end && bytes < max_group_bytes;)
    bytes += records_[group_end_++].stored_bytes();
  move_group_to(*window_);
  has_checksums_ = MdfRecord::verify_together(group());
}

void RecordBatch::unpack_next() {
  if (unpacked_ == group_end_) read_group();
  const auto record = records_.begin() + static_cast<std::ptrdiff_t>(unpacked_++);
  std::optional<Damage> fault;
  try {
    record->unpack();
  } catch (const DamagedRecord& error) {
    fault = error.damage;
  }
  const bool is_suspect =
      record->trust() == MdfRecord::Trust::open || (fault && record->trust() == MdfRecord::Trust::assumed);
  Salvage inside = is_suspect ? salvage(*record) : Salvage{};
  if (inside.records.empty()) {
    if (fault) damage_.push_back(*fault);
    return;
  }
  damage_.insert(damage_.end(), inside.damage.begin(), inside.damage.end());
  records_.insert(records_.erase(record), std::move_iterator(inside.records.begin()),
                  std::move_iterator(inside.records.end()));
  unpacked_ += inside.records.size() - 1;
  group_end_ += inside.records.size() - 1;
}

const MdfRecord& RecordBatch::record_of(const IndexedEvent& event) const {
  return *std::ranges::find_if(records_, [&](const MdfRecord& record) {
    return std::ranges::any_of(record.events(), [&](const IndexedEvent& own) { return &own == &event; });
  });
}

}  // namespace winnow
