// Where each table lies in the pool. The plan follows from raw bank sizes alone, so the host makes it before it
// launches anything.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "stream/sequence.h"

namespace winnow {

/// The bytes in one event's bank bodies, by detector.
using RawSizes = std::array<std::size_t, detector_count>;

/// How a plan departs from the tables' own guesses.
struct Generosity {
  /// Multiplies all planned rows.
  int factor = 1;
  /// Tables of combinations are planned for no busier an event than this, where 1 is the usual.
  double most_occupancy = std::numeric_limits<double>::infinity();
};

/// The rows of a table in an event.
int planned_rows(const Capacity& capacity, const RawSizes& sizes, Generosity generosity = {});

/// Stacks the tables of a sequence, so that two share memory unless some step needs both.
class MemoryPlan {
 public:
  explicit MemoryPlan(const Sequence& sequence);

  /// Places buffers of the given sizes, and returns the bytes that they need together. Raw banks are left out.
  std::size_t place(std::span<const std::size_t> bytes);
  std::size_t offset(int buffer) const { return offsets_[buffer]; }

 private:
  struct Lifetime {
    int buffer;
    int first_step;
    int end_step;
  };

  /// Longest first: a short-lived table under a long-lived one would leave a hole.
  std::vector<Lifetime> lifetimes_;
  std::vector<std::size_t> top_at_step_;
  std::vector<std::size_t> offsets_;
};

}  // namespace winnow
