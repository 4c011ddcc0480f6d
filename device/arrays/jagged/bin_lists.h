// Kernels over flat values.
#pragma once

#include "device/arrays/jagged/arrays.h"

namespace winnow::jagged {

/// The number of `edges` below each value, or with `counts_equal` not above it. NaN is above all.
void search_sorted(Job& job, Span<const double> edges, Span<const double> values, bool counts_equal, Span<Index> out);
/// Each value's bin among equal ones, rounded as Boost.Histogram does. The underflow is 0 and the overflow `bins` + 1.
void regular_bins(Job& job, Index bins, double low, double high, Span<const double> values, Span<Index> out);

/// Fills `variations` histograms in one pass. `bins` and `weights` each have one row for all, or a row for each. A
/// negative bin is left out. The weights, or with `squares` their squares, are summed exactly, so their order does not
/// matter: each bin has `digits` signed sums, of which number k counts 2^(`lowest_exponent` + 32k). They must span all
/// bits of all terms, with two digits to spare.
void fill_histograms(Job& job, Index variations, Index entries, Span<const Index> bins, Span<const double> weights,
                     bool squares, int lowest_exponent, Index digits, Span<std::uint64_t> sums);

enum class Activation { none, relu, sigmoid, tanh };

/// One layer of a network. `inputs` has a row for each input, `weights` one for each unit, and so has `out`.
void dense_layer(Job& job, Span<const float> inputs, Span<const float> weights, Span<const float> biases,
                 int activation, Span<float> out);

}  // namespace winnow::jagged
