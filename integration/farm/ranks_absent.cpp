#include "host/system/usage_error.h"
#include "integration/farm/ranks.h"

namespace winnow {

std::optional<Ranks> join_ranks() {
  if (is_started_as_rank()) throw UsageError("this winnow was built without MPI, so each rank would do all the work");
  return std::nullopt;
}

void abort_ranks(int /*status*/) {}

void wait_for_all_ranks() {}

std::vector<std::string> gather_and_leave(const Ranks& /*ranks*/, const std::string& message) { return {message}; }

}  // namespace winnow
