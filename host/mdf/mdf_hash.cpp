#include "host/mdf/mdf_hash.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace winnow::mdf {
namespace {

constexpr int lanes = 8;
using Words = std::uint32_t __attribute__((vector_size(lanes * sizeof(std::uint32_t))));
using SignedWords = std::int32_t __attribute__((vector_size(sizeof(Words))));
using Tile = std::array<Words, lanes>;

/// Each step of one SIMD vector waits for the step before, so a second vector fills the gaps.
constexpr int vectors = 2;
constexpr int side_by_side = vectors * lanes;

template <class State>
void absorb(State& state, const State& byte) {
  state += byte;
  state += state << 10;
  state ^= state >> 6;
}

std::uint32_t finish(std::uint32_t state, std::span<const std::byte> rest) {
  for (const std::byte byte : rest) absorb<std::uint32_t>(state, static_cast<std::int8_t>(byte));
  state *= 9;
  state ^= state >> 11;
  return state * 32769;
}

/// Word i of the tile holds, in each lane, word i from `offset` on of that lane's text.
void load_transposed(Tile& tile, const std::byte* const* texts, std::size_t offset) {
  Tile rows;
  Tile pairs;
#pragma GCC unroll 8
  for (int i = 0; i < lanes; ++i) std::memcpy(&rows[i], texts[i] + offset, sizeof(Words));
#pragma GCC unroll 4
  for (int i = 0; i < lanes; i += 2) {
    pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
#pragma GCC unroll 4
  for (int i = 0; i < lanes; i += 2) {
    const int first = i / 4 * 4 + i / 2 % 2;
    rows[i] = __builtin_shufflevector(pairs[first], pairs[first + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[i + 1] = __builtin_shufflevector(pairs[first], pairs[first + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
#pragma GCC unroll 4
  for (int i = 0; i < lanes / 2; ++i) {
    tile[i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    tile[i + 4] = __builtin_shufflevector(rows[i], rows[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

/// Hashes the first `bytes` of each text into its state. `bytes` must be a multiple of a vector's size.
[[gnu::flatten]] void absorb_all(std::array<std::uint32_t, side_by_side>& states,
                                 const std::array<const std::byte*, side_by_side>& texts, std::size_t bytes) {
  std::array<Words, vectors> own;
  std::memcpy(own.data(), states.data(), sizeof own);
  for (std::size_t offset = 0; offset < bytes; offset += sizeof(Words)) {
    std::array<Tile, vectors> tiles;
#pragma GCC unroll 2
    for (int vector = 0; vector < vectors; ++vector) load_transposed(tiles[vector], &texts[vector * lanes], offset);
    for (int word = 0; word < lanes; ++word) {
#pragma GCC unroll 4
      for (int shift = 24; shift >= 0; shift -= 8) {
#pragma GCC unroll 2
        for (int vector = 0; vector < vectors; ++vector) {
          const SignedWords byte = __builtin_convertvector(tiles[vector][word] << shift, SignedWords) >> 24;
          absorb(own[vector], __builtin_convertvector(byte, Words));
        }
      }
    }
  }
  std::memcpy(states.data(), own.data(), sizeof own);
}

}  // namespace

std::uint32_t hash(std::span<const std::byte> bytes) { return finish(0, bytes); }

std::vector<std::uint32_t> hashes(std::span<const std::span<const std::byte>> texts) {
  struct Lane {
    std::size_t text;
    std::span<const std::byte> rest;
    std::uint32_t state;
  };

  // With the longest first, the lanes end at about the same time.
  std::vector<Lane> waiting;
  waiting.reserve(texts.size());
  for (std::size_t text = 0; text < texts.size(); ++text) {
    if (!texts[text].empty()) waiting.push_back({text, texts[text], 0});
  }
  std::ranges::sort(waiting, std::greater{}, [](const Lane& lane) { return lane.rest.size(); });

  std::vector<std::uint32_t> results(texts.size(), hash({}));
  for (std::span<Lane> left = waiting; !left.empty(); left = left.subspan(1)) {
    // The active lanes advance until the shortest text ends. Lanes without a text repeat the last one.
    const std::span<Lane> active = left.first(std::min<std::size_t>(left.size(), side_by_side));
    std::swap(active[0], *std::ranges::min_element(active, {}, [](const Lane& lane) { return lane.rest.size(); }));
    const std::size_t bytes = active.size() > 1 ? active[0].rest.size() / sizeof(Words) * sizeof(Words) : 0;
    std::array<std::uint32_t, side_by_side> states{};
    std::array<const std::byte*, side_by_side> starts{};
    for (std::size_t index = 0; index < side_by_side; ++index) {
      const Lane& lane = active[std::min(index, active.size() - 1)];
      states[index] = lane.state;
      starts[index] = lane.rest.data();
    }
    absorb_all(states, starts, bytes);
    for (std::size_t index = 0; Lane & lane : active) lane = {lane.text, lane.rest.subspan(bytes), states[index++]};
    results[active[0].text] = finish(active[0].state, active[0].rest);
  }
  return results;
}

}  // namespace winnow::mdf
