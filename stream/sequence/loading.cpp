#include "stream/sequence/loading.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "host/system/usage_error.h"
#include "stream/sequence/properties.h"

namespace winnow {

NLOHMANN_JSON_SERIALIZE_ENUM(LineInfo::Node::Kind, {{LineInfo::Node::Kind::event, "event"},
                                                    {LineInfo::Node::Kind::track, "track"},
                                                    {LineInfo::Node::Kind::photon, "photon"},
                                                    {LineInfo::Node::Kind::vertex, "vertex"},
                                                    {LineInfo::Node::Kind::other, "other"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineInfo::Node, kind, buffer, reported, row, values, children)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineInfo::Value, name, unit, is_whole, is_extra)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineInfo::Threshold, name, value, is_tuned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineInfo, tuned_in, matched, at_least, cuts, candidates, tables, filters, tree,
                                   values, thresholds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineGroup, lines, fired)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineHistogram::Axis, name, unit, edges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineHistogram, name, buffer, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Product::Member, buffer, prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Product, name, is_exported, is_asked_for, tables)
NLOHMANN_JSON_SERIALIZE_ENUM(Buffer::Kind, {{Buffer::Kind::banks, "banks"},
                                            {Buffer::Kind::output, "output"},
                                            {Buffer::Kind::workspace, "workspace"}})

namespace {

using nlohmann::json;

class Loader {
 public:
  Loader(const CompiledSequence& compiled, std::span<const Implementation> shared) {
    for (const std::span<const Implementation> list : {shared, std::span{compiled.implementations}}) {
      for (const Implementation& implementation : list) makers_[implementation.key] = implementation.make;
    }
  }

  Sequence load(const json& description) && {
    description.at("name").get_to(sequence_.name);
    description.at("help").get_to(sequence_.help);
    description.at("lines").get_to(sequence_.lines);
    description.at("line_info").get_to(sequence_.line_info);
    sequence_.line_info.emplace(sequence_.line_info.begin());  // for the error line
    description.at("line_histograms").get_to(sequence_.line_histograms);
    description.at("line_groups").get_to(sequence_.line_groups);
    description.at("products").get_to(sequence_.products);
    description.at("network_files").get_to(sequence_.network_files);
    description.at("columns_read").get_to(sequence_.columns_read);
    description.at("structure").get_to(sequence_.structure);
    description.at("event_cut").get_to(sequence_.event_cut);
    for (const json& buffer : description.at("buffers")) add_buffer(buffer);
    for (const json& step : description.at("steps")) add_step(step, description.at("parts").at(sequence_.steps.size()));
    for (Step& step : sequence_.steps) {
      for (const Property& property : step.properties) {
        const auto value = description.at("properties").find(property.name);
        if (value != description.at("properties").end()) set_value(property, value->dump());
      }
    }
    return std::move(sequence_);
  }

 private:
  void add_buffer(const json& entry) {
    Buffer& buffer = sequence_.buffers.emplace_back(
        Buffer{entry.at("name"), entry.at("kind"), entry.at("first_step"), entry.at("last_step")});
    if (buffer.kind != Buffer::Kind::output) return;
    buffer.rows = entry.at("rows");
    for (const auto& link : entry.at("links").items()) buffer.links[link.key()] = link.value();
  }

  void add_step(const json& entry, const json& parts) {
    Step step{.number = static_cast<int>(sequence_.steps.size()),
              .name = entry.at("name"),
              .help = entry.at("help"),
              .has_usual_name = entry.at("has_usual_name"),
              .is_generated = entry.at("is_generated"),
              .cuts = entry.at("cuts"),
              .needs = entry.at("needs"),
              .buffers = entry.at("buffers")};
    for (const json& part : parts) {
      step.parts.push_back(
          {makers_.at(part.at("algorithm"))(), part.at("buffers"), part.value("steps", std::vector<int>{})});
      wire(step, step.parts.back());
    }
    number_lines(step);
    constexpr Range team_sizes{0, 256};
    step.properties.push_back({step.name + ".team_size", "", "Threads in a GPU block; 0 is the kernel's own choice",
                               team_sizes, step.team_size.get()});
    sequence_.steps.push_back(std::move(step));
  }

  void wire(Step& step, const Step::Part& part) {
    const Declarations& declared = part.instance.declared;
    for (auto index = part.buffers.begin(); const auto& table : declared.tables) {
      Buffer& buffer = sequence_.buffers.at(*index++);
      buffer.type = table.type;
      buffer.capacity = table.type->capacity;
      if (table.type->detector && table.role == Role::input) step.detectors.set(static_cast<int>(buffer.detector()));
    }
    for (Property property : declared.properties) {
      // A line's thresholds come with the line's name.
      if (declared.lines.empty()) property.name = step.name + '.' + property.name;
      step.properties.push_back(std::move(property));
    }
    for (const auto& condition : declared.conditions)
      *condition.index = use({std::string(condition.name), condition.bytes});
    for (const auto& network : declared.networks) {
      const auto features = std::ranges::find(declared.tables, network.features, &Declarations::DeclaredTable::name);
      const NetworkUse used{network.info, network.shape, part.buffers.at(features - declared.tables.begin())};
      *network.index = use({used.file_name(), used.weight_count() * sizeof(float)});
      sequence_.networks.push_back(used);
    }
  }

  int use(const ConditionUse& wanted) {
    std::vector<ConditionUse>& all = sequence_.conditions;
    const auto index = std::ranges::find(all, wanted.name, &ConditionUse::name) - all.begin();
    if (index == std::ssize(all)) all.push_back(wanted);
    if (all[index].bytes != wanted.bytes)
      throw UsageError(
          fmt::format("two algorithms of {} declare {} with different sizes", sequence_.name, wanted.name));
    return static_cast<int>(index);
  }

  void number_lines(const Step& step) {
    if (step.parts.front().instance.declared.lines.empty()) return;
    const LineGroup& group = *std::ranges::find(sequence_.line_groups, step.buffers.back(), &LineGroup::fired);
    for (int place = 0; const Step::Part& part : step.parts) {
      *part.instance.declared.first_place = place;
      std::ranges::copy(part.steps, part.instance.declared.needed_steps);
      for (const auto& line : part.instance.declared.lines) {
        line.slot->number = group.lines.at(place++);
        sequence_.line_info.at(line.slot->number).slot = line.slot;
      }
    }
  }

  std::map<std::string, Instance (*)()> makers_;
  Sequence sequence_;
};

}  // namespace

Sequence load_sequence(const CompiledSequence& compiled, std::span<const Implementation> shared) {
  return Loader(compiled, shared).load(json::parse(compiled.description));
}

}  // namespace winnow
