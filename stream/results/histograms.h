// The histograms of a run: of the rows that the kernels counted, and the sums of those that they filled.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "device/kernel/batch_frame.h"
#include "stream/sequence/sequence.h"

namespace winnow {

class Histograms {
 public:
  struct Histogram {
    std::string name;
    std::string_view help;
    Binning binning;
    bool has_whole_values;
    /// Whether its bins are counters of numbered things.
    bool is_counters;
    std::vector<std::int64_t> counts;
    /// Only for one that a line fills. Its bins go row by row, and what misses an axis is overflow.
    const LineHistogram* of_line = nullptr;

    /// The counts without the underflow and the overflow.
    std::span<const std::int64_t> bins() const { return std::span{counts}.subspan(1, binning.bins); }
  };

  /// Starts with empty histograms for the tables that this sequence makes, which must outlive them.
  explicit Histograms(const Sequence& sequence);

  /// Adds the counts that the device has summed, which hold the bins of all histograms in turn.
  void add(std::span<const std::uint64_t> counts);
  void merge(const Histograms& other);

  std::span<const Histogram> all() const { return all_; }
  std::span<Histogram> all() { return all_; }

 private:
  std::vector<Histogram> all_;
};

/// What the device fills the histograms from, in the order of `Histograms::all`.
std::vector<HistogramSource> histogram_sources(const Sequence& sequence);
SumsLayout sums_layout_of(const Sequence& sequence);

}  // namespace winnow
