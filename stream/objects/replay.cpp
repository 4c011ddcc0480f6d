#include "stream/objects/replay.h"

#include <fmt/format.h>

#include <stdexcept>

#include "device/kernel/restore.h"

namespace winnow {
namespace {

bool is_output_of(const Step& step, const Buffer& buffer) {
  return buffer.kind == Buffer::Kind::output && buffer.first_step == step.number;
}

}  // namespace

Replay::Replay(const Sequence& sequence, const std::vector<std::string>& saved_steps,
               const std::vector<std::string>& saved_lines, const std::set<std::string>& saved_names)
    : sequence_(sequence),
      saved_number_(sequence.steps.size(), none),
      runs_(sequence.steps.size()),
      is_there_(sequence.buffers.size()) {
  find_saved(saved_steps, saved_names);
  choose_steps();
  choose_lines(saved_lines);

  const auto banks = std::ranges::find(sequence_.buffers, Buffer::Kind::banks, &Buffer::kind);
  const Instance restorer{.launch = [](const void* /*object*/, const Launch& where) { launch_restoring(where); }};
  for (Step& step : sequence_.steps) {
    if (runs_[step.number]) continue;
    step.parts.clear();
    step.properties.clear();
    if (saved_number_[step.number] != none)
      step.parts.push_back({restorer, {static_cast<int>(banks - sequence_.buffers.begin())}});
  }
}

void Replay::find_saved(const std::vector<std::string>& saved_steps, const std::set<std::string>& saved_names) {
  const std::vector<ObjectColumn> wanted = saved_columns(sequence_);
  for (const Step& step : sequence_.steps) {
    const auto place = std::ranges::find(saved_steps, step.name) - saved_steps.begin();
    if (place == std::ssize(saved_steps)) continue;
    const auto is_own = [&](int index) { return is_output_of(step, sequence_.buffers[index]); };
    std::vector<ObjectColumn> own;
    std::ranges::copy_if(wanted, std::back_inserter(own), [&](const ObjectColumn& column) {
      return is_own(column.buffer) && column.source->is_exported && column.source->words_per_row == 1;
    });
    const bool is_filter = std::ranges::none_of(step.buffers, is_own);
    // The file may be from before the step had all of its tables.
    std::set<int> incomplete;
    for (const ObjectColumn& column : own) {
      if (!saved_names.contains(column.name())) incomplete.insert(column.buffer);
    }
    std::erase_if(own, [&](const ObjectColumn& column) { return incomplete.contains(column.buffer); });
    if (!is_filter && own.empty()) continue;
    saved_number_[step.number] = static_cast<int>(place);
    std::ranges::move(own, std::back_inserter(saved_));
  }
}

bool Replay::is_saved(int buffer, std::string_view column) const {
  return std::ranges::any_of(
      saved_, [&](const ObjectColumn& it) { return it.buffer == buffer && it.source->column == column; });
}

/// An algorithm may read any column, but generated code only those that are saved for quantities and those that it
/// names.
std::string Replay::lack_in(int index, bool is_for_generated_code) const {
  const Buffer& buffer = sequence_.buffers[index];
  if (!is_there_[index]) return buffer.name;
  for (const TableField& field : buffer.type->fields) {
    const bool is_read = !is_for_generated_code ||
                         std::ranges::count(sequence_.columns_read, std::pair{index, std::string(field.column)}) != 0;
    if (is_read && !runs_[buffer.first_step] && !is_saved(index, field.column)) return buffer.name + '.' + field.name;
  }
  return "";
}

std::string Replay::lack_of(const Step& step) const {
  const Declarations& declared = step.parts.front().instance.declared;
  // Each line checks for the tables that it reads.
  if (!declared.lines.empty()) return "";
  for (const int index : step.buffers) {
    const Buffer& buffer = sequence_.buffers[index];
    if (buffer.kind != Buffer::Kind::banks && buffer.first_step == step.number) continue;
    if (std::string lack = lack_in(index, step.is_generated); !lack.empty()) return lack;
  }
  for (const auto& condition : declared.conditions) {
    if (is_from_geometry(condition.name)) return std::string(condition.name);
  }
  return "";
}

std::string Replay::lack_of(const LineInfo& line) const {
  for (const int index : line.tables) {
    if (std::string lack = lack_in(index, true); !lack.empty()) return lack;
  }
  for (const int filter : line.filters) {
    if (!runs_[filter] && saved_number_[filter] == none) return "the step " + sequence_.steps[filter].name;
  }
  return "";
}

void Replay::choose_lines(const std::vector<std::string>& saved_lines) {
  std::vector<std::string> kept;
  for (auto line = sequence_.line_info.begin(); const std::string& name : sequence_.lines) {
    const std::string lack = lack_of(*line);
    const bool is_dispensable = !line++->tuned_in.empty() && std::ranges::count(saved_lines, name) == 0;
    if (!lack.empty() && !is_dispensable)
      throw std::runtime_error(fmt::format("{} cannot be replayed: {} is not saved", name, lack));
    (lack.empty() ? kept : left_out_).push_back(name);
  }
  if (!left_out_.empty()) sequence_.keep_lines(kept);
}

void Replay::choose_steps() {
  for (const ObjectColumn& column : saved_) is_there_[column.buffer] = true;
  for (const Step& step : sequence_.steps) {
    runs_[step.number] = saved_number_[step.number] == none && lack_of(step).empty();
    for (const int index : step.buffers)
      is_there_[index] = is_there_[index] || (runs_[step.number] && sequence_.buffers[index].first_step == step.number);
  }
  columns_ = object_columns(sequence_);
  // The tables that a restored step did not save have no rows, so they neither follow nor are followed.
  for (int index = 0; index < std::ssize(sequence_.buffers); ++index) {
    int& rows = sequence_.buffers[index].rows;
    if (rows != none && !(is_there_[index] && is_there_[rows])) rows = index;
  }
  std::erase_if(columns_, [&](const ObjectColumn& column) {
    const bool is_remade = runs_[sequence_.buffers[column.buffer].first_step];
    return !is_remade && !is_saved(column.buffer, column.source->column);
  });
}

SavedEvent Replay::pack(const Objects& event) const {
  SavedEvent packed{event.id_of(0), event.fired(0, error_line)};
  const auto append = [&](auto values) { std::ranges::copy(std::as_bytes(values), std::back_inserter(packed.pieces)); };
  const auto add = [&](const SavedPiece& piece) { append(std::span{&piece, 1}); };
  const auto was_done = [&](int step) { return saved_number_[step] != none && event.is_done(0, saved_number_[step]); };
  for (const Step& step : sequence_.steps) {
    if (was_done(step.number)) add({.step = step.number, .buffer = none});
  }
  for (std::set<int> begun; const ObjectColumn& column : saved_) {
    const Buffer& buffer = sequence_.buffers[column.buffer];
    if (!was_done(buffer.first_step)) continue;
    const std::vector<std::uint32_t>& values = event.columns.at(column.name()).bits;
    const ColumnPlace& place = column.source->place;
    add({buffer.first_step, column.buffer, static_cast<int>(values.size()),
         static_cast<int>(place.bytes_per_row_before), static_cast<int>(place.array_bytes_before),
         static_cast<int>(buffer.layout().bytes_per_row), static_cast<int>(buffer.layout().array_bytes),
         begun.insert(column.buffer).second ? 1 : 0});
    append(std::span{values});
  }
  add({.step = none});
  return packed;
}

}  // namespace winnow
