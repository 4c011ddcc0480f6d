// A multi-event packet (MEP) has a block for each board, and in each block a fragment of each event. The prototype
// format is the payload of an MDF record. That of Run 3 stands alone.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/banks/bank.h"
#include "host/mdf/mdf_format.h"
#include "host/mdf/record_starts.h"

namespace winnow::mep {

inline constexpr std::size_t max_packet_bytes = std::size_t{4} << 30;
inline constexpr std::uint16_t block_magic = 0x40CE;

/// The header of a Run 3 packet. A list of source IDs and one of offsets follow it.
struct PacketHeader {
  static constexpr std::uint16_t expected_magic = 0xCEFA;

  std::uint16_t magic;
  std::uint16_t blocks;
  std::uint32_t words;

  std::size_t bytes() const { return std::size_t{4} * words; }
  std::size_t offsets_begin() const { return sizeof(PacketHeader) + mdf::padded(std::size_t{2} * blocks); }
  std::size_t length() const { return offsets_begin() + std::size_t{4} * blocks; }
};

/// Whether the header of a prototype packet of so many bytes agrees with one of its first blocks.
bool starts_like_prototype(const Peek& payload, std::size_t bytes);

class Packet {
 public:
  /// `of_prototype` and `of_run3` keep pointers into their bytes. They throw std::runtime_error with the cause if no
  /// event can be read.
  static Packet of_prototype(std::span<const std::byte> payload);
  static Packet of_run3(std::span<const std::byte> packet);

  /// The boards whose blocks are broken. Every event gets an error bank in their place.
  const std::vector<int>& broken_sources() const { return broken_sources_; }
  /// The bytes that are neither in the header nor in a sound block, or 0 if no block is broken.
  std::size_t broken_bytes() const { return broken_sources_.empty() ? 0 : unused_bytes_; }

  /// Fills `banks` with the next event. Returns false after the last one.
  bool next_event(std::vector<Bank>& banks);

 private:
  struct Block {
    int source;
    int version;
    std::size_t alignment;
    std::span<const std::byte> types;
    std::span<const std::byte> sizes;
    std::span<const std::byte> fragments;  // those of the events not yet read

    std::size_t size_of(std::size_t event) const { return mdf::load<std::uint16_t>(sizes.subspan(2 * event)); }
    std::size_t aligned_size_of(std::size_t event) const { return (size_of(event) + alignment - 1) & ~(alignment - 1); }
  };

  Packet(std::size_t blocks, std::size_t events, std::size_t bytes);
  void add_block(Block block, std::span<const std::byte> bytes, std::size_t header_bytes);
  void check() const;

  std::size_t events_;
  std::size_t next_event_ = 0;
  std::size_t unused_bytes_;
  std::vector<Block> blocks_;
  std::vector<int> broken_sources_;
  std::vector<std::size_t> event_bytes_;
};

}  // namespace winnow::mep
