#include "integration/training/tuning_samples.h"

#include <algorithm>

#include "checker/statistics/threshold_grid.h"

namespace winnow {
namespace {

bool is_in(Share share, std::size_t event) {
  constexpr std::size_t one_held_out_in = 4;
  return share == Share::all || (event % one_held_out_in == one_held_out_in - 1) == (share == Share::held_out);
}

}  // namespace

TuningSamples::TuningSamples(const Sequence& sequence, std::vector<MovableCut>& cuts, const RecordedSample& background,
                             std::span<const RecordedSample> signals)
    : sequence_(sequence), cuts_(cuts), signals_(signals), cuts_of_line_(sequence.lines.size()) {
  for (int cut = 0; cut < std::ssize(cuts); ++cut) {
    for (const int line : cuts[cut].lines) cuts_of_line_[line].push_back(cut);
  }
  for (int line = 0; line < std::ssize(cuts_of_line_); ++line) {
    if (!cuts_of_line_[line].empty()) lines_.push_back(line);
  }
  for (int index = 0; index < std::ssize(cuts); ++index) {
    MovableCut& cut = cuts[index];
    if (cut.is_listed) continue;
    for (const float limit : checker::threshold_grid(cut.sign() * cut.values.front(), values_of(index, signals),
                                                     values_of(index, {&background, 1})))
      cut.values.push_back(cut.sign() * limit);
  }
}

std::vector<float> TuningSamples::values_of(int cut, std::span<const RecordedSample> samples) const {
  std::vector<float> all;
  for (const RecordedSample& sample : samples) {
    for (std::size_t event = 0; event < sample.events.size(); ++event) {
      for (const auto& [line, values] : sample.events[event]) {
        const std::vector<int>& own = cuts_of_line_[line];
        const auto place = std::ranges::find(own, cut);
        if (place != own.end() && is_in(Share::tuned_on, event)) all.push_back(values[place - own.begin()]);
      }
    }
  }
  return all;
}

int TuningSamples::signal_events_of(const MovableCut& cut) const {
  const auto is_own = [&](const RecordedSample::Candidate& candidate) {
    return std::ranges::count(cut.lines, candidate.line) != 0;
  };
  int count = 0;
  for (const RecordedSample& signal : signals_) {
    for (const auto& event : signal.events) count += std::ranges::any_of(event, is_own) ? 1 : 0;
  }
  return count;
}

checker::CutMenu TuningSamples::menu() const {
  checker::CutMenu menu;
  for (const MovableCut& cut : cuts_) menu.step_counts.push_back(static_cast<int>(cut.values.size()));
  for (const int line : lines_) menu.lines.push_back({cuts_of_line_[line], sequence_.line_info[line].at_least});
  return menu;
}

checker::ScannedSample TuningSamples::scanned(const RecordedSample& sample, Share share,
                                              bool counts_other_lines) const {
  checker::ScannedSample result{.of_line = std::vector<checker::ScannedSample::Candidates>(lines_.size())};
  for (std::size_t event = 0; event < sample.events.size(); ++event) {
    if (!is_in(share, event)) continue;
    bool is_kept = false;
    for (const auto& [line, values] : sample.events[event]) {
      is_kept |= values.empty() && counts_other_lines;
      if (values.empty()) continue;
      auto& candidates = result.of_line[std::ranges::find(lines_, line) - lines_.begin()];
      candidates.event.push_back(static_cast<int>(result.is_kept.size()));
      for (auto value = values.begin(); const int index : cuts_of_line_[line]) {
        const MovableCut& cut = cuts_[index];
        const auto end =
            std::ranges::partition_point(cut.values, [&](float limit) { return *value >= cut.sign() * limit; });
        candidates.steps_passed.push_back(static_cast<std::uint8_t>(end - cut.values.begin()));
        ++value;
      }
    }
    result.is_kept.push_back(is_kept);
  }
  return result;
}

}  // namespace winnow
