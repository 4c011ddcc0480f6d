// PLUME, the luminosity detector, has one bank: a flag for each channel and then its ADC value, as one stream of bits.
// Only the luminosity summary reads it, so it stays on the host.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "host/banks/owned_bank.h"

namespace winnow {

struct PlumeReadout {
  static constexpr int channels = 64;
  static constexpr int channels_per_board = 32;
  /// The number of channels, at the start of each board, that measure the luminosity.
  static constexpr int luminosity_channels = 22;
  static constexpr int adc_bits = 12;

  std::bitset<channels> over_threshold;
  std::array<int, channels> adc;

  bool operator==(const PlumeReadout&) const = default;
};

/// The event's PLUME readout, or nothing if the bank is absent or cut short.
std::optional<PlumeReadout> read_plume(RawEvent event);

OwnedBank plume_bank(const PlumeReadout& readout);

}  // namespace winnow
