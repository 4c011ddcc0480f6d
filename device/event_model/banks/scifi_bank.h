// A SciFi bank is a 32-bit header and 16-bit words, each with a link, a position in half cells, and a flag for clusters
// wider than four cells. Think of those as cut into pieces of four. Version 4 has a word for every piece, and version 5
// a pair of words, for the first piece and the last. From version 6 on, the second word is the last cell instead. The
// decoder reads these banks, and so does the checker.
#pragma once

#include <cstdint>

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/banks/source_id.h"

namespace winnow::scifi_bank {

inline constexpr int version_with_pieces = 4;
inline constexpr int version_with_pairs = 5;
inline constexpr int version_with_edges = 6;
/// Version 7 is also the only one in which the first word of a pair has no half cell.
inline constexpr int first_version_with_link_map = 7;
inline constexpr int newest_version = 8;
inline constexpr int header_words = 2;

inline constexpr int wide_flag = 1;
inline constexpr int half_cell_shift = 1;
inline constexpr int cell_shift = 2;
inline constexpr int link_shift = cell_shift + scifi_channel::sipm_shift;

/// The number of 16-bit words, without the header and without the zero that may fill the last 32 bits.
WINNOW_HOST_DEVICE inline int word_count(const RawBank& bank) {
  const int end = bank.count<std::uint16_t>();
  if (end <= header_words) return 0;
  const bool has_filler = bank.word<std::uint16_t>(end - 1) == 0;
  return end - header_words - (has_filler ? 1 : 0);
}

/// Turns a bank's words into whole channels above the half cell and the flag.
struct Cabling {
  WINNOW_HOST_DEVICE Cabling(const RawBank& bank, const ScifiGeometry& geometry)
      : scifi(geometry),
        board(geometry.has_link_map ? geometry.board_of_source[bank.source()] - 1 : source_id::board(bank.source())) {}

  WINNOW_HOST_DEVICE bool has_board() const { return board >= 0 && board < ScifiGeometry::max_boards; }

  /// The word with its whole channel number in place of its link, or `none` if that link reads nothing.
  WINNOW_HOST_DEVICE int place(int word) const {
    const int link = word >> link_shift;
    if (!scifi.has_link_map) {
      return link < scifi.board[board].links ? (scifi.board[board].first_channel << cell_shift) + word : none;
    }
    const int channel = link < ScifiGeometry::max_links ? scifi.link_channel[board][link] : 0;
    return channel != 0 ? channel << cell_shift | (word & ((1 << link_shift) - 1)) : none;
  }

  const ScifiGeometry& scifi;
  int board;
};

}  // namespace winnow::scifi_bank
