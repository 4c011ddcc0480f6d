#pragma once

#include "device/particles/quantity.h"
#include "device/primitives/network.h"

namespace winnow {

/// The probability that a network gives, or NaN where one of its inputs does not exist.
template <class Network, std::size_t Inputs, class Columns>
WINNOW_DEVICE Floats score_of(const Network& network, const std::array<Floats, Inputs>& inputs, Lanes rows,
                              Columns& columns) {
  Mask exists = true;
  WINNOW_UNROLL
  for (std::size_t input = 0; input < Inputs; ++input) exists = exists && abs(inputs[input]) < infinity;
  return quantity::only_where(exists, probability(evaluate(network, inputs, rows, columns)));
}

}  // namespace winnow
