#include "integration/training/movable_cuts.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/statistics/threshold_grid.h"
#include "host/system/usage_error.h"
#include "integration/trigger/line_thresholds.h"
#include "integration/trigger/sequence_library.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

MovableCut listed_cut(Sequence& sequence, const std::string& property, const std::vector<float>& values) {
  const std::string file = thresholds_file_name(sequence.name);
  const auto refuse = [&](std::string_view why) {
    throw std::runtime_error(fmt::format("{}: {} {}", file, property, why));
  };
  for (const float value : values) set_property(sequence, property, fmt::format("{}", value));
  if (values.empty() || values.size() > checker::max_threshold_steps)
    refuse(fmt::format("needs 1 to {} values", checker::max_threshold_steps));
  const std::size_t dot = property.find('.');
  MovableCut cut{property.substr(dot + 1), {sequence.line_named(property.substr(0, dot), file)}, 0, values, true};
  if (!std::ranges::is_sorted(values, {}, [&](float value) { return cut.sign() * value; }))
    refuse("must go from the loosest value to the tightest");
  if (!cut.is_prescale() &&
      std::ranges::count(sequence.line_info[cut.lines.front()].thresholds, cut.name, &LineInfo::Threshold::name) == 0)
    refuse("cannot be tuned, since a candidate need not pass it");
  return cut;
}

/// A matched line moves only the thresholds that all of its kind may move.
void add_own_cuts(std::vector<MovableCut>& cuts, const Sequence& written, int line) {
  const LineInfo& info = written.line_info[line];
  std::vector<int> lines;
  for (int other = 0; other < std::ssize(written.lines); ++other) {
    if (other == line || (!info.matched.empty() && written.line_info[other].matched == info.matched))
      lines.push_back(other);
  }
  if (lines.front() != line) return;
  const PropertyValues values = values_of(written);
  for (const LineInfo::Threshold& threshold : info.thresholds) {
    MovableCut cut{threshold.name, lines};
    const auto is_same = [&](const LineInfo::Threshold& other) { return other.name == cut.name && other.is_tuned; };
    if (!std::ranges::all_of(lines,
                             [&](int it) { return std::ranges::any_of(written.line_info[it].thresholds, is_same); }))
      continue;
    for (const int it : lines) cut.values.push_back(std::stof(values.at(written.lines[it] + '.' + cut.name)));
    cut.values = {std::ranges::max(cut.values, {}, [&](float value) { return cut.sign() * value; })};
    cuts.push_back(std::move(cut));
  }
}

}  // namespace

std::vector<MovableCut> movable_cuts(const Sequence& configured, const std::string& sequence_name,
                                     const std::string& folder) {
  Sequence scratch = sequence_named(sequence_name);
  const Sequence written = sequence_named(sequence_name);
  const auto users_choices = thresholds_in(folder, written).choices;
  std::vector<MovableCut> cuts;
  for (const auto& [property, values] : users_choices.empty() ? built_in_thresholds(written).choices : users_choices)
    cuts.push_back(listed_cut(scratch, property, values));
  for (int line = 1; line < std::ssize(written.lines) && users_choices.empty(); ++line) {
    if (std::ranges::none_of(cuts, [&](const MovableCut& cut) { return cut.is_listed && cut.lines.front() == line; }))
      add_own_cuts(cuts, written, line);
  }
  const PropertyValues values = values_of(configured);
  for (MovableCut& cut : cuts) cut.configured = std::stof(values.at(written.lines[cut.lines.front()] + '.' + cut.name));
  return cuts;
}

}  // namespace winnow
