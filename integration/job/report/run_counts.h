// What a run has counted, in a form that another rank or a later try can add to its own.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "integration/job/report/input_account.h"
#include "stream/results/tally.h"

namespace winnow {

struct RunCounts {
  explicit RunCounts(const Sequence& sequence) : tally(sequence) {}

  nlohmann::json json() const;
  void merge(const nlohmann::json& other, const Sequence& sequence);

  Tally tally;
  InputAccount input;
};

}  // namespace winnow
