// A packed ECAL bank is a run of cards. A card is a header, a part for an earlier trigger, a mask of its long values,
// and then all 32 values as one stream of bits. A bank of Run 3 has three cards of four fibres, with long values alone.
#pragma once

#include <array>
#include <cstdint>

#include "device/event_model/banks/raw_banks.h"

namespace winnow::ecal_bank {

inline constexpr int packed_version = 2;
inline constexpr int last_packed_version = 3;

// The header holds the bytes of the trigger part, those of the rest, and the card's code.
inline constexpr int length_shift = 7;
inline constexpr int length_mask = (1 << length_shift) - 1;
inline constexpr int code_shift = 14;
inline constexpr int code_mask = (1 << 9) - 1;

inline constexpr int word_bits = 32;
inline constexpr int short_bits = 4;
inline constexpr int long_bits = 12;
inline constexpr int min_short_adc = -8;
inline constexpr int min_adc = -256;
inline constexpr int max_adc = min_adc + (1 << long_bits) - 1;

WINNOW_HOST_DEVICE constexpr int words_for(int bits) { return (bits + word_bits - 1) / word_bits; }

/// Where a card lies in a packed bank, as its header says. `mask_word` and `end` count 32-bit words of the bank.
struct PackedCard {
  int code;
  int mask_word;
  int end;
};

WINNOW_HOST_DEVICE inline PackedCard packed_card_at(const RawBank& bank, int word) {
  const int header = bank.word<int>(word);
  const int mask_word = word + 1 + words_for(8 * (header & length_mask));
  return {header >> code_shift & code_mask, mask_word,
          mask_word + words_for(8 * (header >> length_shift & length_mask))};
}

// The banks of Run 3, whose bit streams fill each word from the top.
inline constexpr int big_endian_version = 4;
inline constexpr int little_endian_version = 5;
inline constexpr int version_without_trigger = 6;
inline constexpr int trigger_words = 3;
inline constexpr int words_per_fibre = 3;
inline constexpr int channels_per_fibre = 8;
inline constexpr int words_per_card = 12;

using Fibre = std::array<std::uint32_t, words_per_fibre>;

WINNOW_HOST_DEVICE constexpr bool is_off(const Fibre& words) {
  return words[0] == 0xFFF000FF && words[1] == 0xF000FFF0 && words[2] == 0x00FFF000;
}

}  // namespace winnow::ecal_bank
