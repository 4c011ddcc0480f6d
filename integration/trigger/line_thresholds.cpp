#include "integration/trigger/line_thresholds.h"

#include <algorithm>
#include <set>

#include "host/system/file.h"

namespace winnow {
namespace {

std::set<std::string> origins_of(const Sequence& sequence) {
  std::set<std::string> origins;
  for (const LineInfo& line : sequence.line_info) origins.insert(line.tuned_in);
  origins.erase("");
  return origins;
}

/// Adds the entries of the lines that were tuned in `origin`.
void take_lines(Thresholds file, const std::string& origin, const Sequence& sequence, LineThresholds& all) {
  const auto is_foreign = [&](const auto& entry) {
    const auto line = std::ranges::find(sequence.lines, entry.first.substr(0, entry.first.find('.')));
    return line == sequence.lines.end() || sequence.line_info[line - sequence.lines.begin()].tuned_in != origin;
  };
  std::erase_if(file.choices, is_foreign);
  for (const auto& entry : file.chosen) {
    if (is_foreign(entry)) all.unused.push_back(entry.first);
  }
  std::erase_if(file.chosen, is_foreign);
  all.choices.merge(file.choices);
  all.chosen.merge(file.chosen);
}

}  // namespace

std::vector<std::string> thresholds_files_of(const Sequence& sequence) {
  std::vector<std::string> names;
  for (const std::string& origin : origins_of(sequence)) names.push_back(thresholds_file_name(origin));
  names.push_back(thresholds_file_name(sequence.name));
  return names;
}

LineThresholds built_in_thresholds(const Sequence& sequence) {
  LineThresholds all;
  for (const std::string& origin : origins_of(sequence)) take_lines(read_thresholds("", origin), origin, sequence, all);
  return all;
}

LineThresholds thresholds_in(const std::string& folder, const Sequence& sequence) {
  const auto is_there = [&](const std::string& name) {
    return !folder.empty() && path_kind(folder + "/" + thresholds_file_name(name)) != PathKind::missing;
  };
  LineThresholds inherited;
  for (const std::string& origin : origins_of(sequence)) {
    if (origin != sequence.name && is_there(origin))
      take_lines(read_thresholds(folder, origin), origin, sequence, inherited);
  }
  if (!is_there(sequence.name)) return inherited;
  LineThresholds own{read_thresholds(folder, sequence.name), inherited.unused};
  own.chosen.merge(inherited.chosen);
  return own;
}

}  // namespace winnow
