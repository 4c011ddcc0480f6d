// Where each table of an event lies in the pool. The plan follows from raw bank sizes alone, so the host makes it
// before it launches anything.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "stream/sequence/sequence.h"

namespace winnow {

/// The bytes in one event's bank bodies, by detector.
using RawSizes = std::array<std::size_t, detector_count>;

/// The raw sizes of an average minimum-bias event: ODIN, Velo, UT, SciFi, muon and ECAL.
inline constexpr RawSizes typical_event_bytes{40, 11'600, 6'650, 10'350, 1'130, 8'100};

/// How a plan departs from the tables' own guesses.
struct CapacityScale {
  /// Multiplies all planned rows.
  int factor = 1;
  /// Tables of combinations are planned for no busier an event than this, where 1 is the usual.
  double max_occupancy = std::numeric_limits<double>::infinity();
};

/// Estimates the rows of any table in one event, from the sizes of its raw banks.
class RowEstimate {
 public:
  explicit RowEstimate(const RawSizes& sizes, CapacityScale scale = {});

  int operator()(const Capacity& capacity) const;

 private:
  std::array<double, detector_count> bytes_{};
  double occupancy_;
  double factor_;
};

/// The size of each buffer in an average event.
std::vector<std::size_t> typical_table_bytes(const Sequence& sequence);

/// Stacks the tables of a sequence, so that two share memory unless some step needs both.
class MemoryPlan {
 public:
  /// Tables for the output file or with histograms always live to the end, and with `keeps_outputs` all other outputs
  /// too.
  explicit MemoryPlan(const Sequence& sequence, bool keeps_outputs = false);

  /// Places buffers of the given sizes, and returns the bytes that they need together. Raw banks are left out.
  std::size_t place(std::span<const std::size_t> bytes);
  std::size_t offset(int buffer) const { return offsets_[buffer]; }

 private:
  /// Says that `buffer` must start above the end of `below`, which was the last one stacked in one of its steps.
  struct Support {
    int buffer;
    int below;
  };

  std::vector<Support> supports_;
  /// The buffers that nothing lies on.
  std::vector<int> tops_;
  std::vector<std::size_t> offsets_;
};

}  // namespace winnow
