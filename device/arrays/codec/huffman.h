// A difference is coded as a token and some raw bits. Small ones have a token each. A larger one's token gives its
// leading three bits, so a wide distribution is as good as bit-packed and nothing is an outlier.
#pragma once

#include <array>
#include <cstdint>

#include "device/backend/scalar_math.h"

namespace winnow::codec {

inline constexpr int token_count = 128;
inline constexpr int longest_code = 15;

/// The bits of each token's code, and 0 where it has none.
using CodeLengths = std::array<std::uint8_t, token_count>;

/// 0, −1, 1, −2, … become 0, 1, 2, 3, ….
WINNOW_HOST_DEVICE constexpr std::uint32_t folded(std::uint32_t difference) {
  return difference << 1 ^ (0 - (difference >> 31));
}
WINNOW_HOST_DEVICE constexpr std::uint32_t unfolded(std::uint32_t size) { return size >> 1 ^ (0 - (size & 1)); }

inline constexpr std::uint32_t direct_tokens = 16;

WINNOW_HOST_DEVICE inline int token_of(std::uint32_t size) {
  // A token is the exponent and the first two mantissa bits of a float. The mask keeps that from being rounded up.
  constexpr int exact_bits = 24;
  const std::uint32_t quarter = (size >> exact_bits != 0 ? size & ~0xFFU : size) >> 2;
  const int leading = bits_of(to_float(static_cast<int>(quarter))) >> 21;
  constexpr int leading_of_four = (127 + 2) << 2;
  return static_cast<int>(size < direct_tokens ? size : direct_tokens + leading - leading_of_four);
}

WINNOW_HOST_DEVICE constexpr int raw_bits_of(int token) {
  return token < static_cast<int>(direct_tokens) ? 0 : token / 4 - 2;
}

WINNOW_HOST_DEVICE constexpr std::uint32_t min_size_of(int token) {
  return token < static_cast<int>(direct_tokens) ? token : (4U + token % 4) << raw_bits_of(token);
}

/// Huffman's code for tokens of these weights, which it spoils. They are halved until no code is too long.
WINNOW_HOST_DEVICE inline void build_code(std::array<int, token_count>& weights, CodeLengths& lengths) {
  std::array<std::uint8_t, token_count> leaves{};
  int count = 0;
  for (int token = 0; token < token_count; ++token) {
    lengths[token] = 0;
    if (weights[token] == 0) continue;
    int place = count++;
    for (; place > 0 && weights[leaves[place - 1]] > weights[token]; --place) leaves[place] = leaves[place - 1];
    leaves[place] = static_cast<std::uint8_t>(token);
  }
  if (count == 1) lengths[leaves[0]] = 1;

  for (int longest = count > 1 ? longest_code + 1 : 0; longest > longest_code;) {
    // The leaves, and then the joints in the order of their making: both rise in weight.
    std::array<int, 2 * token_count> weight{};
    std::array<std::uint8_t, 2 * token_count> above{};
    for (int leaf = 0; leaf < count; ++leaf) weight[leaf] = weights[leaves[leaf]];
    for (int made = count, leaf = 0, joint = count; made < 2 * count - 1; ++made) {
      for (int side = 0; side < 2; ++side) {
        const int lightest = leaf < count && (joint == made || weight[leaf] <= weight[joint]) ? leaf++ : joint++;
        weight[made] += weight[lightest];
        above[lightest] = static_cast<std::uint8_t>(made);
      }
    }
    // Each node's parent is overwritten with its depth.
    longest = 0;
    for (int node = 2 * count - 3; node >= 0; --node) {
      above[node] = static_cast<std::uint8_t>(above[above[node]] + 1);
      if (node < count) longest = max(longest, lengths[leaves[node]] = above[node]);
    }
    for (int& it : weights) it = (it + 1) / 2;
  }
}

/// Calls `visit(token, length, code)` in the canonical order: by length, and then by token.
template <class Visit>
WINNOW_HOST_DEVICE void for_each_code(const CodeLengths& lengths, Visit&& visit) {
  for (int length = 1, code = 0; length <= longest_code; ++length, code <<= 1) {
    for (int token = 0; token < token_count; ++token) {
      if (lengths[token] == length) visit(token, length, code++);
    }
  }
}

/// Prebuilt codes, from the narrowest distribution to the widest. They are part of the format.
inline constexpr int book_count = 252;
using CodeBooks = std::array<CodeLengths, book_count>;

const CodeBooks& code_books();

}  // namespace winnow::codec
