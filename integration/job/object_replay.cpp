#include "integration/job/object_replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/trigger/configuration.h"
#include "stream/objects/replay.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

double number_in(const Property& property) {
  return std::visit([](const auto* value) { return static_cast<double>(*value); }, property.value);
}

/// As far as its name tells.
bool is_tighter(const Property& property, const Property& saved) {
  const std::string name = property.name.substr(property.name.find('.') + 1);
  if (name.starts_with("min_")) return number_in(property) > number_in(saved);
  return (name.starts_with("max_") || name == "prescale") && number_in(property) < number_in(saved);
}

bool has_all_events(const nlohmann::ordered_json& saved_properties) {
  return saved_properties.value("Hlt1Passthrough.prescale", 0.) == 1 ||
         saved_properties.value("Hlt1PassThrough.prescale", 0.) == 1;
}

/// The lines and steps whose properties differ from the saved ones, and those of them that may keep other events.
struct Changes {
  std::set<std::string> all;
  std::set<std::string> looser;
};

Changes changes_in(const Sequence& sequence, const Sequence& saved, const Replay& replay) {
  Changes changes;
  for (const Step& step : sequence.steps) {
    for (auto earlier = saved.steps[step.wiring.step].properties.begin(); const Property& property : step.properties) {
      const Property& before = *earlier++;
      if (number_in(property) == number_in(before) || property.name.ends_with(".team_size")) continue;
      if (!replay.runs(step)) {
        throw UsageError(fmt::format("replay cannot change {}: it does not run {} again, which needs the raw events",
                                     property.name, step.name));
      }
      const std::string owner = property.name.substr(0, property.name.find('.'));
      changes.all.insert(owner);
      if (!is_tighter(property, before)) changes.looser.insert(owner);
    }
  }
  return changes;
}

}  // namespace

ReplayedObjects replay_objects(ObjectFile& file, bool is_control, const RunSettings& settings) {
  const auto header = nlohmann::ordered_json::parse(file.header());
  const std::string saved_text = header.at("configuration").dump();
  const std::vector<std::string> saved_lines = header.at("configuration").at("lines");
  const Configuration saved({.sequence = settings.sequence}, saved_text);
  const Configuration configuration(settings, saved_text);
  const Sequence& sequence = configuration.sequence;
  const auto conditions = std::make_unique<Conditions>();
  configuration.parameters.fill(*conditions);
  Replay replay(sequence, *conditions, header.at("steps"));

  Changes changes = changes_in(sequence, saved.sequence, replay);
  // A negated cut is looser where its name says tighter, so changed lines are held against their saved decisions.
  std::vector<std::pair<int, int>> watched;
  const std::string structure(sequence.structure);
  const bool is_rewritten = header.at("configuration").value("structure", structure) != structure;
  for (int line = 0; line < std::ssize(sequence.lines); ++line) {
    const auto place = std::ranges::find(saved_lines, sequence.lines[line]) - saved_lines.begin();
    if (place >= std::min<std::ptrdiff_t>(std::ssize(saved_lines), max_lines)) {
      changes.looser.insert(sequence.lines[line]);
    } else if (changes.all.contains(sequence.lines[line])) {
      watched.emplace_back(line, place);
    }
  }

  if (is_rewritten && changes.looser.empty()) changes.looser.insert("the rewritten " + sequence.name);

  ReplayedObjects result{Objects::of_no_event(object_columns(sequence)), sequence.lines, configuration.notes};
  for (const ObjectFile::Block& block : file.blocks()) {
    if (block.is_control != is_control) continue;
    file.read(block).for_each_event([&](const Objects& event) {
      const Objects replayed = replay.run(event);
      for (const auto& [line, place] : watched) {
        if (replayed.state_of(0).fired(line) && !event.state_of(0).fired(place))
          changes.looser.insert(sequence.lines[line]);
      }
      result.objects.append(replayed);
    });
  }
  if (!changes.looser.empty() && !has_all_events(header.at("configuration").at("properties"))) {
    result.warnings.push_back(
        fmt::format("only accepted events were saved, so those that new or looser cuts would add are missing for {}",
                    some_of(std::vector(changes.looser.begin(), changes.looser.end()))));
  }
  return result;
}

}  // namespace winnow
