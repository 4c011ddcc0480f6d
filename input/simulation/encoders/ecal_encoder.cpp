#include "input/simulation/encoders/ecal_encoder.h"

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/ecal_bank.h"
#include "device/event_model/banks/source_id.h"

namespace winnow {
namespace {

using namespace ecal_bank;

/// Decoders ignore the grouping. This one gives nearly LHCb's number of banks.
constexpr int cards_per_bank = 7;

/// A header, a mask of the long values, and a stream of bits with all the values.
void append_card(std::vector<std::uint32_t>& words, int card, std::span<const int> adc, const EcalGeometry& geometry) {
  const std::size_t header = words.size();
  words.resize(header + 2);
  std::uint32_t long_channels = 0;
  std::uint64_t pending = 0;
  int pending_bits = 0;
  for (int channel = 0; channel < EcalGeometry::channels_per_card; ++channel) {
    const int cell = geometry.cell_of_channel[card][channel];
    const int value = cell == none ? 0 : adc[cell];
    const bool is_long = value < min_short_adc || value >= min_short_adc + (1 << short_bits);
    long_channels |= std::uint32_t{is_long} << channel;
    pending |= static_cast<std::uint64_t>(value - (is_long ? min_adc : min_short_adc)) << pending_bits;
    pending_bits += is_long ? long_bits : short_bits;
    if (pending_bits < word_bits) continue;
    words.push_back(static_cast<std::uint32_t>(pending));
    pending >>= word_bits;
    pending_bits -= word_bits;
  }
  if (pending_bits > 0) words.push_back(static_cast<std::uint32_t>(pending));

  const auto bytes = static_cast<std::uint32_t>((words.size() - header - 1) * sizeof(std::uint32_t));
  words[header] = bytes << length_shift | (geometry.first_card_code + card) << code_shift;
  words[header + 1] = long_channels;
}

void encode_packed(std::span<const int> adc, const EcalGeometry& geometry, std::vector<OwnedBank>& banks) {
  std::vector<std::uint32_t> words;
  int cards = 0;
  int source = 0;
  const auto close_bank = [&] {
    if (!words.empty()) banks.emplace_back(bank_type::ecal_packed, packed_version, source++, words);
    words.clear();
  };
  for (int card = 0; card < EcalGeometry::max_cards; ++card) {
    if (std::ranges::all_of(geometry.cell_of_channel[card], [](int cell) { return cell == none; })) continue;
    append_card(words, card, adc, geometry);
    if (++cards % cards_per_bank == 0) close_bank();
  }
  close_bank();
}

/// Every value is long, and each word is filled from the top.
void append_fibres(std::vector<std::uint32_t>& words, int card, std::span<const int> adc,
                   const EcalGeometry& geometry) {
  std::uint64_t pending = 0;
  int pending_bits = 0;
  for (int channel = 0; channel < EcalGeometry::channels_per_card; ++channel) {
    const int cell = card == none ? none : geometry.cell_of_channel[card][channel];
    pending = pending << long_bits | static_cast<std::uint64_t>((cell == none ? 0 : adc[cell]) - min_adc);
    pending_bits += long_bits;
    if (pending_bits < word_bits) continue;
    pending_bits -= word_bits;
    words.push_back(static_cast<std::uint32_t>(pending >> pending_bits));
  }
}

}  // namespace

void encode_ecal(std::span<const int> adc, const EcalGeometry& geometry, std::vector<OwnedBank>& banks) {
  if (!geometry.has_sources) return encode_packed(adc, geometry, banks);
  for (int source = 0; source < EcalGeometry::max_sources; ++source) {
    if (std::ranges::max(geometry.cards_of_source[source]) == none) continue;
    std::vector<std::uint32_t> words(trigger_words);
    for (const int card : geometry.cards_of_source[source]) append_fibres(words, card, adc, geometry);
    banks.emplace_back(bank_type::calorimeter, little_endian_version, source_id::of(source_id::ecal, source), words);
  }
}

}  // namespace winnow
