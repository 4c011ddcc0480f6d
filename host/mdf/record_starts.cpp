#include "host/mdf/record_starts.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/mdf/mdf_format.h"
#include "host/mdf/multi_event_packet.h"

namespace winnow {
namespace {

using Bytes = std::span<const std::byte>;

/// The search rules out this many offsets at a time.
constexpr std::size_t block_bytes = 256;

/// A packet's magic number is short, so that of its first block must be there too.
bool is_run3_packet_at(const Peek& peek, std::size_t ahead) {
  constexpr std::size_t largest_gap = 64 << 10;
  const auto packet = mdf::load<mep::PacketHeader>(peek(ahead, sizeof(mep::PacketHeader)));
  if (packet.magic != mep::PacketHeader::expected_magic || packet.blocks == 0 || packet.bytes() < packet.length())
    return false;
  const Bytes offset = peek(ahead + packet.offsets_begin(), sizeof(std::uint32_t));
  if (offset.size() < sizeof(std::uint32_t)) return false;
  const std::size_t first = std::size_t{4} * mdf::load<std::uint32_t>(offset);
  if (first < packet.length() || first > packet.length() + largest_gap) return false;
  const Bytes magic = peek(ahead + first, sizeof mep::block_magic);
  return magic.size() == sizeof mep::block_magic && mdf::load<std::uint16_t>(magic) == mep::block_magic;
}

/// Whether a chain of banks leads from `begin` exactly to `end`. It gives up after more banks than an event has.
bool has_banks(const Peek& peek, std::size_t begin, std::size_t end) {
  constexpr int max_steps = 4096;
  for (int step = 0; begin < end && step < max_steps; ++step) {
    const Bytes bytes = peek(begin, sizeof(BankHeader));
    const BankHeader bank = bytes.size() == sizeof(BankHeader) ? mdf::load<BankHeader>(bytes) : BankHeader{};
    if (bank.magic != BankHeader::expected_magic || bank.bytes < sizeof bank || begin + bank.bytes > end) return false;
    begin += mdf::padded(bank.bytes);
  }
  return begin >= end;
}

/// Whether this header is the first bank of a record without a checksum that ends where it does. Both readings then
/// give the same banks, and that of a copy finds no damage.
bool fills_outer_record(const Peek& peek, std::size_t ahead, const mdf::RecordHeader& inner) {
  const std::size_t before = inner.length() + sizeof(BankHeader);
  if (ahead < before) return false;
  const mdf::RecordHeader outer = mdf::common_header(peek(ahead - before, mdf::common_header_bytes));
  return outer.has_size() && outer.checksum == 0 && outer.bytes[0] == before + inner.bytes[0];
}

template <class Word>
Word word_at(const std::byte* bytes, std::size_t offset) {
  return mdf::load<Word>({bytes + offset, sizeof(Word)});
}

/// A quick test for a block of offsets. A record's size comes three times, so wherever it starts, two aligned words in
/// a row are equal.
bool may_start_in(const std::byte* block) {
  constexpr std::byte magic_low{mep::PacketHeader::expected_magic & 0xFF};
  constexpr std::byte magic_high{mep::PacketHeader::expected_magic >> 8};
  std::uint32_t repeats = 0;
  for (std::size_t offset = 0; offset <= block_bytes; offset += sizeof repeats) {
    const auto word = word_at<std::uint32_t>(block, offset);
    repeats |= word == word_at<std::uint32_t>(block, offset + sizeof word) ? word : 0;
  }
  std::uint8_t magics = 0;
  for (std::size_t offset = 0; offset < block_bytes; ++offset)
    magics |= ((block[offset] ^ magic_low) | (block[offset + 1] ^ magic_high)) == std::byte{0} ? 1 : 0;
  return repeats != 0 || magics != 0;
}

bool may_start_at(const std::byte* place) {
  return word_at<std::uint16_t>(place, 0) == mep::PacketHeader::expected_magic ||
         (word_at<std::uint64_t>(place, 0) == word_at<std::uint64_t>(place, 4) &&
          word_at<std::uint32_t>(place, 0) != 0);
}

}  // namespace

Peek peek_into(const Bytes& bytes) {
  return [&bytes](std::size_t ahead, std::size_t count) {
    const Bytes rest = bytes.subspan(std::min(ahead, bytes.size()));
    return rest.first(std::min(count, rest.size()));
  };
}

RecordStart start_at(const Peek& peek, std::size_t ahead) {
  const Bytes start = peek(ahead, mdf::common_header_bytes);
  if (start.size() < mdf::common_header_bytes) return {.fault = "truncated within a record header"};
  const mdf::RecordHeader header = mdf::common_header(start);
  const auto packet = mdf::load<mep::PacketHeader>(start);
  if (header.has_size() || !is_run3_packet_at(peek, ahead)) return {header.bytes[0], false, mdf::fault_of(header)};
  if (packet.bytes() <= mep::max_packet_bytes) return {packet.bytes(), true};
  return {.fault = fmt::format("a packet of {} bytes; the limit is {}", packet.bytes(), mep::max_packet_bytes)};
}

bool is_convincing_at(const Peek& peek, std::size_t ahead) {
  const Bytes start = peek(ahead, mdf::common_header_bytes);
  if (start.size() < mdf::common_header_bytes) return false;
  const mdf::RecordHeader header = mdf::common_header(start);
  if (!header.has_size()) return is_run3_packet_at(peek, ahead) && start_at(peek, ahead).fault.empty();
  if (!mdf::fault_of(header).empty()) return false;
  const auto payload = [&](std::size_t offset, std::size_t bytes) {
    return peek(ahead + header.length() + offset, bytes);
  };
  if (header.is_compressed()) return starts_with_frame(payload(0, 2 * sizeof(BankHeader)));
  if (header.holds_packet()) return mep::starts_like_prototype(payload, header.bytes[0] - header.length());
  if (header.bytes[0] == header.length()) return header.version() == mdf::header_version;
  // After a bank header that announces a copy of a record header, a real record starts only if the earlier one was cut
  // just there.
  if (ahead >= sizeof(BankHeader) &&
      mdf::holds_header_copy(mdf::load<BankHeader>(peek(ahead - sizeof(BankHeader), sizeof(BankHeader)))))
    return has_banks(peek, ahead + header.length(), ahead + header.bytes[0]) &&
           !fills_outer_record(peek, ahead, header);
  const Bytes bank = payload(0, sizeof(BankHeader));
  return bank.size() == sizeof(BankHeader) && mdf::load<BankHeader>(bank).magic == BankHeader::expected_magic;
}

std::optional<std::size_t> find_start(const Peek& peek, std::size_t begin, std::size_t end) {
  for (; begin < end; begin += block_bytes) {
    const std::size_t wanted = std::min(block_bytes, end - begin) + mdf::common_header_bytes - 1;
    Bytes block = peek(begin, wanted);
    if (block.size() == block_bytes + mdf::common_header_bytes - 1 && !may_start_in(block.data())) continue;
    for (std::size_t offset = 0; offset + mdf::common_header_bytes <= block.size(); ++offset) {
      if (!may_start_at(&block[offset])) continue;
      if (is_convincing_at(peek, begin + offset)) return begin + offset;
      block = peek(begin, wanted);
    }
    if (block.size() < wanted) break;
  }
  return std::nullopt;
}

}  // namespace winnow
