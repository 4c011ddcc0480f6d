#pragma once

#include <array>
#include <numeric>
#include <vector>

namespace winnow {

/// Sorts stably by `key(item)`, which is from 0 to `largest_key`.
template <class Item, class Key>
void radix_sort(std::vector<Item>& items, int largest_key, Key key) {
  constexpr int digit_bits = 10;
  std::vector<Item> sorted(items.size());
  for (int shift = 0; largest_key >> shift != 0; shift += digit_bits) {
    const auto digit = [&](const Item& item) { return key(item) >> shift & ((1 << digit_bits) - 1); };
    std::array<int, 1 << digit_bits> place{};
    for (const Item& item : items) ++place[digit(item)];
    std::exclusive_scan(place.begin(), place.end(), place.begin(), 0);
    for (const Item& item : items) sorted[place[digit(item)]++] = item;
    items.swap(sorted);
  }
}

}  // namespace winnow
