// What the host knows of a line: its cuts, and what each candidate that fires it takes along.
#pragma once

#include <string>
#include <vector>

#include "device/event_model/table.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct LineInfo {
  /// One of the numbers that `FiredCandidates` has for each candidate.
  struct Value {
    std::string name;
    std::string unit;
    bool is_whole;
    /// Whether the selection reports have it as extra information. The others describe the objects themselves.
    bool is_extra;
  };

  /// The candidate, or one of its parts. `row` and `values` are places among the line's values.
  struct Node {
    enum class Kind { event, track, photon, vertex, other };

    Kind kind = Kind::event;
    int buffer = none;
    /// For a track, its `ReportedTracks`.
    int reported = none;
    int row = none;
    /// A fitted vertex's x, y, z and χ², or a photon's momentum.
    std::vector<int> values;
    std::vector<Node> children;
  };

  /// A threshold that every candidate must pass.
  struct Threshold {
    std::string name;
    /// The place of the value that is compared with it.
    int value;
    bool is_tuned;

    bool is_minimum() const { return name.starts_with("min_"); }
  };

  /// The sequence in whose file of thresholds it was tuned. Only a line that ships with winnow has one.
  std::string tuned_in;
  /// Lines with the same word keep their tuned thresholds equal.
  std::string matched;
  int at_least = 1;
  /// In the order in which they are applied, with each threshold's name in braces.
  std::vector<std::string> cuts;
  /// The buffer of its candidates, all the buffers that it reads, and the steps that an event must pass.
  int candidates = none;
  std::vector<int> tables;
  std::vector<int> filters;
  Node tree;
  std::vector<Value> values;
  std::vector<Threshold> thresholds;
  /// It lies in the kernel's arguments. The error line has none.
  LineSlot* slot = nullptr;
};

/// The lines that one step decides. One that was taken out of the menu is `none`.
struct LineGroup {
  std::vector<int> lines;
  /// The buffer of their `FiredCandidates`.
  int fired;
};

/// A line that fills a histogram, and keeps no event.
struct LineHistogram {
  struct Axis {
    std::string name;
    std::string unit;
    std::vector<double> edges;
  };

  std::string name;
  /// Of its `HistogramEntries`.
  int buffer;
  std::vector<Axis> axes;
};

}  // namespace winnow
