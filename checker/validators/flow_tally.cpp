#include "checker/validators/flow_tally.h"

#include <algorithm>
#include <numeric>

namespace winnow::checker {

FlowTally::FlowTally(std::string line, std::vector<std::string> stages)
    : line_(std::move(line)), stages_(std::move(stages)), ended_at_(stages_.size() + 1) {}

void FlowTally::merge(const FlowTally& other) {
  std::ranges::transform(ended_at_, other.ended_at_, ended_at_.begin(), std::plus{});
}

void FlowTally::summarise(Summary& summary) const {
  FigureTable table{.name = "flow_" + line_,
                    .title = "flow of " + line_,
                    .columns = {{"of_all", Style::counts_and_error}, {"of_previous", Style::counts_and_error}},
                    .is_requested = true};
  const std::int64_t all = std::reduce(ended_at_.begin(), ended_at_.end());
  std::int64_t left = all;
  for (auto lost = ended_at_.begin(); const std::string& stage : stages_) {
    const std::int64_t before = std::exchange(left, left - *lost++);
    table.rows.push_back({stage, {Ratio{left, all}.figure(), Ratio{left, before}.figure()}});
  }
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
