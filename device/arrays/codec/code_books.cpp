// Each book is for differences d with the density (1 + (d / scale)² / power)^−power: from heavy tails to nearly normal.
// Only +, × and ÷ go into them, so they are the same on every machine.
#include <algorithm>
#include <numeric>

#include "device/arrays/codec/huffman.h"

namespace winnow::codec {
namespace {

constexpr std::array squarings_of_shapes{0, 1, 2, 5};
constexpr double min_scale = 0.25;
constexpr double scale_ratio = 1.26;
constexpr double total_weight = 1 << longest_code;

CodeLengths make_book(double scale, int squarings) {
  std::array<double, token_count> shares{};
  for (int token = 0; token < token_count; ++token) {
    const auto width = static_cast<double>(1U << raw_bits_of(token));
    const std::uint32_t distance = min_size_of(token) / 2 + min_size_of(token) % 2;
    const double scales = (distance + (width > 1 ? width / 4 : 0)) / scale;
    double density = 1 / (1 + scales * scales / (1 << squarings));
    for (int i = 0; i < squarings; ++i) density *= density;
    shares[token] = width * density;
  }
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.);
  std::array<int, token_count> weights{};
  std::ranges::transform(shares, weights.begin(),
                         [&](double share) { return 1 + static_cast<int>(total_weight * share / sum); });
  CodeLengths lengths{};
  build_code(weights, lengths);
  return lengths;
}

}  // namespace

const CodeBooks& code_books() {
  static const CodeBooks books = [] {
    CodeBooks all{};
    double scale = min_scale;
    for (auto* book = all.begin(); book != all.end(); scale *= scale_ratio) {
      for (const int squarings : squarings_of_shapes) *book++ = make_book(scale, squarings);
    }
    return all;
  }();
  return books;
}

}  // namespace winnow::codec
