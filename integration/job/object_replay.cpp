#include "integration/job/object_replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/job/job.h"
#include "integration/job/memory_source.h"
#include "integration/trigger/configuration.h"
#include "integration/trigger/sequence_library.h"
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
    for (auto earlier = saved.steps[step.number].properties.begin(); const Property& property : step.properties) {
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

/// Calls `receive` with each event as it was saved, and with its new result.
void replay_events(ObjectFile& file, bool is_control, const Configuration& configuration, const Replay& replay,
                   const std::function<void(const Objects&, const EventResult&)>& receive) {
  std::vector<Conditions> periods(1);
  configuration.parameters.fill(periods.front());
  const RunConditions conditions(replay.sequence(), std::move(periods), configuration.weights());
  constexpr int events_per_batch = 16;
  const StreamSettings settings = choose_stream_settings(replay.sequence(), open_device(0), 1,
                                                         {.streams = 1, .events_per_batch = events_per_batch});

  std::vector<Objects> events;
  std::size_t next = 0;
  MemorySource source;
  EventSink sink(Download::tables, [&](const JobEvent& event) {
    if (event.result.state.has_fault(Outcome::overflow))
      throw std::runtime_error("an event has too many combinations to be replayed");
    receive(events[next++], event.result);
  });
  Job job(source, replay.sequence(), conditions, settings, {&sink});
  const IndexedEvent no_banks{};
  for (const ObjectFile::Block& block : file.blocks()) {
    if (block.is_control != is_control) continue;
    events.clear();
    next = 0;
    file.read(block).for_each_event([&](const Objects& event) { events.push_back(event); });
    std::vector<SavedEvent> packed(events.size());
    std::vector<Feeder::Entry> entries(events.size());
    for (std::size_t index = 0; index < events.size(); ++index)
      entries[index] = {.event = &no_banks, .saved = &(packed[index] = replay.pack(events[index]))};
    source.offer(entries);
    job.step(nullptr);
  }
}

}  // namespace

ReplayedObjects replay_objects(ObjectFile& file, bool is_control, RunSettings settings) {
  const auto header = nlohmann::ordered_json::parse(file.header());
  const std::string saved_text = header.at("configuration").dump();
  const std::vector<std::string> saved_lines = header.at("configuration").at("lines");
  settings.sequence = sequence_name_of(settings.sequence);
  const Configuration saved({.sequence = settings.sequence}, saved_text);
  const Configuration configuration(settings, saved_text);
  std::set<std::string> saved_names;
  for (const auto& column : header.at("columns").items()) saved_names.insert(column.key());
  const Replay replay(configuration.sequence, header.at("steps"), saved_lines, saved_names);
  const Sequence& sequence = replay.sequence();

  Changes changes = changes_in(configuration.sequence, saved.sequence, replay);
  // A negated cut is looser where its name says tighter, so changed lines are held against their saved decisions.
  std::vector<std::pair<int, int>> watched;
  const std::string structure(sequence.structure);
  const bool is_rewritten = header.at("configuration").value("structure", structure) != structure;
  for (int line = 0; line < std::ssize(sequence.lines); ++line) {
    const auto place = std::ranges::find(saved_lines, sequence.lines[line]) - saved_lines.begin();
    if (place == std::ssize(saved_lines)) {
      changes.looser.insert(sequence.lines[line]);
    } else if (changes.all.contains(sequence.lines[line])) {
      watched.emplace_back(line, place);
    }
  }

  if (is_rewritten && changes.looser.empty()) changes.looser.insert("the rewritten " + sequence.name);

  ReplayedObjects result{Objects::of_no_event(replay.columns(), sequence.bit_layout()), sequence.lines,
                         candidate_layout(sequence), configuration.notes};
  if (!replay.left_out().empty())
    result.warnings.push_back(
        fmt::format("what {} need was not saved, so they are left out", some_of(replay.left_out())));
  replay_events(file, is_control, configuration, replay, [&](const Objects& before, const EventResult& after) {
    for (const auto& [line, place] : watched) {
      if (after.bits.fired(line) && !before.fired(0, place)) changes.looser.insert(sequence.lines[line]);
    }
    result.objects.append(Objects::of(after, replay.columns()));
  });
  if (!changes.looser.empty() && !has_all_events(header.at("configuration").at("properties"))) {
    result.warnings.push_back(
        fmt::format("only accepted events were saved, so those that new or looser cuts would add are missing for {}",
                    some_of(std::vector(changes.looser.begin(), changes.looser.end()))));
  }
  return result;
}

}  // namespace winnow
