// A UT bank of version 3 has a 32-bit header with the number of clusters, a 16-bit word for each, and then their
// charges, which are not needed and may be left out. One of version 4 has a word for each strip. It is made of rows
// with two words for each input, and the first row starts with the count of each input.
#pragma once

#include <cstdint>

#include "device/conditions/ut_geometry.h"
#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/banks/source_id.h"
#include "device/event_model/event_state.h"

namespace winnow {

struct UtBank {
  static constexpr int version_with_clusters = 3;
  static constexpr int version_with_strips = 4;
  static constexpr int inputs = UtGeometry::sectors_per_board;

  static constexpr int header_words = 2;
  static constexpr int words_per_row = 16;
  static constexpr int adc_bits = 5;  // a word's ADC value lies below its strip
  /// A count of strips above this in one input marks an overflow, and the bank then has no hits.
  static constexpr int max_strips = 254;

  WINNOW_HOST_DEVICE static constexpr int count_byte(int input) { return (input + 4) % 8; }
  WINNOW_HOST_DEVICE static constexpr int strip_word(int input, int index) {
    return words_per_row * (index / 2) + words_per_row - 2 * (input + 1) + index % 2;
  }

  /// A source ID is the board's number, unless its top bits name the detector.
  WINNOW_HOST_DEVICE static constexpr int board_of(int source) {
    constexpr int half_shift = 10;
    constexpr int card_mask = 0xFF;
    return source_id::system(source) == 0 ? source : 2 * ((source & card_mask) - 1) + (source >> half_shift & 1);
  }

  RawBank raw;

  WINNOW_DEVICE bool has_strips() const { return raw.version() == version_with_strips; }

  /// A board that reports an error may still send its strips, or anything else.
  WINNOW_DEVICE bool reports_error() const { return raw.type() == bank_type::ut_error; }

  WINNOW_DEVICE Outcome check() const {
    if (raw.version() != version_with_clusters && !has_strips()) return Outcome::unknown_bank_version;
    const bool is_sound = has_strips() ? has_whole_strips() || has_overflowed() || reports_error()
                                       : raw.bytes() == 0 || header_words + word_count() <= raw.count<std::uint16_t>();
    return is_sound ? Outcome::done : Outcome::damaged_bank;
  }

  WINNOW_DEVICE bool has_overflowed() const {
    bool any = false;
    for (int input = 0; input < inputs; ++input) any |= strip_count(input) > max_strips;
    return any;
  }

  /// Whether the counts of a bank of version 4 can be, and the bank holds that many strips.
  WINNOW_DEVICE bool has_whole_strips() const {
    bool whole = true;
    for (int input = 0; input < inputs; ++input) {
      const int count = strip_count(input);
      whole &= count == 0 || (count <= max_strips && strip_word(input, count - 1) < raw.count<std::uint16_t>());
    }
    return whole;
  }

  /// The number of clusters in a bank of version 3, or of readable strips in one of version 4.
  WINNOW_DEVICE int word_count() const {
    if (!has_strips()) return raw.count<std::uint16_t>() == 0 ? 0 : raw.word<std::uint16_t>(0);
    if (!has_whole_strips()) return 0;
    int count = 0;
    for (int input = 0; input < inputs; ++input) count += strip_count(input);
    return count;
  }

  WINNOW_DEVICE int cluster(int index) const { return raw.word<std::uint16_t>(header_words + index); }

  WINNOW_DEVICE int strip_count(int input) const {
    constexpr int min_bytes = 24;
    return raw.bytes() < min_bytes ? 0 : raw.word<std::uint8_t>(count_byte(input));
  }
  WINNOW_DEVICE int strip(int input, int index) const {
    return raw.word<std::uint16_t>(strip_word(input, index)) >> adc_bits & (UtGeometry::strips_per_sector - 1);
  }
  WINNOW_DEVICE int adc(int input, int index) const {
    return raw.word<std::uint16_t>(strip_word(input, index)) & ((1 << adc_bits) - 1);
  }
};

}  // namespace winnow
