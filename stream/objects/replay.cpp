#include "stream/objects/replay.h"

#include <cstring>
#include <stdexcept>

namespace winnow {
namespace {

constexpr int usual_rows = 1024;
constexpr int max_replayed_rows = 1 << 24;
constexpr std::size_t slots_offset = (sizeof(EventState) / memory_alignment + 1) * memory_alignment;

std::span<const int> wired_buffers(const Step& step) { return std::span{step.wiring.buffers}.first(step.table_count); }

}  // namespace

Replay::Replay(const Sequence& sequence, const Conditions& conditions, const std::vector<std::string>& saved_steps)
    : sequence_(sequence),
      conditions_({conditions}),
      saved_(saved_columns(sequence)),
      all_(object_columns(sequence)),
      saved_bit_(sequence.steps.size()),
      runs_(sequence.steps.size()),
      tables_(sequence.buffers.size()) {
  for (const Step& step : sequence.steps) {
    const auto is_own = [&](int index) {
      return sequence.buffers[index].kind == Buffer::Kind::output &&
             sequence.buffers[index].first_step == step.wiring.step;
    };
    const bool is_filter = std::ranges::none_of(wired_buffers(step), is_own);
    if (!is_filter && std::ranges::none_of(saved_, is_own, &ObjectColumn::buffer)) continue;
    const auto place = std::ranges::find(saved_steps, step.name) - saved_steps.begin();
    if (place >= std::min<std::ptrdiff_t>(std::ssize(saved_steps), max_steps))
      throw std::runtime_error("the objects were saved without the step " + step.name);
    saved_bit_[step.wiring.step] = bit_of_step(static_cast<int>(place));
  }
  choose_steps();
}

void Replay::choose_steps() {
  std::vector<bool> is_there(sequence_.buffers.size());
  for (const ObjectColumn& column : saved_) is_there[column.buffer] = true;
  for (const Step& step : sequence_.steps) {
    const int number = step.wiring.step;
    const std::span wired = wired_buffers(step);
    const auto missing = std::ranges::find_if(wired, [&](int index) {
      const Buffer& buffer = sequence_.buffers[index];
      return buffer.kind == Buffer::Kind::banks || (buffer.first_step != number && !is_there[index]);
    });
    if (missing == wired.end() && saved_bit_[number] == 0) {
      runs_[number] = true;
      for (const int index : wired) is_there[index] = true;
    } else if (std::ranges::count(sequence_.line_groups, wired.back(), &LineGroup::selections) != 0) {
      throw std::runtime_error(step.name + " cannot be replayed: " + sequence_.buffers[*missing].name +
                               " is not saved");
    }
  }
}

EventState Replay::first_state(const EventState& saved) const {
  EventState state{.id = saved.id};
  for (int step = 0; step < std::ssize(saved_bit_); ++step) {
    if ((saved.done & saved_bit_[step]) != 0) state.done |= bit_of_step(step);
  }
  state.decisions[0] = saved.fired(EventState::error_line) ? 1 : 0;
  return state;
}

Objects Replay::run(const Objects& event) {
  std::vector<int> rows(sequence_.buffers.size());
  for (const Step& step : sequence_.steps) {
    for (const int index : wired_buffers(step)) rows[index] = runs_[step.wiring.step] ? usual_rows : rows[index];
  }
  for (const ObjectColumn& column : saved_) {
    if (!event.columns.contains(column.name()))
      throw std::runtime_error("the objects were saved without " + column.name());
    rows[column.buffer] =
        static_cast<int>(std::min<std::size_t>(event.columns.at(column.name()).bits.size(), max_replayed_rows + 1));
  }
  while (std::ranges::max(rows) <= max_replayed_rows) {
    const EventResult result = run_once(event, rows);
    if (!result.state.has_fault(Outcome::overflow)) return Objects::of(result, all_);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      rows[index] = std::max(rows[index], 2 * std::min(result.slots[index].rows_wanted, max_replayed_rows));
    }
  }
  throw std::runtime_error("an event has too many combinations to be replayed");
}

EventResult Replay::run_once(const Objects& event, const std::vector<int>& rows) {
  std::vector<Slot> slots(rows.size());
  std::size_t bytes = slots_offset + (rows.size() * sizeof(Slot) / memory_alignment + 1) * memory_alignment;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    slots[index] = {.block = static_cast<std::uint32_t>(bytes / memory_alignment), .capacity = rows[index]};
    const bool is_used = rows[index] > 0 || std::ranges::count(saved_, index, &ObjectColumn::buffer) != 0;
    bytes += is_used ? sequence_.buffers[index].layout.bytes(rows[index]) : 0;
  }
  if (bytes > bytes_) {
    bytes_ = 2 * bytes;
    host_ = allocate_pinned(bytes_);
    device_ = allocate_on_device(bytes_);
  }

  std::memset(host_.get(), 0, bytes);
  for (std::size_t index = 0; index < rows.size(); ++index)
    tables_[index] = host_.get() + slots[index].block * memory_alignment;
  const EventState start = first_state(event.state_of(0));
  for (const ObjectColumn& column : saved_) {
    if (!start.has(bit_of_step(sequence_.buffers[column.buffer].first_step))) continue;
    slots[column.buffer].size = rows[column.buffer];
    std::ranges::copy(std::as_bytes(std::span{event.columns.at(column.name()).bits}),
                      tables_[column.buffer] + column.offset(rows[column.buffer]));
  }
  auto* const state = reinterpret_cast<EventState*>(host_.get());
  auto* const placed = reinterpret_cast<Slot*>(host_.get() + slots_offset);
  *state = start;
  std::ranges::copy(slots, placed);

  const Pass pass{.pool = device_.get(),
                  .conditions = conditions_.on_device(0),
                  .events = reinterpret_cast<EventState*>(device_.get()),
                  .slots = reinterpret_cast<Slot*>(device_.get() + slots_offset),
                  .event_count = 1,
                  .buffer_count = static_cast<int>(rows.size())};
  queue_.upload(device_.get(), host_.get(), bytes);
  for (const Step& step : sequence_.steps) {
    if (runs_[step.wiring.step]) step.launch({queue_, pass, step.wiring});
  }
  queue_.download(host_.get(), device_.get(), bytes);
  queue_.wait();
  return {sequence_, conditions_[0], no_banks_, *state, {placed, rows.size()}, host_.get()};
}

}  // namespace winnow
