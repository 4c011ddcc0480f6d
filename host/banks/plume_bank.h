// PLUME is the luminosity detector. Only the luminosity summary reads its banks, so they stay on the host.
// Version 1 is one bank: a flag for each channel and then its ADC value, as one stream of bits. Version 2 has a word
// for each of the same channels. Versions 3 and 4 have such words in a bank for each board.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <vector>

#include "host/banks/owned_bank.h"

namespace winnow {

template <int Channels>
struct PlumeBoard {
  static constexpr int channels = Channels;

  std::bitset<Channels> over_threshold;
  /// In counts. From version 2 on they are without the pedestal, and in steps of 1/128.
  std::array<float, Channels> adc;

  bool operator==(const PlumeBoard&) const = default;
};

/// A board whose bank is absent or unreadable is unknown. Versions 1 and 2 have no timing boards.
struct PlumeReadout {
  using LuminosityBoard = PlumeBoard<22>;
  using TimingBoard = PlumeBoard<32>;

  std::array<std::optional<LuminosityBoard>, 2> luminosity;
  std::array<std::optional<TimingBoard>, 2> timing;

  bool operator==(const PlumeReadout&) const = default;
};

PlumeReadout read_plume(RawEvent event);

/// Whether a PLUME bank gives nothing because its version is unknown, or because it is cut short.
bool is_unreadable_plume(const Bank& bank);

/// A bank of version 4 for each known board.
std::vector<OwnedBank> plume_banks(const PlumeReadout& readout);

}  // namespace winnow
