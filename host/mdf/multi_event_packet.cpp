#include "host/mdf/multi_event_packet.h"

#include <algorithm>
#include <stdexcept>

#include "device/event_model/banks/bank_types.h"

namespace winnow::mep {
namespace {

using Bytes = std::span<const std::byte>;
using mdf::load;
using mdf::padded;

struct PrototypeHeader {
  std::uint16_t blocks;
  std::uint16_t events;
  std::uint32_t reserved;
  std::uint64_t block_bytes;

  // Lists of source IDs, versions and offsets follow.
  std::size_t versions_begin() const { return sizeof(PrototypeHeader) + padded(std::size_t{2} * blocks); }
  std::size_t offsets_begin() const { return versions_begin() + padded(std::size_t{2} * blocks); }
  std::size_t length() const { return offsets_begin() + std::size_t{4} * blocks; }
};

struct PrototypeBlockHeader {
  std::uint64_t first_event;
  std::uint16_t events;
  std::uint16_t reserved;
  std::uint32_t fragment_bytes;
};

struct Run3BlockHeader {
  std::uint16_t magic;
  std::uint16_t events;
  std::uint32_t bytes;
  std::array<std::uint32_t, 2> first_event;
  std::uint16_t source;
  std::uint8_t alignment_bits;
  std::uint8_t version;

  /// The number of events and the first event's ID, on which all blocks of a packet must agree.
  auto range() const { return std::pair{events, first_event}; }
};
static_assert(sizeof(Run3BlockHeader) == 20);

/// The size of a block's two lists, which have a bank type and a size for each event.
std::size_t list_bytes(std::size_t events) { return padded(events) + padded(2 * events); }

Bytes from(Bytes bytes, std::size_t offset) { return bytes.subspan(std::min(offset, bytes.size())); }

/// The header at the start of `bytes`, or zeros if they end too soon.
template <class Header>
Header header_of(Bytes bytes) {
  return bytes.size() >= sizeof(Header) ? load<Header>(bytes) : Header{};
}

[[noreturn]] void fail() { throw std::runtime_error("broken header of a multi-event packet"); }

}  // namespace

bool starts_like_prototype(const Peek& payload, std::size_t bytes) {
  constexpr std::size_t blocks_to_try = 4;
  constexpr std::size_t farthest_look = 16 << 20;
  const auto header = header_of<PrototypeHeader>(payload(0, sizeof(PrototypeHeader)));
  if (header.events == 0 || header.length() + header.blocks * list_bytes(header.events) > bytes) return false;
  for (std::size_t index = 0; index < std::min<std::size_t>(header.blocks, blocks_to_try); ++index) {
    const std::size_t begin =
        header.length() + header_of<std::uint32_t>(payload(header.offsets_begin() + 4 * index, sizeof(std::uint32_t)));
    if (begin > std::min(bytes, farthest_look)) continue;
    const auto block = header_of<PrototypeBlockHeader>(payload(begin, sizeof(PrototypeBlockHeader)));
    if (block.events == header.events && begin + block.fragment_bytes < bytes) return true;
  }
  return false;
}

Packet::Packet(std::size_t blocks, std::size_t events, std::size_t bytes)
    : events_(events), unused_bytes_(bytes), event_bytes_(events) {
  if (blocks == 0 || blocks * list_bytes(events) > bytes) fail();
}

Packet Packet::of_prototype(Bytes payload) {
  const auto header = header_of<PrototypeHeader>(payload);
  const std::size_t length = header.length();
  if (length > payload.size()) fail();

  Packet packet(header.blocks, header.events, payload.size() - length);
  for (std::size_t index = 0; index < header.blocks; ++index) {
    const Bytes bytes =
        from(payload, length + load<std::uint32_t>(payload.subspan(header.offsets_begin() + 4 * index)));
    const auto block = header_of<PrototypeBlockHeader>(bytes);
    const std::size_t size = sizeof block + list_bytes(block.events) + block.fragment_bytes;
    const bool is_whole = block.events == header.events && size <= bytes.size();
    packet.add_block({.source = load<std::uint16_t>(payload.subspan(sizeof header + 2 * index)),
                      .version = load<std::uint8_t>(payload.subspan(header.versions_begin() + 2 * index)),
                      .alignment = 1},
                     bytes.first(is_whole ? size : 0), sizeof block);
  }
  packet.check();
  return packet;
}

Packet Packet::of_run3(Bytes bytes) {
  constexpr int max_alignment_bits = 16;
  const auto header = header_of<PacketHeader>(bytes);
  if (header.blocks == 0 || header.length() > bytes.size()) fail();
  const auto block_at = [&](std::size_t index) {
    return from(bytes, std::size_t{4} * load<std::uint32_t>(bytes.subspan(header.offsets_begin() + 4 * index)));
  };

  // The range of events that most blocks state is taken as the packet's.
  std::vector<decltype(Run3BlockHeader{}.range())> ranges(header.blocks);
  for (std::size_t index = 0; index < header.blocks; ++index)
    ranges[index] = header_of<Run3BlockHeader>(block_at(index)).range();
  std::sort(ranges.begin(), ranges.end());
  const auto range = ranges[ranges.size() / 2];

  Packet packet(header.blocks, range.first, bytes.size() - header.length());
  for (std::size_t index = 0; index < header.blocks; ++index) {
    const auto block = header_of<Run3BlockHeader>(block_at(index));
    const int source = load<std::uint16_t>(bytes.subspan(sizeof header + 2 * index));
    const bool is_whole = block.magic == block_magic && block.range() == range && block.source == source &&
                          block.alignment_bits <= max_alignment_bits && block.bytes <= block_at(index).size();
    packet.add_block(
        {.source = source, .version = block.version, .alignment = is_whole ? 1U << block.alignment_bits : 1},
        block_at(index).first(is_whole ? block.bytes : 0), sizeof block);
  }
  packet.check();
  return packet;
}

void Packet::add_block(Block block, Bytes bytes, std::size_t header_bytes) {
  std::size_t begin = header_bytes + list_bytes(events_);
  // Blocks that overlap could make a packet unpack to far more than its size.
  if (bytes.size() < begin || bytes.size() > unused_bytes_) return broken_sources_.push_back(block.source);
  block.types = bytes.subspan(header_bytes, events_);
  block.sizes = bytes.subspan(header_bytes + padded(events_), 2 * events_);

  std::size_t aligned_bytes = 0;
  std::size_t largest = 0;
  for (std::size_t event = 0; event < events_; ++event) {
    aligned_bytes += block.aligned_size_of(event);
    largest = std::max(largest, block.size_of(event));
  }
  // The first fragment may be aligned like the others, which only the size of the block tells.
  if (begin + aligned_bytes != bytes.size()) begin = (begin + block.alignment - 1) & ~(block.alignment - 1);
  if (begin + aligned_bytes != bytes.size() || largest > mdf::max_bank_bytes)
    return broken_sources_.push_back(block.source);

  for (std::size_t event = 0; event < events_; ++event) event_bytes_[event] += padded(block.size_of(event));
  block.fragments = bytes.subspan(begin);
  blocks_.push_back(block);
  unused_bytes_ -= bytes.size();
}

void Packet::check() const {
  if (blocks_.size() <= broken_sources_.size())
    throw std::runtime_error("most blocks of a multi-event packet are broken");
  if (events_ > 0 && std::ranges::max(event_bytes_) > mdf::max_record_bytes) {
    throw std::runtime_error("an event of a multi-event packet is beyond the limit of a record");
  }
}

bool Packet::next_event(std::vector<Bank>& banks) {
  if (next_event_ == events_) return false;
  banks.clear();
  for (Block& block : blocks_) {
    const Bank bank{std::to_integer<int>(block.types[next_event_]), block.version, block.source,
                    block.fragments.first(block.size_of(next_event_))};
    block.fragments = block.fragments.subspan(block.aligned_size_of(next_event_));
    const bool is_unused_slot = bank.type == 0 && bank.body.empty();
    if (!is_unused_slot) banks.push_back(bank);
  }
  for (const int source : broken_sources_) banks.push_back({bank_type::malformed_fragment, 0, source, {}});
  ++next_event_;
  return true;
}

}  // namespace winnow::mep
