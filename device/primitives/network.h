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
  for (std::size_t unit = 0; unit < network.biases.size(); ++unit) {
    Floats level = network.biases[unit];
    WINNOW_UNROLL
    for (std::size_t input = 0; input < Inputs; ++input)
      level = fma(inputs[input], network.weights[unit][input], level);
    sum = fma(clamp(level, 0.F, Network::ceiling), network.output_weights[unit], sum);
  }
  return sum;
}

WINNOW_DEVICE inline Floats probability(Floats log_odds) { return 1.F / (1.F + exp(-log_odds)); }

}  // namespace winnow
