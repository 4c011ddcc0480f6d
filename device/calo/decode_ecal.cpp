#include "device/calo/decode_ecal.h"

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/ecal_bank.h"
#include "device/event_model/banks/source_id.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bits.h"
#include "device/primitives/shares.h"

namespace winnow {
namespace {

using namespace ecal_bank;

/// For each card: how often it came, and the bank and word where its values start. Those are atomic sums, which are
/// right if it came once.
struct CardPlaces {
  std::array<int, EcalGeometry::max_cards> count;
  std::array<int, EcalGeometry::max_cards> bank;
  std::array<int, EcalGeometry::max_cards> word;
};

WINNOW_DEVICE std::uint32_t with_bytes_reversed(std::uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

struct EcalDecoder : Kernel<DecodeEcal, CardPlaces> {
  WINNOW_DEVICE Outcome run() const {
    team.for_each(EcalGeometry::max_cards,
                  [&](int card) { scratch.count[card] = scratch.bank[card] = scratch.word[card] = 0; });
    const Outcome outcome =
        check_banks(team, banks, EcalGeometry::max_cards, [&](int bank) { return find_cards(bank); });
    if (outcome != Outcome::done) return outcome;
    if (any_of(team, EcalGeometry::max_cards, [&](int card) { return scratch.count[card] > 1; })) {
      return Outcome::damaged_bank;
    }

    fill(team, EcalGeometry::cells, ecal_digits.adc, EcalDigits::absent);
    for_each_share(team, EcalGeometry::max_cards, [&](Share card) {
      if (scratch.count[card.list] == 0) return;
      ecal_geometry->has_sources ? unpack_fibres(card) : unpack_stream(card);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome find_cards(int index) const {
    const RawBank bank = banks[index];
    const bool is_packed = bank.type() == bank_type::ecal_packed;
    if (is_packed != (bank.version() <= last_packed_version) || bank.version() > version_without_trigger) {
      return Outcome::unknown_bank_version;
    }
    if (is_packed == ecal_geometry->has_sources) return Outcome::unfit_geometry;
    return is_packed ? follow_headers(bank, index) : look_up_source(bank, index);
  }

  WINNOW_DEVICE void note_card(int card, int bank, int word) const {
    atomic_add(scratch.count[card], 1);
    atomic_add(scratch.bank[card], bank);
    atomic_add(scratch.word[card], word);
  }

  WINNOW_DEVICE Outcome look_up_source(const RawBank& bank, int index) const {
    const int source = source_id::board(bank.source());
    if (bank.bytes() == 0 || source >= EcalGeometry::max_sources) return Outcome::done;
    const int first_word = bank.version() == version_without_trigger ? 0 : trigger_words;
    const int words = first_word + EcalGeometry::cards_per_source * words_per_card;
    if (bank.count<int>() < words || bank.bytes() % sizeof(int) != 0) return Outcome::damaged_bank;
    for (int slot = 0; slot < EcalGeometry::cards_per_source; ++slot) {
      const int card = ecal_geometry->cards_of_source[source][slot];
      if (card != none) note_card(card, index, first_word + slot * words_per_card);
    }
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome follow_headers(const RawBank& bank, int index) const {
    const int end = bank.count<int>();
    for (int word = 0; word < end;) {
      const auto [code, mask_word, next] = packed_card_at(bank, word);
      const int card = code - ecal_geometry->first_card_code;
      word = next;
      if (card < 0 || card >= EcalGeometry::max_cards || word > end || word == mask_word) return Outcome::damaged_bank;

      const int long_values = count_bits(bank.word<int>(mask_word));
      const int bits = EcalGeometry::channels_per_card * short_bits + long_values * (long_bits - short_bits);
      if (mask_word + 1 + words_for(bits) > word) return Outcome::damaged_bank;
      note_card(card, index, mask_word);
    }
    return Outcome::done;
  }

  WINNOW_DEVICE void store(int card, int channel, int adc) const {
    if (const int cell = ecal_geometry->cell_of_channel[card][channel]; cell != none) ecal_digits.adc[cell] = adc;
  }

  WINNOW_DEVICE void unpack_fibres(Share share) const {
    const int card = share.list;
    const RawBank bank = banks[scratch.bank[card]];
    share.for_each(words_per_card / words_per_fibre, [&](int fibre) {
      Fibre words{};
      WINNOW_UNROLL
      for (int word = 0; word < words_per_fibre; ++word) {
        words[word] = bank.word<std::uint32_t>(scratch.word[card] + fibre * words_per_fibre + word);
        if (bank.version() == big_endian_version) words[word] = with_bytes_reversed(words[word]);
      }
      if (is_off(words)) return;
      WINNOW_UNROLL
      for (int channel = 0; channel < channels_per_fibre; ++channel) {
        const int word = min(channel * long_bits / word_bits, words_per_fibre - 2);
        const std::uint64_t both = std::uint64_t{words[word]} << word_bits | words[word + 1];
        const auto value = static_cast<int>(both >> ((word + 2) * word_bits - (channel + 1) * long_bits));
        store(card, fibre * channels_per_fibre + channel, (value & ((1 << long_bits) - 1)) + min_adc);
      }
    });
  }

  WINNOW_DEVICE void unpack_stream(Share share) const {
    const int card = share.list;
    const RawBank bank = banks[scratch.bank[card]];
    const int long_channels = bank.word<int>(scratch.word[card]);
    const int last_word = bank.count<int>() - 1;
    static_assert(EcalGeometry::channels_per_card % lane_count == 0);
    share.sweep(0, EcalGeometry::channels_per_card, [&](Lanes lanes) {
      constexpr int half_word = word_bits / 2;
      constexpr int lower_channels = 0x7FFFFFFF;
      const Ints channel = lanes.index();
      const Ints long_before = count_bits_in(long_channels & (Ints{lower_channels} >> (word_bits - 1 - channel)));
      const Ints bit = channel * short_bits + long_before * (long_bits - short_bits);
      const Ints word = (bit >> 5) + (scratch.word[card] + 1);
      const Ints low = gather(bank.words(), word);
      const Ints high = gather(bank.words(), min(word + 1, Ints{last_word}));
      // No value is longer than half a word, so it lies within the word that starts in the same half.
      const Ints around = select((bit & half_word) != 0, (low >> half_word & 0xFFFF) | high << half_word, low);
      const Ints value = around >> (bit & (half_word - 1));
      const Ints adc = select(has_bit(long_channels, channel), (value & ((1 << long_bits) - 1)) + min_adc,
                              (value & ((1 << short_bits) - 1)) + min_short_adc);
      std::array<int, lane_count> adcs{};
      store_lanes(adcs.data(), adc);
      WINNOW_UNROLL
      for (int lane = 0; lane < lane_count; ++lane) store(card, lanes.first + lane, adcs[lane]);
    });
  }
};

}  // namespace

void DecodeEcal::launch(const Launch& where) const { launch_kernel<EcalDecoder>(*this, where); }

}  // namespace winnow
