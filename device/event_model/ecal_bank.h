// An ECAL bank of version 2 is a run of cards. A card is a header, a part for an earlier trigger, a mask of its long
// values, and then all 32 values as one stream of bits.
#pragma once

namespace winnow::ecal_bank {

inline constexpr int version = 2;

// The header holds the bytes of the trigger part, those of the rest, and the card's code.
inline constexpr int length_shift = 7;
inline constexpr int length_mask = (1 << length_shift) - 1;
inline constexpr int code_shift = 14;
inline constexpr int code_mask = (1 << 9) - 1;

inline constexpr int word_bits = 32;
inline constexpr int short_bits = 4;
inline constexpr int long_bits = 12;
inline constexpr int least_short_adc = -8;
inline constexpr int least_adc = -256;
inline constexpr int largest_adc = least_adc + (1 << long_bits) - 1;

}  // namespace winnow::ecal_bank
