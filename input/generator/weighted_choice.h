#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "input/random.h"

namespace winnow {

/// Draws one of some items, with chances in proportion to their weights.
template <class Item>
class WeightedChoice {
 public:
  void add(double weight, Item item) {
    running_sums_.push_back(weight + (items_.empty() ? 0 : running_sums_.back()));
    items_.push_back(std::move(item));
  }

  const Item& draw(Random& random) const {
    const double sum = running_sums_.back() * random.uniform();
    // The lists are short, so counting beats a search with its mispredicted branches.
    return items_[std::count_if(running_sums_.begin(), running_sums_.end() - 1, [&](double s) { return s < sum; })];
  }

  const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<double> running_sums_;
  std::vector<Item> items_;
};

}  // namespace winnow
