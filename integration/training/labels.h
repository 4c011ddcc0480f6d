// What the truth says about the rows that a network has judged.
#pragma once

#include "checker/truth/event_truth.h"
#include "integration/job/sink.h"

namespace winnow {

struct Example {
  double label;
  /// The row of the features, and the columns that hold them.
  int row;
  std::string_view columns = "value";
};

/// Whether the label is a number to be measured, and not a class.
bool is_measure(std::string_view label);

/// Throws UsageError unless the network's label can be given to the rows of its features.
void check_label(const Sequence& sequence, const NetworkUse& network);

/// Rows that the truth says nothing about are left out.
std::vector<Example> examples_of(const NetworkUse& network, const JobEvent& event, const checker::EventTruth& truth,
                                 RawEvent banks);

}  // namespace winnow
