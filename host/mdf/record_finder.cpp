#include "host/mdf/record_finder.h"

#include <fmt/format.h>

#include "host/mdf/header_scouts.h"
#include "host/system/stop.h"

namespace winnow {
namespace {

/// A file with no record in its first so many bytes is taken not to be MDF.
constexpr std::size_t longest_damaged_start = 16 << 20;

/// Advice on a file that is of another known kind, or an empty string.
std::string hint_for(std::span<const std::byte> start) {
  using namespace std::string_view_literals;
  const std::string_view text{reinterpret_cast<const char*>(start.data()), start.size()};
  if (text.starts_with("WINO")) return "; saved objects are for winnow.read_objects and winnow.replay, in Python";
  for (const auto& [magic, program] :
       {std::pair{"\x1F\x8B"sv, "gzip"}, {"\x28\xB5\x2F\xFD"sv, "zstd"}, {"\3757zXZ"sv, "xz"}}) {
    if (text.starts_with(magic)) return fmt::format("; unpack it with {} -dc, into a file or into --mdf -", program);
  }
  return "";
}

}  // namespace

RecordFinder::RecordFinder(const std::string& path) : input_(path) {
  const std::span<const std::byte> start = input_.peek(0, mdf::common_header_bytes);
  const mdf::RecordHeader first = mdf::common_header(start);
  const std::string hint = hint_for(start);
  if (is_stop_requested()) return;
  if (start.empty()) throw std::runtime_error(name() + " is empty");
  if (first.has_size() && start.size() < mdf::common_header_bytes) return;
  const std::string fault = start_at(peeker(), 0).fault;
  if (fault.empty() || (hint.empty() && find_start(peeker(), 1, longest_damaged_start)) || is_stop_requested()) return;
  throw std::runtime_error(first.has_size() ? name() + " starts with " + fault : name() + " is not an MDF file" + hint);
}

RecordFinder::RecordFinder(InputBuffer input) : input_(std::move(input)), searches_all_(true) {}

std::optional<RecordFinder::Found> RecordFinder::next(const std::function<void(Damage)>& on_damage) {
  while (!input_.peek(0, 1).empty()) {
    const std::uint64_t begin = offset();
    RecordStart header = start_at(peeker(), 0);
    if (header.fault.empty()) {
      const std::size_t length = length_of(header);
      const std::span<const std::byte> bytes = input_.peek(0, length);
      if (length < header.bytes && is_stopped()) break;
      input_.skip(length);
      if (length == header.bytes) return Found{begin, bytes, header.is_run3_packet};
      header.fault = fmt::format("truncated after {} of the record's {} bytes", length, header.bytes);
    } else {
      if (is_stopped()) break;
      skip_to_next_start();
    }
    on_damage({name(), begin, offset(), header.fault});
  }
  return std::nullopt;
}

std::optional<mdf::RecordHeader> RecordFinder::locate_record() {
  if (!plain_file_) return std::nullopt;
  located_ = following_offset_ == offset() ? following_ : mdf::common_header(input_.peek(0, mdf::common_header_bytes));
  if (!mdf::fault_of(located_).empty() || located_.holds_packet()) return std::nullopt;

  if (!scouts_) scouts_ = std::make_shared<HeaderScouts>(plain_file_);
  const std::optional<mdf::RecordHeader> following = scouts_->header_at(offset() + located_.bytes[0]);
  if (!following) return std::nullopt;
  following_ = *following;
  following_offset_ = offset() + located_.bytes[0];
  return located_;
}

bool RecordFinder::is_stopped() const { return !searches_all_ && is_stop_requested(); }

void RecordFinder::jump_over_record() { input_.jump(located_.bytes[0]); }

/// The record's real length. That is less than its stated size if the end of the file, or the start of another record,
/// cuts it short.
std::size_t RecordFinder::length_of(const RecordStart& start) {
  // A packet may claim gigabytes, which are not read before its start has been searched.
  const bool is_packet =
      start.is_run3_packet || mdf::common_header(input_.peek(0, mdf::common_header_bytes)).holds_packet();
  if (!searches_all_ && !is_packet && is_followed(start.bytes)) return start.bytes;
  const std::optional<std::size_t> inner = find_start(peeker(), 1, start.bytes);
  if (inner && (start.is_run3_packet || !has_right_checksum(start.bytes))) return *inner;
  return input_.peek(0, start.bytes).size();
}

bool RecordFinder::is_followed(std::size_t bytes) {
  if (input_.peek(0, bytes).size() < bytes) return false;
  return input_.peek(bytes, 1).empty() || is_convincing_at(peeker(), bytes);
}

bool RecordFinder::has_right_checksum(std::size_t bytes) {
  // Headers that overlap could otherwise have the same bytes hashed without end.
  constexpr std::uint64_t max_hashes_of_a_byte = 16;
  constexpr std::uint64_t free_bytes = std::uint64_t{2} * mdf::max_record_bytes;
  const std::uint32_t checksum = mdf::common_header(input_.peek(0, mdf::common_header_bytes)).checksum;
  if (checksum == 0 || hashed_bytes_ > free_bytes + max_hashes_of_a_byte * (offset() - first_offset_)) return false;
  const std::span<const std::byte> record = input_.peek(0, bytes);
  if (record.size() < bytes) return false;
  hashed_bytes_ += bytes;
  return mdf::hash(mdf::checked_part(record)) == checksum;
}

void RecordFinder::skip_to_next_start() {
  constexpr std::size_t stretch = 64 << 10;
  // Each stretch keeps the end of the one before, where a bank's header may lie.
  for (std::size_t searched = 1;; searched = sizeof(BankHeader)) {
    if (const std::optional<std::size_t> start = find_start(peeker(), searched, stretch)) return input_.skip(*start);
    const std::size_t present = input_.peek(0, stretch).size();
    if (present < stretch) return input_.skip(present);
    input_.skip(stretch - sizeof(BankHeader));
  }
}

}  // namespace winnow
