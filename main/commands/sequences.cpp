#include <fmt/format.h>

#include <set>

#include "integration/trigger/configuration.h"
#include "integration/trigger/sequence_library.h"
#include "main/commands.h"
#include "main/options.h"
#include "main/text_layout.h"
#include "stream/memory_plan.h"
#include "stream/objects/object_columns.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

/// The lists of particles and the decays that a line's candidates come from, in the order in which they run.
std::set<int> generated_steps_of(const Sequence& sequence, const LineInfo& line) {
  std::set<int> steps;
  for (const int table : line.tables) steps.insert(sequence.buffers[table].first_step);
  for (int step = static_cast<int>(sequence.steps.size()) - 1; step >= 0; --step) {
    if (steps.contains(step)) steps.insert(sequence.steps[step].needs.begin(), sequence.steps[step].needs.end());
  }
  std::erase_if(steps, [&](int step) { return !sequence.steps[step].is_generated; });
  return steps;
}

void print_cuts(const std::vector<std::string>& cuts) {
  for (int number = 0; const std::string& cut : cuts) print_wrapped(fmt::format("{:>3}  ", ++number), cut);
}

void print_line(const Sequence& sequence, int line) {
  const LineInfo& info = sequence.line_info[line];
  const std::string& name = sequence.lines[line];
  fmt::print("{} in {}, in MeV, mm and ps\n", name, sequence.name);
  const std::string candidates = info.candidates == none ? "the event" : sequence.buffers[info.candidates].name;
  fmt::print("\nCandidates: {}\n", candidates);
  if (info.at_least > 1) fmt::print("At least {} must pass.\n", info.at_least);
  for (const int step : info.filters) fmt::print("The event must pass {}.\n", sequence.steps[step].name);
  std::vector<std::string> owners;
  for (const int number : generated_steps_of(sequence, info)) {
    const Step& step = sequence.steps[number];
    fmt::print("\n{}: {}\n", step.name, step.help);
    print_cuts(cuts_in_force(sequence, step.name, step.cuts));
    owners.push_back(step.name);
  }
  if (!info.cuts.empty()) fmt::print("\nCuts of the line\n");
  print_cuts(cuts_in_force(sequence, name, info.cuts));
  owners.push_back(name);

  fmt::print("\nProperties, for --set\n");
  const PropertyValues values = values_of(sequence);
  for (const std::string& owner : owners) {
    for (const auto& [property, value] : values) {
      if (property.starts_with(owner + '.') && !property.ends_with(".team_size"))
        fmt::print("  {}={}\n", property, value);
    }
  }
}

void print_steps(const Sequence& sequence) {
  fmt::print("\nAlgorithms\n");
  for (const Step& step : sequence.steps) {
    std::string needs;
    for (const int earlier : step.needs) needs += " " + sequence.steps[earlier].name;
    fmt::print("{:3}  {}: {}\n", step.number, step.name, step.help);
    if (!needs.empty()) fmt::print("       runs after:{}\n", needs);
    for (const Property& property : step.properties) {
      const std::string setting = fmt::format("{} = {} {}", property.name, value_as_text(property), property.unit);
      fmt::print("       {:<58} {}\n", setting, property.help);
    }
  }
}

void print_products(const Sequence& sequence) {
  fmt::print("\nProducts\n");
  const std::vector<ObjectColumn> columns = object_columns(sequence);
  for (const Product& product : sequence.products) {
    std::string fields;
    for (const ObjectColumn& column : columns) {
      if (column.collection != product.name) continue;
      fields += " " + column.field;
      if (*column.source->info.unit != '\0') fields += fmt::format("[{}]", column.source->info.unit);
      const int target = sequence.link(column.buffer, column.source->column);
      const auto is_target = [&](const Product& other) {
        return other.tables.front().buffer == sequence.buffers[target].rows;
      };
      if (target != none) fields += "->" + std::ranges::find_if(sequence.products, is_target)->name;
    }
    if (!fields.empty()) fmt::print("  {}:{}\n", product.name, fields);
  }
}

void print_memory_plan(const Sequence& sequence) {
  constexpr double bytes_per_kb = 1024;
  const std::vector<std::size_t> bytes = typical_table_bytes(sequence);
  MemoryPlan plan(sequence);
  const auto kb = [](std::size_t count) { return static_cast<double>(count) / bytes_per_kb; };
  const double shared_kb = kb(plan.place(bytes));

  fmt::print("\nMemory plan of an average minimum-bias event\n");
  fmt::print("  {:<44}{:>8}{:>8}{:>11}{:>9}\n", "table", "steps", "rows", "offset kB", "size kB");
  double separate_kb = 0;
  for (int index = 0; index < std::ssize(sequence.buffers); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    if (buffer.kind == Buffer::Kind::banks) continue;
    fmt::print("  {:<44}{:>8}{:>8}{:>11.1f}{:>9.1f}\n", buffer.name,
               fmt::format("{}-{}", buffer.first_step, buffer.last_step),
               RowEstimate(typical_event_bytes)(buffer.capacity), kb(plan.offset(index)), kb(bytes[index]));
    separate_kb += kb(bytes[index]);
  }
  fmt::print("  {:.0f} kB besides the raw banks; {:.0f} kB if no memory were shared\n", shared_kb, separate_kb);
}

}  // namespace

int sequences_command(const Arguments& arguments) {
  std::vector<std::string> names;
  std::string line;
  RunSettings run;
  Options options("winnow sequences [NAME] [OPTION]...", "winnow sequences hlt1_pp --line Hlt1TwoTrackMVA");
  options.operands(names, 0, 1);
  options.text("line", "LINE", line, "show only this line, with its cuts and the thresholds in force");
  options.texts("set", "A.P=VALUE", run.property_settings, "show the sequence with this property changed");
  options.text("parameters", "DIR", run.parameter_folder, "show it with these parameter files");
  options.text("configuration", "F.json", run.configuration_file, "show it as this configuration has it");
  if (!options.parse(arguments)) return exit_status::done;

  if (arguments.empty()) {
    for (const CompiledSequence& sequence : all_sequences()) fmt::print("{:<17} {}\n", sequence.name, sequence.help);
    return exit_status::done;
  }
  if (!names.empty()) run.sequence = names.front();
  const Configuration configuration(run);
  const Sequence& sequence = configuration.sequence;
  std::ranges::for_each(configuration.notes, print_problem);
  if (!line.empty()) {
    print_line(sequence, sequence.line_named(line, "--line"));
    return exit_status::done;
  }
  fmt::print("{}: {}\n", sequence.name, sequence.help);
  print_steps(sequence);
  fmt::print("\nLines\n");
  for (const std::string& name : sequence.lines) fmt::print("  {}\n", name);
  print_products(sequence);
  print_memory_plan(sequence);
  return exit_status::done;
}

}  // namespace winnow
