// A UT bank of version 3: a 32-bit header with the number of clusters, a 16-bit word for each, and then their charges,
// which are not needed and may be left out.
#pragma once

#include <cstdint>

#include "device/event_model/event_state.h"
#include "device/event_model/raw_banks.h"

namespace winnow {

struct UtBank {
  static constexpr int version = 3;
  static constexpr int header_words = 2;

  RawBank raw;

  WINNOW_DEVICE Outcome check() const {
    if (raw.version() != version) return Outcome::unknown_bank_version;
    const bool whole = raw.bytes() == 0 || header_words + clusters() <= raw.count<std::uint16_t>();
    return whole ? Outcome::done : Outcome::damaged_bank;
  }

  WINNOW_DEVICE int clusters() const { return raw.count<std::uint16_t>() == 0 ? 0 : raw.word<std::uint16_t>(0); }
  WINNOW_DEVICE int cluster(int index) const { return raw.word<std::uint16_t>(header_words + index); }

  /// A source ID is the board's number, unless its top bits name the detector.
  WINNOW_DEVICE int board() const {
    constexpr int system_shift = 11;
    constexpr int half_shift = 10;
    constexpr int card_mask = 0xFF;
    const int source = raw.source();
    return source >> system_shift == 0 ? source : 2 * ((source & card_mask) - 1) + (source >> half_shift & 1);
  }
};

}  // namespace winnow
