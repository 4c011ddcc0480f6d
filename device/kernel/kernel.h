// How an algorithm's source file defines its work on one event:
//
//     struct HitCounter : Kernel<CountHits> {
//       WINNOW_DEVICE Outcome run() const { ... team.for_each(hits.size(), ...) ... }
//     };
//
//     void CountHits::launch(const Launch& where) const { launch_kernel<HitCounter>(*this, where); }
#pragma once

#include "device/backend/team.h"
#include "device/event_model/conditions.h"
#include "device/event_model/raw_banks.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/launch.h"

namespace winnow {

struct NoScratch {};

/// The algorithm's tables and properties, and its surroundings. `run` must give all members the same `Outcome`.
template <class SomeAlgorithm, class SomeScratch = NoScratch>
struct Kernel : SomeAlgorithm {
  using Algorithm = SomeAlgorithm;
  using Scratch = SomeScratch;

  /// Threads in a GPU block. A kernel may hide it with its own; results do not depend on it.
  static constexpr int team_size = 128;

  /// Comes before `run`. A kernel may hide it with its own, to `keep_near` the columns that it reads most.
  WINNOW_DEVICE void prepare() {}

  const Team& team;
  const Conditions& conditions;
  EventState& event;
  /// Shared memory on a GPU.
  Scratch& scratch;
};

namespace detail {

/// Calls `action(table, role, slot)` for each table of an algorithm.
template <class Action>
struct SlotWalker {
  const Wiring& wiring;
  Slot* slots;
  Action action;
  int next = 0;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void table(const char* /*name*/, SomeTable& field, Role role) {
    action(field, role, slots[wiring.buffers[next++]]);
  }
  template <class T>
  WINNOW_HOST_DEVICE void property(const char*, T&, const char*, const char*, Range) {}
};

struct AttachTable {
  const Pass& pass;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(SomeTable& table, Role /*role*/, const Slot& slot) const {
    attach(table, IsRawBanks<SomeTable> ? pass.banks_of(slot) : pass.memory_of(slot), slot.capacity, slot.size);
  }
};

struct PublishSize {
  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, Slot& slot) const {
    if (role == Role::output) slot.size = table.size();
  }
};

struct AskForRoom {
  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, Slot& slot) const {
    const bool is_written = role == Role::output || role == Role::workspace;
    if (is_written && table.size() > slot.capacity) slot.rows_wanted = table.size();
  }
};

template <class SomeKernel>
struct RunOnEvent {
  using Algorithm = typename SomeKernel::Algorithm;

  Algorithm algorithm;
  Pass pass;
  Wiring wiring;

  WINNOW_DEVICE void operator()(const Team& team, int index, typename SomeKernel::Scratch& scratch) const {
    EventState& event = pass.events[index];
    if (!event.admits(wiring.needs)) return;
    count_event();

    SomeKernel kernel{{algorithm, team, pass.conditions[event.period], event, scratch}};
    SlotWalker<AttachTable> attach_tables{wiring, pass.slots_of(index), {pass}};
    visit_fields(static_cast<Algorithm&>(kernel), attach_tables);

    kernel.prepare();
    const Outcome outcome = kernel.run();

    team.once([&] {
      if (outcome == Outcome::done) {
        SlotWalker<PublishSize> publish_sizes{wiring, pass.slots_of(index), {}};
        visit_fields(static_cast<Algorithm&>(kernel), publish_sizes);
        event.done |= bit_of_step(wiring.step);
      } else if (outcome != Outcome::rejected) {
        SlotWalker<AskForRoom> ask_for_room{wiring, pass.slots_of(index), {}};
        visit_fields(static_cast<Algorithm&>(kernel), ask_for_room);
        event.failed |= bit_of_step(wiring.step);
        event.add_fault(outcome);
      }
    });
  }
};

}  // namespace detail

/// Queues the kernel with one team for each event.
template <class SomeKernel>
void launch_kernel(const typename SomeKernel::Algorithm& algorithm, const Launch& where) {
  launch_teams<typename SomeKernel::Scratch>(where.queue, where.pass.event_count,
                                             where.team_size != 0 ? where.team_size : SomeKernel::team_size,
                                             detail::RunOnEvent<SomeKernel>{algorithm, where.pass, where.wiring});
}

}  // namespace winnow
