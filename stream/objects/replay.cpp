#include "stream/objects/replay.h"

#include <stdexcept>

#include "device/kernel/restore.h"

namespace winnow {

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
    const auto is_own = [&](int index) {
      return sequence_.buffers[index].kind == Buffer::Kind::output &&
             sequence_.buffers[index].first_step == step.number;
    };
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

void Replay::choose_steps() {
  std::vector<bool> is_there(sequence_.buffers.size());
  for (const ObjectColumn& column : saved_) is_there[column.buffer] = true;
  for (const Step& step : sequence_.steps) {
    if (saved_number_[step.number] != none) continue;
    const auto missing = std::ranges::find_if(step.buffers, [&](int index) {
      const Buffer& buffer = sequence_.buffers[index];
      return buffer.kind == Buffer::Kind::banks || (buffer.first_step != step.number && !is_there[index]);
    });
    const bool has_filters =
        std::ranges::all_of(step.needs, [&](int earlier) { return runs_[earlier] || saved_number_[earlier] != none; });
    if (missing == step.buffers.end() && has_filters) {
      runs_[step.number] = true;
      for (const int index : step.buffers) is_there[index] = true;
    } else if (!step.parts.front().instance.declared.lines.empty()) {
      const std::string lacking =
          missing != step.buffers.end() ? sequence_.buffers[*missing].name : "the verdict of a filter";
      throw std::runtime_error(step.name + " cannot be replayed: " + lacking + " is not saved");
    }
  }
  // A line behind a filter that neither ran nor runs would never fire.
  for (const Step& step : sequence_.steps) {
    const auto is_output = [&](int index) {
      return sequence_.buffers[index].first_step == step.number &&
             sequence_.buffers[index].kind == Buffer::Kind::output;
    };
    if (!runs_[step.number] && saved_number_[step.number] == none && std::ranges::none_of(step.buffers, is_output))
      throw std::runtime_error("the objects were saved without the step " + step.name);
  }
  columns_ = object_columns(sequence_);
  std::erase_if(columns_, [&](const ObjectColumn& column) { return !is_there[column.buffer]; });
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
