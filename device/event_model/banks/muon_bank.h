// A muon bank of version 2 is made of 16-bit words: a list of ready-made pads, which is not needed, and then four
// groups, each a count and as many digits. One of version 3 is made of bytes: flags, perhaps a mask of links, and then
// a record for each link. A record is its length, a bit for each channel, and the times of the first that fired.
#pragma once

#include <cstdint>

#include "device/backend/scalar_math.h"
#include "device/conditions/muon_geometry.h"
#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/raw_banks.h"

namespace winnow::muon_bank {

inline constexpr int version_with_groups = 2;
inline constexpr int version_with_links = 3;

inline constexpr int header_words = 2;
inline constexpr int groups = 4;
inline constexpr int address_bits = 12;  // a digit's address lies below its time

inline constexpr int synchronisation_flag = 1 << 4;
inline constexpr int mask_flag = 1 << 5;
inline constexpr int map_nibbles = MuonGeometry::channels_per_link / 4;
inline constexpr int shortest_record_with_hits = 7;
inline constexpr int max_times = 12;

WINNOW_HOST_DEVICE constexpr int board_with_links(int source) { return source & 0xFF; }

/// Calls `visit(address, time)` for each digit of a bank of version 3. Returns false if the bank is broken.
template <class Visit>
WINNOW_DEVICE bool read_links(const RawBank& bank, int link_count, Visit&& visit) {
  constexpr int mask_bytes = 3;
  constexpr int error_bytes = 3;
  const auto byte = [&](int index) -> int { return bank.word<std::uint8_t>(index); };
  if (bank.bytes() == 0 || (byte(0) & synchronisation_flag) != 0) return true;
  const bool has_mask = (byte(0) & mask_flag) != 0;
  int next = 1 + (has_mask ? mask_bytes : 0) + (bank.type() == bank_type::muon_error ? error_bytes : 0);
  if (next > bank.bytes()) return false;

  const int links = has_mask ? byte(1) << 16 | byte(2) << 8 | byte(3) : (1 << link_count) - 1;
  for (int link = 0; link < MuonGeometry::max_links; ++link) {
    if ((links >> link & 1) == 0) continue;
    if (next == bank.bytes()) return false;
    const int length = (byte(next) >> 4) + 1;
    if ((length > 1 && length < shortest_record_with_hits) || next + length > bank.bytes()) return false;

    const auto nibble = [&](int index) { return byte(next + index / 2) >> (index % 2 == 0 ? 4 : 0) & 0xF; };
    const int times = min(2 * length - 1 - map_nibbles, max_times);
    for (int place = 0, fired = 0; length > 1 && place < map_nibbles; ++place) {
      for (int bits = nibble(map_nibbles - place); bits != 0; bits &= bits - 1, ++fired) {
        const int channel = 4 * place + count_bits(~bits & (bits - 1));
        visit(link * MuonGeometry::channels_per_link + channel, fired < times ? nibble(1 + map_nibbles + fired) : 0);
      }
    }
    next += length;
  }
  return true;
}

}  // namespace winnow::muon_bank
