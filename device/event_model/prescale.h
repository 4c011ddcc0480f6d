// Keeps a share of the events by a hash of their identity, so that any machine keeps the same ones at any time. The
// recipe is LHCb's, so a line of the same name keeps the same events there.
#pragma once

#include <cstdint>

#include "device/event_model/event_state.h"

namespace winnow {

/// Mixes one more word into a hash.
WINNOW_HOST_DEVICE constexpr std::uint32_t absorb_word(std::uint32_t hash, std::uint32_t word) {
  const auto mix = [](std::uint32_t state, int left, int right) {
    state += state << left;
    return state ^ state >> right;
  };
  return mix(mix(mix(mix(hash + word, 16, 13), 4, 7), 10, 5), 8, 16);
}

/// The label, padded on the left with spaces, is absorbed as little-endian words.
WINNOW_HOST_DEVICE constexpr std::uint32_t prescale_seed(const char* label) {
  int length = 0;
  while (label[length] != '\0') ++length;

  auto hash = static_cast<std::uint32_t>(length);
  for (int start = length % 4 == 0 ? 0 : length % 4 - 4; start < length; start += 4) {
    std::uint32_t word = 0;
    for (int i = start + 3; i >= start; --i) word = word << 8 | static_cast<unsigned char>(i < 0 ? ' ' : label[i]);
    hash = absorb_word(hash, word);
  }
  return hash;
}

WINNOW_HOST_DEVICE constexpr std::uint32_t prescale_hash(std::uint32_t seed, const EventId& id) {
  const auto absorb_halves = [](std::uint32_t hash, std::uint64_t both) {
    return absorb_word(absorb_word(hash, static_cast<std::uint32_t>(both)), static_cast<std::uint32_t>(both >> 32));
  };
  return absorb_halves(absorb_word(absorb_halves(seed, id.gps_time), id.run), id.event);
}

/// Whether a prescale keeps an event. `share` is the fraction to keep, from 0 to 1.
WINNOW_HOST_DEVICE constexpr bool passes_prescale(std::uint32_t seed, const EventId& id, float share) {
  constexpr float hash_values = 0x1p32F;
  return share >= 1.F || prescale_hash(seed, id) < static_cast<std::uint32_t>(share * hash_values);
}

}  // namespace winnow
