#pragma once

#include <algorithm>
#include <vector>

namespace winnow {

/// The middle value, or the mean of the two in the middle. There must be at least one.
inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace winnow
