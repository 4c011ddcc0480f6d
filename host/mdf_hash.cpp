#include "host/mdf_hash.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace winnow::mdf {
namespace {

constexpr std::size_t side_by_side = 16;
constexpr std::size_t word_bytes = sizeof(std::uint32_t);

std::uint32_t absorb(std::uint32_t state, std::int32_t byte) {
  state += static_cast<std::uint32_t>(byte);
  state += state << 10;
  return state ^ state >> 6;
}

std::uint32_t finish(std::uint32_t state, std::span<const std::byte> rest) {
  for (const std::byte byte : rest) state = absorb(state, static_cast<std::int8_t>(byte));
  state *= 9;
  state ^= state >> 11;
  return state * 32769;
}

/// The loops over the texts have a fixed length, so that the compiler makes vector code of them.
void absorb_words(std::array<std::uint32_t, side_by_side>& states,
                  const std::array<const std::byte*, side_by_side>& starts, std::size_t bytes) {
  std::array<std::uint32_t, side_by_side> own = states;
  for (std::size_t offset = 0; offset < bytes; offset += word_bytes) {
    std::array<std::uint32_t, side_by_side> words;
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < side_by_side; ++lane)
      std::memcpy(&words[lane], starts[lane] + offset, word_bytes);
#pragma GCC unroll 4
    for (int shift = 24; shift >= 0; shift -= 8) {
      for (std::size_t lane = 0; lane < side_by_side; ++lane) {
        own[lane] = absorb(own[lane], static_cast<std::int32_t>(words[lane] << shift) >> 24);
      }
    }
  }
  states = own;
}

}  // namespace

std::uint32_t hash(std::span<const std::byte> bytes) { return finish(0, bytes); }

std::vector<std::uint32_t> hashes(std::span<const std::span<const std::byte>> texts) {
  struct Lane {
    std::size_t text;
    std::span<const std::byte> rest;
    std::uint32_t state;
  };

  std::vector<std::uint32_t> results(texts.size());
  std::vector<Lane> lanes;
  for (std::size_t next = 0; next < texts.size() || !lanes.empty();) {
    for (; lanes.size() < side_by_side && next < texts.size(); ++next) lanes.push_back({next, texts[next], 0});

    // All go on until the shortest ends. Lanes without a text repeat the last.
    const auto shortest = std::ranges::min_element(lanes, {}, [](const Lane& lane) { return lane.rest.size(); });
    const std::size_t bytes = lanes.size() > 1 ? shortest->rest.size() / word_bytes * word_bytes : 0;
    std::array<std::uint32_t, side_by_side> states{};
    std::array<const std::byte*, side_by_side> starts{};
    for (std::size_t index = 0; index < side_by_side; ++index) {
      const Lane& lane = lanes[std::min(index, lanes.size() - 1)];
      states[index] = lane.state;
      starts[index] = lane.rest.data();
    }
    absorb_words(states, starts, bytes);
    for (std::size_t index = 0; Lane & lane : lanes) lane = {lane.text, lane.rest.subspan(bytes), states[index++]};

    results[shortest->text] = finish(shortest->state, shortest->rest);
    lanes.erase(shortest);
  }
  return results;
}

}  // namespace winnow::mdf
