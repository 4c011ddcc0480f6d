#include "host/banks/plume_bank.h"

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/source_id.h"

namespace winnow {
namespace {

constexpr int source = source_id::of(source_id::plume, 1);
constexpr int bank_version = 1;
constexpr std::size_t bank_bytes = PlumeReadout::channels * (1 + PlumeReadout::adc_bits) / 8;

/// The mask of a bit in the stream, which starts at the top of each byte.
std::byte bit_at(int place) { return std::byte{0x80} >> place % 8; }

int first_bit_of_adc(int channel) { return PlumeReadout::channels + channel * PlumeReadout::adc_bits; }

}  // namespace

std::optional<PlumeReadout> read_plume(RawEvent event) {
  const auto bank =
      std::ranges::find_if(event, [](const Bank& it) { return it.type == bank_type::plume && it.source == source; });
  if (bank == event.end() || bank->body.size() < bank_bytes) return std::nullopt;
  const auto is_set = [&](int place) { return (bank->body[place / 8] & bit_at(place)) != std::byte{0}; };
  PlumeReadout readout{};
  for (int channel = 0; channel < PlumeReadout::channels; ++channel) {
    readout.over_threshold[channel] = is_set(channel);
    for (int place = first_bit_of_adc(channel); place < first_bit_of_adc(channel + 1); ++place) {
      readout.adc[channel] = 2 * readout.adc[channel] + (is_set(place) ? 1 : 0);
    }
  }
  return readout;
}

OwnedBank plume_bank(const PlumeReadout& readout) {
  std::vector<std::byte> body(bank_bytes);
  for (int channel = 0; channel < PlumeReadout::channels; ++channel) {
    if (readout.over_threshold[channel]) body[channel / 8] |= bit_at(channel);
    for (int bit = 0; bit < PlumeReadout::adc_bits; ++bit) {
      const int place = first_bit_of_adc(channel + 1) - 1 - bit;
      if ((readout.adc[channel] >> bit & 1) != 0) body[place / 8] |= bit_at(place);
    }
  }
  return {bank_type::plume, bank_version, source, body};
}

}  // namespace winnow
