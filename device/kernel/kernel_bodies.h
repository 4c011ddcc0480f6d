// What a team does around an algorithm's own code: it finds its event and its tables, and records how the work ended.
#pragma once

#include <array>
#include <type_traits>

#include "device/backend/team.h"
#include "device/conditions/conditions.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/launch.h"

namespace winnow {

/// A table's rows from `begin` up to, but without, `end`.
struct RowRange {
  int begin;
  int end;
};

namespace detail {

/// Calls `action(table, role, index)` for each table of an algorithm.
template <class Action>
struct TableWalker {
  Action action;
  int next = 0;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void table(const char* /*name*/, SomeTable& field, Role role) {
    action(field, role, next++);
  }
  template <class T>
  WINNOW_HOST_DEVICE void property(const char*, T&, const char*, const char*, Range) {}
};

/// The slots of one algorithm in one event. They carry the sizes of its tables from phase to phase.
struct EventSlots {
  const Pass& pass;
  const Wiring& wiring;
  int event;
  /// As attached. A compiler that sees that a phase leaves a size alone need not keep it.
  std::array<int, Wiring::max_tables> first_sizes{};

  WINNOW_HOST_DEVICE Slot& operator[](int table) const { return pass.slots_of(event)[wiring.buffers[table]]; }
};

struct AttachTable {
  EventSlots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(SomeTable& table, Role /*role*/, int index) const {
    const Slot& slot = slots[index];
    std::byte* const memory = IsRawBanks<SomeTable> ? slots.pass.banks_of(slot) : slots.pass.memory_of(slot);
    attach(table, memory, slot.capacity, slot.size);
    slots.first_sizes[index] = table.size();
  }
};

struct PublishSize {
  const EventSlots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, int index) const {
    const bool is_written = role == Role::output || role == Role::workspace;
    if (is_written && table.size() != slots.first_sizes[index]) slots[index].size = table.size();
  }
};

/// Takes back the rows that earlier phases published, and asks for room for those that did not fit.
struct WithdrawTable {
  const EventSlots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, int index) const {
    if (role != Role::output && role != Role::workspace) return;
    Slot& slot = slots[index];
    slot.size = 0;
    if (table.size() != slots.first_sizes[index] && table.size() > slot.capacity) slot.rows_wanted = table.size();
  }
};

template <class Action, class SomeKernel>
WINNOW_DEVICE void for_each_table(SomeKernel& kernel, EventSlots& slots) {
  TableWalker<Action> walker{{slots}};
  visit_fields(static_cast<typename SomeKernel::Algorithm&>(kernel), walker);
}

struct NoArgument {};

/// nvcc writes a kernel's template arguments out as source again, and garbles a pointer to a const member function.
template <class Member>
struct OwnerOf;
template <class Owner, class Result, class... Parameters>
struct OwnerOf<Result (Owner::*)(Parameters...)> {
  using Type = Owner;
};
template <class Owner, class Result, class... Parameters>
struct OwnerOf<Result (Owner::*)(Parameters...) const> {
  static_assert(!std::is_class_v<Owner>, "a function in a list of phases must not be const");
};

struct CallRun {
  template <class SomeKernel>
  WINNOW_DEVICE Outcome operator()(const SomeKernel& kernel) const {
    return kernel.run();
  }
};

/// A member function of a kernel, and its first argument if it has one.
template <auto Function, class Argument = NoArgument>
struct Call {
  Argument argument;

  template <class SomeKernel, class... Rest>
  WINNOW_DEVICE auto operator()(SomeKernel& kernel, Rest... rest) const {
    // GCC 12 sees a type pun in a call of a base's member through the derived class.
    typename OwnerOf<decltype(Function)>::Type& owner = kernel;
    if constexpr (std::is_same_v<Argument, NoArgument>) {
      return (owner.*Function)(rest...);
    } else {
      return (owner.*Function)(argument, rest...);
    }
  }
};

/// `Rows` points to a kernel's table, or to a member function that gives a `RowRange`.
template <auto Rows>
struct RowsOf {
  template <class SomeKernel>
  WINNOW_DEVICE static RowRange in(SomeKernel& kernel) {
    if constexpr (std::is_member_function_pointer_v<decltype(Rows)>) {
      return Call<Rows>{}(kernel);
    } else {
      return {0, (kernel.*Rows).size()};
    }
  }
};

template <class SomeKernel, class Work>
WINNOW_DEVICE void work_on_rows(SomeKernel& kernel, RowRange rows, const Work& work) {
  kernel.team.for_each_lanes(rows.end - rows.begin, [&](Lanes row) {
    work(kernel, Lanes{rows.begin + row.first, rows.end});
  });
}

/// One team for each event. The step's bit in `done` is set for as long as no phase has ended otherwise.
template <class SomeKernel, class Work>
struct RunOnEvent {
  typename SomeKernel::Algorithm algorithm;
  Pass pass;
  Wiring wiring;
  Work work;

  WINNOW_DEVICE void operator()(const Team& team, int index, typename SomeKernel::Scratch& scratch) const {
    EventState& event = pass.events[index];
    if (!event.admits(wiring.needs)) return;
    if ((wiring.needs & bit_of_step(wiring.step)) == 0) count_event();

    SomeKernel kernel{{algorithm, team, pass.conditions[event.period], event, scratch}};
    EventSlots slots{pass, wiring, index};
    for_each_table<AttachTable>(kernel, slots);

    const Outcome outcome = work(kernel);

    team.once([&] {
      if (outcome == Outcome::done) {
        for_each_table<PublishSize>(kernel, slots);
        event.done |= bit_of_step(wiring.step);
        return;
      }
      for_each_table<WithdrawTable>(kernel, slots);
      event.done &= ~bit_of_step(wiring.step);
      if (outcome == Outcome::rejected) return;
      event.failed |= bit_of_step(wiring.step);
      event.add_fault(outcome);
    });
  }
};

/// Each event has several teams, of which a quiet one uses the first alone. So the grid does not depend on the events,
/// nothing need be summed over the batch, and all threads of a block have the same tables.
template <class SomeKernel, class Work, class Rows>
struct RunOnRows {
  static constexpr int teams_per_event = 4;
  /// A share is whole blocks of rows. A smaller one would not repay a team's start.
  static constexpr int rows_per_block = 512;

  typename SomeKernel::Algorithm algorithm;
  Pass pass;
  Wiring wiring;
  Work work;

  WINNOW_DEVICE void operator()(const Team& team, int team_index, typename SomeKernel::Scratch& scratch) const {
    const int index = team_index / teams_per_event;
    EventState& event = pass.events[index];
    if (!event.admits(wiring.needs)) return;

    SomeKernel kernel{{algorithm, team, pass.conditions[event.period], event, scratch}};
    EventSlots slots{pass, wiring, index};
    for_each_table<AttachTable>(kernel, slots);

    const RowRange rows = Rows::in(kernel);
    const int share = ((rows.end - rows.begin) / (teams_per_event * rows_per_block) + 1) * rows_per_block;
    const int begin = rows.begin + team_index % teams_per_event * share;
    if (begin < rows.end) work_on_rows(kernel, {begin, min(begin + share, rows.end)}, work);
  }
};

template <class SomeKernel, int Size, int Registers, class Work>
void launch_over_events(const typename SomeKernel::Algorithm& algorithm, const Launch& where, const Work& work) {
  const RunOnEvent<SomeKernel, Work> body{algorithm, where.pass, where.wiring, work};
  launch_shaped_teams<typename SomeKernel::Scratch, Size, Registers>(where.queue, where.pass.event_count,
                                                                     where.team_size, body);
}

template <class SomeKernel, int Size, int Registers, class Rows, class Work>
void launch_over_rows(const typename SomeKernel::Algorithm& algorithm, const Launch& where, const Work& work) {
  const RunOnRows<SomeKernel, Work, Rows> body{algorithm, where.pass, where.wiring, work};
  launch_shaped_teams<typename SomeKernel::Scratch, Size, Registers>(
      where.queue, where.pass.event_count * body.teams_per_event, where.team_size, body);
}

}  // namespace detail
}  // namespace winnow
