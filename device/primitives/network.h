#pragma once

#include <array>

#include "device/primitives/math.h"

namespace winnow {

/// Stores the inputs in the lanes' rows of `columns`, and returns the network's output, which for a classifier is
/// log-odds.
template <class Network, std::size_t Inputs, class Columns>
WINNOW_DEVICE Floats evaluate(const Network& network, const std::array<Floats, Inputs>& inputs, Lanes rows,
                              Columns& columns) {
  WINNOW_UNROLL
  for (std::size_t input = 0; input < Inputs; ++input) rows.store(columns[static_cast<int>(input)], inputs[input]);
  Floats sum = network.output_bias;
  // Units that are summed side by side share each load of an input, and do not wait for one another.
  constexpr std::size_t units = sizeof(network.biases) / sizeof(float);
  constexpr std::size_t together = units % 4 == 0 ? 4 : 1;
  for (std::size_t first = 0; first < units; first += together) {
    std::array<Floats, together> levels;
    WINNOW_UNROLL
    for (std::size_t unit = 0; unit < together; ++unit) levels[unit] = network.biases[first + unit];
    WINNOW_UNROLL
    for (std::size_t input = 0; input < Inputs; ++input) {
      WINNOW_UNROLL
      for (std::size_t unit = 0; unit < together; ++unit)
        levels[unit] = fma(inputs[input], network.weights[first + unit][input], levels[unit]);
    }
    WINNOW_UNROLL
    for (std::size_t unit = 0; unit < together; ++unit)
      sum = fma(clamp(levels[unit], 0.F, Network::ceiling), network.output_weights[first + unit], sum);
  }
  return sum;
}

WINNOW_DEVICE inline Floats probability(Floats log_odds) { return 1.F / (1.F + exp(-log_odds)); }

}  // namespace winnow
