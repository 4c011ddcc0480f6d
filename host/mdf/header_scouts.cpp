#include "host/mdf/header_scouts.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "host/mdf/record_starts.h"

namespace winnow {
namespace {

/// The start of a file is not scouted, so that reading only a few events starts no thread.
constexpr std::uint64_t unscouted_bytes = 4 << 20;
constexpr std::uint64_t stretch_bytes = 32 << 20;
constexpr std::size_t scout_count = 4;
/// The limit for one stretch, so that tiny records cannot fill the memory.
constexpr std::size_t max_sightings = 1 << 15;

/// The next multiple of four at which a header may start, or `end`.
std::uint64_t guess_start(const File& file, std::uint64_t offset, std::uint64_t end) {
  std::array<std::uint32_t, 4096> words;
  for (offset = mdf::padded(offset); offset < end; offset += sizeof words - 2 * sizeof words[0]) {
    const std::size_t count = file.read_at(offset, std::as_writable_bytes(std::span(words))) / sizeof words[0];
    for (std::size_t i = 0; i + 2 < count; ++i) {
      if (words[i] == words[i + 1] && words[i] == words[i + 2] && words[i] >= mdf::common_header_bytes &&
          words[i] <= mdf::max_record_bytes)
        return offset + i * sizeof words[0];
    }
  }
  return end;
}

}  // namespace

HeaderScouts::HeaderScouts(std::shared_ptr<const File> file)
    : file_(std::move(file)), file_bytes_(file_->size().value_or(0)), stretch_end_(unscouted_bytes) {}

std::vector<HeaderScouts::Sighting> HeaderScouts::scout(const File& file, std::uint64_t begin, std::uint64_t end) {
  constexpr std::chrono::microseconds longest_cached_read{30};
  constexpr std::size_t largest_hint_bytes = 128 << 10;  // Linux may ignore the rest of a longer prefetch hint
  std::vector<Sighting> sightings;
  int slow_reads = 0;
  bool has_hinted = false;
  std::uint64_t offset = guess_start(file, begin, end);
  for (std::size_t tries = 0; offset < end && tries < max_sightings; ++tries) {
    Sighting sighting{offset};
    const auto start = std::chrono::steady_clock::now();
    if (!sighting.read(file)) break;
    // The kernel's read-ahead sees no pattern in hops. So once reads have to wait for the disk, the stretch is
    // prefetched.
    slow_reads = std::chrono::steady_clock::now() - start > longest_cached_read ? slow_reads + 1 : 0;
    if (slow_reads == 2 && !std::exchange(has_hinted, true)) {
      for (std::uint64_t hint = offset; hint < end; hint += largest_hint_bytes) file.prefetch(hint, largest_hint_bytes);
    }
    const mdf::RecordHeader header = sighting.header();
    if (header.has_size()) sightings.push_back(sighting);
    offset = header.has_size() ? offset + header.bytes[0] : guess_start(file, offset + 1, end);
  }
  return sightings;
}

void HeaderScouts::advance_to(std::uint64_t offset) {
  while (stretch_end_ <= offset && stretch_end_ < file_bytes_) {
    for (std::uint64_t begin = stretch_end_ + scouts_.size() * stretch_bytes;
         scouts_.size() < scout_count && begin < file_bytes_; begin += stretch_bytes)
      scouts_.push_back(std::async(std::launch::async, scout, std::cref(*file_), begin,
                                   std::min(begin + stretch_bytes, file_bytes_)));
    sightings_ = scouts_.front().get();
    scouts_.pop_front();
    next_sighting_ = 0;
    stretch_end_ += stretch_bytes;
  }
  while (next_sighting_ < sightings_.size() && sightings_[next_sighting_].offset < offset) ++next_sighting_;
}

std::optional<mdf::RecordHeader> HeaderScouts::header_at(std::uint64_t offset) {
  advance_to(offset);
  const bool is_sighted = next_sighting_ < sightings_.size() && sightings_[next_sighting_].offset == offset;
  Sighting sighting = is_sighted ? sightings_[next_sighting_] : Sighting{offset};
  const std::span<const std::byte> bytes = sighting.bytes;
  if ((!is_sighted && !sighting.read(*file_)) || !is_convincing_at(peek_into(bytes), sizeof(BankHeader)))
    return std::nullopt;
  return sighting.header();
}

}  // namespace winnow
