#include "stream/results/fired_candidates.h"

#include "device/event_model/selections.h"

namespace winnow {

std::vector<FiredCandidate> fired_candidates(const EventResult& result) {
  std::vector<FiredCandidate> all;
  for (const LineGroup& group : result.sequence.line_groups) {
    const auto table = result.table<FiredCandidates>(group.fired);
    if (!table) continue;
    for (std::span<const float> rest(table->value.data(), table->size()); !rest.empty();) {
      const int line = group.lines.at(static_cast<std::size_t>(rest[0]));
      const std::size_t count = result.sequence.line_info.at(line).values.size();
      if (result.bits.fired(line)) all.push_back({line, rest.subspan(1, count)});
      rest = rest.subspan(1 + count);
    }
  }
  std::ranges::stable_sort(all, {}, &FiredCandidate::line);
  return all;
}

}  // namespace winnow
