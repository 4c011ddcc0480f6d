#include "stream/objects/replay.h"

#include <stdexcept>

#include "device/kernel/restore.h"

namespace winnow {
namespace {

bool is_output_of(const Step& step, const Buffer& buffer) {
  return buffer.kind == Buffer::Kind::output && buffer.first_step == step.number;
}

}  // namespace

Replay::Replay(const Sequence& sequence, const std::vector<std::string>& saved_steps,
               const std::set<std::string>& saved_names)
    : sequence_(sequence), saved_number_(sequence.steps.size(), none), runs_(sequence.steps.size()) {
  find_saved(saved_steps, saved_names);
  choose_steps();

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
    const auto is_in_file = [&](const ObjectColumn& column) { return saved_names.contains(column.name()); };
    if (!is_filter && (own.empty() || !std::ranges::all_of(own, is_in_file))) continue;
    saved_number_[step.number] = static_cast<int>(place);
    std::ranges::move(own, std::back_inserter(saved_));
  }
}

bool Replay::is_saved(int buffer, std::string_view column) const {
  return std::ranges::any_of(
      saved_, [&](const ObjectColumn& it) { return it.buffer == buffer && it.source->column == column; });
}

/// An algorithm may read any column, but a line only those that are saved for its quantities and those that it names.
std::string Replay::lack_of(const Step& step, const std::vector<bool>& is_there) const {
  const Declarations& declared = step.parts.front().instance.declared;
  for (const int index : step.buffers) {
    const Buffer& buffer = sequence_.buffers[index];
    if (buffer.kind != Buffer::Kind::banks && buffer.first_step == step.number) continue;
    if (!is_there[index]) return buffer.name;
    for (const TableField& field : buffer.type->fields) {
      const bool is_read = declared.lines.empty() ||
                           std::ranges::count(sequence_.columns_read, std::pair{index, std::string(field.column)}) != 0;
      if (is_read && !runs_[buffer.first_step] && !is_saved(index, field.column)) return buffer.name + '.' + field.name;
    }
  }
  for (const auto& condition : declared.conditions) {
    if (is_from_geometry(condition.name)) return std::string(condition.name);
  }
  return "";
}

void Replay::choose_steps() {
  std::vector<bool> is_there(sequence_.buffers.size());
  for (const ObjectColumn& column : saved_) is_there[column.buffer] = true;
  for (const Step& step : sequence_.steps) {
    if (saved_number_[step.number] != none) continue;
    const std::string lack = lack_of(step, is_there);
    runs_[step.number] = lack.empty();
    for (const int index : step.buffers) is_there[index] = is_there[index] || lack.empty();
    if (step.parts.front().instance.declared.lines.empty()) continue;
    if (!lack.empty()) throw std::runtime_error(step.name + " cannot be replayed: " + lack + " is not saved");
  }
  // The lines behind a filter that neither ran nor runs would never fire.
  for (const Step& step : sequence_.steps) {
    const auto is_output = [&](int index) { return is_output_of(step, sequence_.buffers[index]); };
    if (!runs_[step.number] && saved_number_[step.number] == none && std::ranges::none_of(step.buffers, is_output))
      throw std::runtime_error("the objects were saved without the step " + step.name);
  }
  columns_ = object_columns(sequence_);
  // The tables that a restored step did not save have no rows, so they neither follow nor are followed.
  for (int index = 0; index < std::ssize(sequence_.buffers); ++index) {
    int& rows = sequence_.buffers[index].rows;
    if (rows != none && !(is_there[index] && is_there[rows])) rows = index;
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
