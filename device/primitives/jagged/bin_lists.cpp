#include "device/primitives/jagged/bin_lists.h"

#include <cmath>

#include "device/primitives/jagged/launches.h"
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
  Span<std::uint64_t> squares;

  WINNOW_DEVICE void operator()(Index i) const { sums[i] = squares[i] = 0; }
};

struct Fill {
  Index variations;
  Index entries;
  Index bins_per_variation;
  Span<const Index> bins;
  Span<const double> weights;
  double scale;
  double square_scale;
  Span<std::uint64_t> sums;
  Span<std::uint64_t> squares;

  WINNOW_DEVICE static std::uint64_t rounded(double units) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(::floor(units + 0.5)));
  }

  WINNOW_DEVICE void operator()(Index entry) const {
    for (Index variation = 0; variation < variations; ++variation) {
      const Index bin = bins[bins.size > entries ? variation * entries + entry : entry];
      if (bin < 0) continue;
      const double weight = weights[weights.size > entries ? variation * entries + entry : entry];
      atomic_add(sums[variation * bins_per_variation + bin], rounded(weight * scale));
      atomic_add(squares[variation * bins_per_variation + bin], rounded(weight * weight * square_scale));
    }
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
    team.for_each_lanes(static_cast<int>(least(entries - first, items_per_team)), [&](Lanes entry) {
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
                     double scale, double square_scale, Span<std::uint64_t> sums, Span<std::uint64_t> squares) {
  for_each_item(job, sums.size, Clear{sums, squares});
  for_each_item(job, entries,
                Fill{variations, entries, sums.size / variations, bins, weights, scale, square_scale, sums, squares});
}

void dense_layer(Job& job, Span<const float> inputs, Span<const float> weights, Span<const float> biases,
                 int activation, Span<float> out) {
  launch_teams<NoScratch>(job.queue, static_cast<int>(parts_of(out.size / biases.size, items_per_team)), team_size,
                          DenseLayer{inputs, weights, biases, static_cast<Activation>(activation), out});
}

}  // namespace winnow::jagged
