#include "host/record_finder.h"

#include <fmt/core.h>

#include "device/event_model/bank_types.h"
#include "host/header_scouts.h"
#include "host/multi_event_packet.h"
#include "host/stop.h"

namespace winnow {
namespace {

/// A file with no record in so many bytes is of another kind.
constexpr std::size_t longest_damaged_start = 16 << 20;

/// Names the programs that people pack whole files with.
std::string hint_for(std::span<const std::byte> start) {
  using namespace std::string_view_literals;
  const std::string_view text{reinterpret_cast<const char*>(start.data()), start.size()};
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
  const std::string fault = header_at(0).fault;
  if (fault.empty() || (hint.empty() && find_start(1, longest_damaged_start)) || is_stop_requested()) return;
  throw std::runtime_error(first.has_size() ? name() + " starts with " + fault : name() + " is not an MDF file" + hint);
}

std::optional<RecordFinder::Found> RecordFinder::next(const std::function<void(Damage)>& on_damage) {
  while (!input_.peek(0, 1).empty()) {
    const std::uint64_t begin = offset();
    Header header = header_at(0);
    if (header.fault.empty()) {
      const std::size_t present = input_.peek(0, header.bytes).size();
      // A file that was cut short and then continued has the start of a record within another.
      const bool is_followed =
          present == header.bytes && (input_.peek(present, 1).empty() || header_at(present).fault.empty());
      const std::size_t length = find_start(is_followed ? last_block_of(header) : 1, present).value_or(present);
      const std::span<const std::byte> bytes = input_.peek(0, length);
      if (length < header.bytes && is_stop_requested()) break;
      input_.skip(length);
      if (length == header.bytes) return Found{begin, bytes, header.is_run3_packet};
      header.fault = fmt::format("truncated after {} of the record's {} bytes", length, header.bytes);
    } else {
      if (is_stop_requested()) break;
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
  return mdf::fault_of(following_).empty() ? std::optional{located_} : std::nullopt;
}

void RecordFinder::jump_over_record() { input_.jump(located_.bytes[0]); }

RecordFinder::Header RecordFinder::header_at(std::size_t ahead) {
  const std::span<const std::byte> start = input_.peek(ahead, mdf::common_header_bytes);
  if (start.size() < mdf::common_header_bytes) return {.fault = "truncated within a record header"};
  const mdf::RecordHeader header = mdf::common_header(start);
  const auto packet = mdf::load<mep::PacketHeader>(start);
  if (header.has_size() || !is_run3_packet_at(ahead)) return {header.bytes[0], false, mdf::fault_of(header)};
  if (packet.bytes() <= mep::max_packet_bytes) return {packet.bytes(), true};
  return {.fault = fmt::format("a packet of {} bytes; the limit is {}", packet.bytes(), mep::max_packet_bytes)};
}

/// A packet states its size only once. If that is too large, it may end just where a later packet does.
std::size_t RecordFinder::last_block_of(const Header& header) {
  if (!header.is_run3_packet) return header.bytes;
  const std::span<const std::byte> bytes = input_.peek(0, header.bytes);
  const auto packet = mdf::load<mep::PacketHeader>(bytes);
  return std::size_t{4} * mdf::load<std::uint32_t>(bytes.subspan(packet.length() - sizeof(std::uint32_t))) + 1;
}

/// Its magic number is short, so that of its first block must be there too.
bool RecordFinder::is_run3_packet_at(std::size_t ahead) {
  constexpr std::size_t largest_gap = 64 << 10;
  const auto packet = mdf::load<mep::PacketHeader>(input_.peek(ahead, sizeof(mep::PacketHeader)));
  if (packet.magic != mep::PacketHeader::expected_magic || packet.blocks == 0 || packet.bytes() < packet.length())
    return false;
  const std::span<const std::byte> offsets = input_.peek(ahead + packet.offsets_begin(), 4 * packet.blocks);
  if (offsets.size() < std::size_t{4} * packet.blocks) return false;
  const std::size_t first = std::size_t{4} * mdf::load<std::uint32_t>(offsets);
  if (first < packet.length() || first > packet.length() + largest_gap) return false;
  const std::span<const std::byte> magic = input_.peek(ahead + first, sizeof mep::block_magic);
  return magic.size() == sizeof mep::block_magic && mdf::load<std::uint16_t>(magic) == mep::block_magic;
}

/// In the middle of other data, a sound header is not enough: what follows must fit it.
bool RecordFinder::is_convincing_at(std::size_t ahead) {
  const std::span<const std::byte> start = input_.peek(ahead, mdf::common_header_bytes);
  const mdf::RecordHeader header = mdf::common_header(start);
  if (!header.has_size()) return is_run3_packet_at(ahead) && header_at(ahead).fault.empty();
  if (header.version() > mdf::header_version || !mdf::fault_of(header).empty()) return false;
  const std::span<const std::byte> payload = input_.peek(ahead + header.length(), 2 * sizeof(BankHeader));
  if (header.is_compressed()) return starts_with_frame(payload);
  if (header.holds_packet()) return true;
  return payload.size() >= sizeof(BankHeader) && mdf::load<BankHeader>(payload).magic == BankHeader::expected_magic;
}

std::optional<std::size_t> RecordFinder::find_start(std::size_t begin, std::size_t end) {
  for (std::size_t ahead = begin; ahead < end; ++ahead) {
    if (input_.peek(ahead, mdf::common_header_bytes).size() < mdf::common_header_bytes) break;
    if (!is_convincing_at(ahead)) continue;
    if (ahead < sizeof(BankHeader)) return ahead;
    const auto bank = mdf::load<BankHeader>(input_.peek(ahead - sizeof(BankHeader), sizeof(BankHeader)));
    const bool is_copy = bank.magic == BankHeader::expected_magic && bank.type == bank_type::daq &&
                         bank.version == mdf::header_copy_version;
    if (!is_copy) return ahead;
  }
  return std::nullopt;
}

void RecordFinder::skip_to_next_start() {
  constexpr std::size_t stretch = 64 << 10;
  // Each stretch keeps the end of the one before, where a bank's header may lie.
  for (std::size_t searched = 1;; searched = sizeof(BankHeader)) {
    if (const std::optional<std::size_t> start = find_start(searched, stretch)) return input_.skip(*start);
    const std::size_t present = input_.peek(0, stretch).size();
    if (present < stretch) return input_.skip(present);
    input_.skip(stretch - sizeof(BankHeader));
  }
}

}  // namespace winnow
