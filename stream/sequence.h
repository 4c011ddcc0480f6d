// A compiled sequence: its steps in order, the buffers that connect them, and its lines. The generator in
// configuration/ writes one function for each sequence that fills this in.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/table_layout.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/launch.h"

namespace winnow {

/// The memory of one table, or of one detector's banks.
struct Buffer {
  enum class Kind { banks, output, workspace };

  std::string name;
  Kind kind;
  /// The step that writes it and the last that reads it. Banks are there from the start.
  int first_step;
  int last_step;

  Detector detector;  // only for banks

  std::string_view type_name;  // only for a table, as are `layout` and `capacity`
  TableLayout layout;
  Capacity capacity;
  bool is_for_output;
  bool is_monitor;
};

inline Buffer banks_buffer(std::string name, Detector detector, int last_step) {
  return {.name = std::move(name), .kind = Buffer::Kind::banks, .last_step = last_step, .detector = detector};
}

template <class SomeTable>
Buffer table_buffer(const std::string& name, Buffer::Kind kind, int first_step, int last_step) {
  return {.name = name,
          .kind = kind,
          .first_step = first_step,
          .last_step = last_step,
          .type_name = SomeTable::type_name,
          .layout = layout_of<SomeTable>(),
          .capacity = SomeTable::planned_capacity,
          .is_for_output = SomeTable::is_for_output,
          .is_monitor = SomeTable::is_monitor};
}

struct Property {
  std::string name;  // ALGORITHM.PROPERTY, or LINE.PROPERTY
  std::string_view unit;
  std::string_view help;
  Range range;
  std::variant<float*, int*, bool*> value;
};

struct Step {
  std::string name;
  std::string_view type_name;
  std::string_view help;
  Wiring wiring;
  int table_count;
  std::function<void(const Launch&)> launch;
  std::vector<Property> properties;
  /// The step's property `prefer_retina`, or null. The kind of Velo bank that it does not decode need not go to the
  /// device.
  const bool* prefers_retina;
};

namespace detail {

struct PropertyLister {
  Step& step;

  template <class SomeTable>
  void table(const char* /*name*/, SomeTable& /*field*/, Role /*role*/) {
    ++step.table_count;
  }
  template <class T>
  void property(std::string_view name, T& field, const char* unit, const char* help, Range range) {
    // The thresholds in a kernel of lines come with their line's name.
    std::string full_name;
    if (name.find('.') == std::string_view::npos) full_name.append(step.name).append(".");
    step.properties.push_back({full_name.append(name), unit, help, range, &field});
  }
};

}  // namespace detail

template <class Algorithm>
Step make_step(const std::string& name, Wiring wiring) {
  const auto algorithm = std::make_shared<Algorithm>();
  const auto team_size = std::make_shared<int>();
  const auto launch = [algorithm, team_size](const Launch& where) {
    algorithm->launch({where.queue, where.pass, where.wiring, *team_size});
  };
  Step step{
      .name = name, .type_name = Algorithm::type_name, .help = Algorithm::help, .wiring = wiring, .launch = launch};
  if constexpr (requires { algorithm->prefer_retina; }) step.prefers_retina = &algorithm->prefer_retina;
  detail::PropertyLister lister{step};
  visit_fields(*algorithm, lister);
  constexpr Range team_sizes{0, 256};
  lister.property("team_size", *team_size, "", "Threads in a GPU block; 0 is the kernel's own choice", team_sizes);
  return step;
}

/// The lines that one kernel decides, and the buffers that tell which candidates fired them.
struct LineGroup {
  std::vector<int> lines;
  int selections;
  /// The buffer of the candidates, or `none` if the candidate is the event itself.
  int candidates;
  /// The buffers of the vertices and the tracks that the candidates are, or are made of.
  int vertices;
  int tracks;
  /// The buffer of its `ReportedCandidates`, or `none`. The next two buffers are their tracks and hits.
  int reported;
};

struct Sequence {
  std::string name;
  std::string help;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<std::string> lines;
  /// For each line, the sequence in whose file of thresholds it was tuned. It is empty for an untuned one.
  std::vector<std::string> tuned_in;
  std::vector<LineGroup> line_groups;
  /// A hash of the wiring and of the lines' expressions, without the values of their properties.
  std::string_view structure;
  /// The filters that an event must pass to count in the physics tables.
  StepMask event_cut;
  /// The values that the sequence gives its properties: {"format_version": 1, "properties": {"a.b": 1.5, …}}.
  std::string_view properties_json;

  /// The last buffer that holds an output of this type, or `none`.
  int find_output(std::string_view type_name) const {
    for (int index = static_cast<int>(buffers.size()) - 1; index >= 0; --index) {
      if (buffers[index].kind == Buffer::Kind::output && buffers[index].type_name == type_name) return index;
    }
    return none;
  }

  /// An output of the first type in a step that writes or reads the last output of the second, or `none`.
  int find_beside(std::string_view type_name, std::string_view known_type_name) const {
    const int known = find_output(known_type_name);
    for (const Step& step : steps) {
      const auto& wired = step.wiring.buffers;
      if (std::find(wired.begin(), wired.end(), known) == wired.end()) continue;
      for (const int index : wired) {
        if (buffers[index].kind == Buffer::Kind::output && buffers[index].type_name == type_name) return index;
      }
    }
    return none;
  }

  DetectorSet detectors() const {
    DetectorSet set;
    for (const Buffer& buffer : buffers) {
      if (buffer.kind == Buffer::Kind::banks) set.set(static_cast<int>(buffer.detector));
    }
    return set;
  }

  template <class SomeTable>
  bool makes() const {
    return find_output(SomeTable::type_name) != none;
  }
};

/// Every compiled sequence. Their properties have the algorithms' defaults until `properties_json` is applied.
std::vector<Sequence> compiled_sequences();

}  // namespace winnow
