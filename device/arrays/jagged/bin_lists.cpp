#include "device/arrays/jagged/bin_lists.h"

#include <cmath>

#include "device/arrays/jagged/launches.h"
#include "device/primitives/network.h"

namespace winnow::jagged {
namespace {

struct SearchSorted {
  Span<const double> edges;
  Span<const double> values;
  bool counts_equal;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index i) const {
    const double value = values[i];
    out[i] = first_where(0, edges.size,
                         [&](Index edge) { return counts_equal ? edges[edge] > value : edges[edge] >= value; });
  }
};

struct RegularBins {
  Index bins;
  double low;
  double width;
  Span<const double> values;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index i) const {
    const double share = (values[i] - low) / width;
    out[i] = share < 0 ? 0 : share < 1 ? 1 + static_cast<Index>(share * static_cast<double>(bins)) : bins + 1;
  }
};

struct Clear {
  Span<std::uint64_t> sums;

  WINNOW_DEVICE void operator()(Index i) const { sums[i] = 0; }
};

struct Fill {
  Index variations;
  Index entries;
  Index bins_per_variation;
  Span<const Index> bins;
  Span<const double> weights;
  bool squares;
  int lowest_exponent;
  Index digits;
  Span<std::uint64_t> sums;

  WINNOW_DEVICE void operator()(Index entry) const {
    for (Index variation = 0; variation < variations; ++variation) {
      const Index bin = bins[bins.size > entries ? variation * entries + entry : entry];
      if (bin < 0) continue;
      const double weight = weights[weights.size > entries ? variation * entries + entry : entry];
      add((variation * bins_per_variation + bin) * digits, squares ? weight * weight : weight);
    }
  }

  WINNOW_DEVICE void add(Index first_digit, double term) const {
    constexpr int digit_bits = 32;
    constexpr std::uint64_t digit_mask = 0xFFFFFFFF;
    constexpr int fraction_bits = 52;
    constexpr std::uint64_t leading_bit = std::uint64_t{1} << fraction_bits;
    constexpr int exponent_mask = 0x7FF;
    constexpr int exponent_of_last_bit = -1075;
    if (term == 0) return;
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &term, sizeof bits);
    const int field = static_cast<int>(bits >> fraction_bits) & exponent_mask;
    const std::uint64_t mantissa = (bits & (leading_bit - 1)) | (field != 0 ? leading_bit : 0);
    const int place = (field != 0 ? field : 1) + exponent_of_last_bit - lowest_exponent;
    const int shift = place % digit_bits;
    const std::uint64_t upper = mantissa >> (digit_bits - shift);
    const std::array<std::uint64_t, 3> parts{mantissa << shift & digit_mask, upper & digit_mask, upper >> digit_bits};
    WINNOW_UNROLL
    for (int part = 0; part < 3; ++part)
      atomic_add(sums[first_digit + place / digit_bits + part], term < 0 ? 0 - parts[part] : parts[part]);
  }
};

struct DenseLayer {
  Span<const float> inputs;
  Span<const float> weights;
  Span<const float> biases;
  Activation activation;
  Span<float> out;

  WINNOW_DEVICE Floats activated(Floats level) const {
    if (activation == Activation::relu) return max(Floats{0.F}, level);
    if (activation == Activation::none) return level;
    const Floats squeezed =
        activation == Activation::sigmoid ? probability(level) : 2.F * probability(2.F * level) - 1.F;
    return select(level <= infinity, squeezed, level);  // NaN stays NaN
  }

  /// The rows have no padding, so the last entries of each are gathered.
  WINNOW_DEVICE static Floats load(const float* row, Lanes entry) {
    if (entry.end - entry.first >= lane_count) return load_lanes(row + entry.first);
    return gather_lanes(row, min(entry.index(), Ints{entry.end - 1}));
  }

  WINNOW_DEVICE void operator()(const Team& team, int index, NoScratch& /*scratch*/) const {
    const Index entries = out.size / biases.size;
    const Index input_count = weights.size / biases.size;
    const Index first = Index{index} * items_per_team;
    team.for_each_lanes(static_cast<int>(min_of(entries - first, items_per_team)), [&](Lanes entry) {
      for (Index unit = 0; unit < biases.size; ++unit) {
        Floats level = biases[unit];
        for (Index input = 0; input < input_count; ++input) {
          level =
              fma(load(&inputs[input * entries + first], entry), Floats{weights[unit * input_count + input]}, level);
        }
        float* const row = &out[unit * entries + first];
        if (entry.end - entry.first >= lane_count) {
          store_lanes(row + entry.first, activated(level));
        } else {
          for_lanes_in(
              entry.active(), [&](int place, float value) { row[place] = value; }, entry.index(), activated(level));
        }
      }
    });
  }
};

}  // namespace

void search_sorted(Job& job, Span<const double> edges, Span<const double> values, bool counts_equal, Span<Index> out) {
  for_each_item(job, out.size, SearchSorted{edges, values, counts_equal, out});
}

void regular_bins(Job& job, Index bins, double low, double high, Span<const double> values, Span<Index> out) {
  for_each_item(job, out.size, RegularBins{bins, low, high - low, values, out});
}

void fill_histograms(Job& job, Index variations, Index entries, Span<const Index> bins, Span<const double> weights,
                     bool squares, int lowest_exponent, Index digits, Span<std::uint64_t> sums) {
  for_each_item(job, sums.size, Clear{sums});
  for_each_item(job, entries,
                Fill{variations, entries, sums.size / variations / digits, bins, weights, squares, lowest_exponent,
                     digits, sums});
}

void dense_layer(Job& job, Span<const float> inputs, Span<const float> weights, Span<const float> biases,
                 int activation, Span<float> out) {
  launch_teams<NoScratch>(job.queue, static_cast<int>(parts_of(out.size / biases.size, items_per_team)), team_size,
                          DenseLayer{inputs, weights, biases, static_cast<Activation>(activation), out});
}

}  // namespace winnow::jagged
