// A SciFi bank is a 32-bit header and 16-bit words, each with a link, a position in half cells, and a flag for clusters
// wider than four cells. Think of those as cut into pieces of four. Version 4 has a word for every piece, and version 5
// a pair of words, for the first piece and the last. The decoder reads these banks, and so does the checker.
#pragma once

#include <cstdint>

#include "device/event_model/raw_banks.h"
#include "device/event_model/scifi_geometry.h"

namespace winnow::scifi_bank {

inline constexpr int version_with_pieces = 4;
inline constexpr int version_with_pairs = 5;
inline constexpr int header_words = 2;

inline constexpr int wide_flag = 1;
inline constexpr int half_cell_shift = 1;
inline constexpr int cell_shift = 2;
inline constexpr int link_shift = cell_shift + scifi_channel::sipm_shift;

/// Without the header, and without the zero that may fill the last 32 bits.
WINNOW_HOST_DEVICE inline int word_count(const RawBank& bank) {
  const int end = bank.count<std::uint16_t>();
  if (end <= header_words) return 0;
  const bool has_filler = bank.word<std::uint16_t>(end - 1) == 0;
  return end - header_words - (has_filler ? 1 : 0);
}

}  // namespace winnow::scifi_bank
