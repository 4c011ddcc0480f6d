// The histograms of a run: of the rows that the kernels counted, and the sums of those that they filled.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "device/event_model/monitors.h"
#include "stream/event_result.h"

namespace winnow {

class Histograms {
 public:
  struct Histogram {
    std::string_view name;
    std::string_view help;
    Binning binning;
    bool has_whole_values;
    std::array<std::int64_t, Binning::places> counts;
  };

  /// Those of the tables that this sequence makes.
  explicit Histograms(const Sequence& sequence);

  void add(const EventResult& result);
  void merge(const Histograms& other);

  std::span<const Histogram> all() const { return all_; }
  std::span<Histogram> all() { return all_; }

 private:
  /// Without a function for the event's own histogram, the entry is the number of the table's rows.
  struct Source {
    int buffer;
    const int* (*filled)(const EventResult& result, int buffer);
  };

  std::vector<Histogram> all_;
  std::vector<Source> sources_;
};

}  // namespace winnow
