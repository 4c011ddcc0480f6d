#include "device/calo/decode_ecal.h"

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/ecal_bank.h"
#include "device/event_model/banks/source_id.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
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
    const auto long_channels = bank.word<std::uint32_t>(scratch.word[card]);
    const int last_word = bank.count<int>() - 1;
    // Which channels are long is hard to predict, so nothing here branches on it.
    const auto bits_in = [&](int first, int channels) {
      const auto are_long = static_cast<int>(long_channels >> first & ((1U << channels) - 1));
      return channels * short_bits + (channels == 1 ? are_long : count_bits(are_long)) * (long_bits - short_bits);
    };
    int bit = (scratch.word[card] + 1) * word_bits + bits_in(0, share.member);
    share.for_each(EcalGeometry::channels_per_card, [&](int channel) {
      const int is_long = static_cast<int>(long_channels >> channel & 1);
      const int bits = bits_in(channel, 1);
      const int word = static_cast<int>(static_cast<unsigned>(bit) / word_bits);
      const std::uint64_t both = std::uint64_t{bank.word<std::uint32_t>(min(word + 1, last_word))} << word_bits |
                                 bank.word<std::uint32_t>(word);
      const int value = static_cast<int>(both >> (bit & (word_bits - 1))) & ((1 << bits) - 1);
      store(card, channel, value + min_short_adc + is_long * (min_adc - min_short_adc));
      bit += bits_in(channel, Share::members);
    });
  }
};

}  // namespace

void DecodeEcal::launch(const Launch& where) const { launch_kernel<EcalDecoder>(*this, where); }

}  // namespace winnow
