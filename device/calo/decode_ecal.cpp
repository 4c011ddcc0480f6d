#include "device/calo/decode_ecal.h"

#include "device/event_model/ecal_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

using namespace ecal_bank;

/// For each card: how often it came, and where its mask is. The places are sums, which are right if it came once.
struct CardPlaces {
  std::array<int, EcalGeometry::max_cards> count;
  std::array<int, EcalGeometry::max_cards> bank;
  std::array<int, EcalGeometry::max_cards> word;
};

WINNOW_DEVICE int words_for(int bits) { return (bits + word_bits - 1) / word_bits; }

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
    team.for_each(EcalGeometry::max_cards, [&](int card) {
      if (scratch.count[card] != 0) unpack(card);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome find_cards(int index) const {
    const RawBank bank = banks[index];
    if (bank.version() != version) return Outcome::unknown_bank_version;
    const int end = bank.count<int>();
    for (int word = 0; word < end;) {
      const int header = bank.word<int>(word);
      const int card = (header >> code_shift & code_mask) - conditions.ecal.first_card_code;
      const int mask_word = word + 1 + words_for(8 * (header & length_mask));
      word = mask_word + words_for(8 * (header >> length_shift & length_mask));
      if (card < 0 || card >= EcalGeometry::max_cards || word > end || word == mask_word) return Outcome::damaged_bank;

      const int long_values = count_bits(bank.word<int>(mask_word));
      const int bits = EcalGeometry::channels_per_card * short_bits + long_values * (long_bits - short_bits);
      if (mask_word + 1 + words_for(bits) > word) return Outcome::damaged_bank;
      atomic_add(scratch.count[card], 1);
      atomic_add(scratch.bank[card], index);
      atomic_add(scratch.word[card], mask_word);
    }
    return Outcome::done;
  }

  WINNOW_DEVICE void unpack(int card) const {
    const RawBank bank = banks[scratch.bank[card]];
    int word = scratch.word[card];
    const auto long_channels = bank.word<std::uint32_t>(word);
    std::uint64_t pending = 0;
    int pending_bits = 0;
    for (int channel = 0; channel < EcalGeometry::channels_per_card; ++channel) {
      const bool is_long = (long_channels >> channel & 1) != 0;
      const int bits = is_long ? long_bits : short_bits;
      if (pending_bits < bits) {
        pending |= std::uint64_t{bank.word<std::uint32_t>(++word)} << pending_bits;
        pending_bits += word_bits;
      }
      const int adc = static_cast<int>(pending & ((1U << bits) - 1)) + (is_long ? least_adc : least_short_adc);
      pending >>= bits;
      pending_bits -= bits;
      if (const int cell = conditions.ecal.cell_of_channel[card][channel]; cell != none) ecal_digits.adc[cell] = adc;
    }
  }
};

}  // namespace

void DecodeEcal::launch(const Launch& where) const { launch_kernel<EcalDecoder>(*this, where); }

}  // namespace winnow
