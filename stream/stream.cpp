#include "stream/stream.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "device/kernel/digest.h"

namespace winnow {
namespace {

/// Where one table overflows, others are likely to. So an event that is run alone gets the first of these plans that
/// fits the pool, each with a factor for the rows that tables have asked for.
constexpr auto plans_for_one_event = std::to_array<std::pair<Generosity, int>>(
    {{{4}, 2}, {{1}, 2}, {{1, 6}, 2}, {{1, 5}, 2}, {{1, 4}, 2}, {{1, 3}, 2}, {{1, 2}, 2}, {{1, 1}, 2}, {{1, 1}, 1}});

/// So that no event can stall a stream.
constexpr int most_tries = 24;

/// Returns false if no table wants more than before.
bool note_wishes(std::span<const Slot> slots, Room& room) {
  bool has_grown = false;
  for (std::size_t buffer = 0; buffer < slots.size(); ++buffer) {
    has_grown |= slots[buffer].rows_wanted > room.wanted_rows[buffer];
    room.wanted_rows[buffer] = std::max(room.wanted_rows[buffer], slots[buffer].rows_wanted);
  }
  return has_grown;
}

}  // namespace

Stream::Stream(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings)
    : sequence_(sequence),
      conditions_(conditions.on_device()),
      settings_(settings),
      staging_(sequence, conditions, settings),
      pool_(allocate_on_device(settings.pool_bytes)),
      step_seconds_(sequence.steps.size()) {}

void Stream::process(std::span<const RawEvent> events, int repetitions, const Receiver& receive) {
  for (int first = 0; first < std::ssize(events);) {
    const int loaded = staging_.load(events.subspan(first));
    if (loaded == 0) {
      receive(first, run_alone(events[first], repetitions));
      ++first;
      continue;
    }
    run_staged(repetitions);

    std::vector<int> overflowed;
    for (int index = 0; index < loaded; ++index) {
      const EventResult result = staging_.result(index);
      if (result.state.has_fault(Outcome::overflow)) {
        overflowed.push_back(first + index);
      } else {
        receive(first + index, result);
      }
    }
    for (const int event : overflowed) receive(event, run_alone(events[event], repetitions));
    first += loaded;
  }
}

EventResult Stream::run_alone(RawEvent event, int repetitions) {
  Room room{.wanted_rows = std::vector<int>(sequence_.buffers.size())};
  const auto load = [&] {
    return std::ranges::any_of(plans_for_one_event, [&](const std::pair<Generosity, int>& plan) {
      std::tie(room.planned, room.wanted_factor) = plan;
      return staging_.load({&event, 1}, room) == 1;
    });
  };
  if (!load() && staging_.load({&event, 1}, {.is_refused = true}) == 0) {
    throw std::runtime_error("the memory pool cannot hold even an empty event; raise -m");
  }
  int tries = 0;
  do {
    run_staged(repetitions);
  } while (++tries < most_tries && note_wishes(staging_.result(0).slots, room) && load());
  return staging_.result(0);
}

void Stream::run_staged(int repetitions) {
  const int steps = static_cast<int>(sequence_.steps.size());
  const int passes = static_cast<int>(staging_.passes().size());
  const int marks_per_pass = 2 * steps;
  for (int repetition = 1; repetition <= repetitions; ++repetition) {
    for (int pass = 0; pass < passes; ++pass) {
      enqueue(staging_.passes()[pass], pass * marks_per_pass, repetition == repetitions);
    }
    queue_.wait();
    ++waits_;

    if (!settings_.time_steps) continue;
    for (int mark = 0; mark < passes * marks_per_pass; mark += 2) {
      step_seconds_[mark / 2 % steps] += queue_.seconds_between(mark, mark + 1);
    }
  }
}

void Stream::enqueue(const PlannedPass& planned, int first_mark, bool is_last_repetition) {
  queue_.discard(pool_.get(), planned.pool_bytes);
  queue_.upload(pool_.get(), planned.upload.data(), planned.upload.size());
  if (settings_.time_steps || settings_.download_tables) {
    enqueue_steps(planned, first_mark, is_last_repetition);
  } else {
    // Kernels find their tables through the slots, and the properties are fixed. So their arguments follow from the
    // number of events.
    queue_.replay(2 * planned.event_count + (is_last_repetition && settings_.make_digests ? 1 : 0),
                  [&] { enqueue_steps(planned, first_mark, is_last_repetition); });
  }
  if (is_last_repetition) enqueue_downloads(planned, none);
  queue_.download(planned.returned.data(), pool_.get(), planned.returned.size());
}

void Stream::enqueue_downloads(const PlannedPass& planned, int after_step) {
  for (const PlannedPass::Download& table : planned.downloads) {
    if (table.after_step == after_step)
      queue_.download(table.destination, pool_.get() + table.pool_offset, table.bytes);
  }
}

void Stream::enqueue_steps(const PlannedPass& planned, int first_mark, bool is_last_repetition) {
  std::byte* const pool = pool_.get();
  const Pass pass{.pool = pool,
                  .banks = pool,
                  .conditions = conditions_,
                  .events = reinterpret_cast<EventState*>(pool),
                  .slots = reinterpret_cast<Slot*>(pool + planned.slots_offset),
                  .event_count = planned.event_count,
                  .buffer_count = static_cast<int>(sequence_.buffers.size())};
  for (const Step& step : sequence_.steps) {
    const int number = step.wiring.step;
    if (settings_.time_steps) queue_.mark(first_mark + 2 * number);
    step.launch({queue_, pass, step.wiring});
    if (settings_.time_steps) queue_.mark(first_mark + 2 * number + 1);
    if (!is_last_repetition) continue;

    // Outputs are hashed and fetched at once, since later steps may reuse their memory.
    for (int index = 0; settings_.make_digests && index < pass.buffer_count; ++index) {
      const Buffer& buffer = sequence_.buffers[index];
      if (buffer.kind != Buffer::Kind::output || buffer.first_step != number) continue;
      launch_digest(queue_, pass, index, bit_of_step(number), buffer.layout);
    }
    enqueue_downloads(planned, number);
  }
}

}  // namespace winnow
