// What a team does around an algorithm's own code: it finds its event and its tables, and records how the work ended.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "device/backend/team.h"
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

struct TableCounter : FieldVisitor {
  int count = 0;

  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void table(const Arguments&... /*arguments*/) {
    ++count;
  }
};

template <class Algorithm>
constexpr int count_tables() {
  Algorithm algorithm{};
  TableCounter counter;
  visit_fields(algorithm, counter);
  return counter.count;
}

/// An algorithm's place in a sequence, as a kernel's argument.
template <class Algorithm>
struct Wiring {
  static constexpr int table_count = count_tables<Algorithm>();

  explicit Wiring(const Launch& where) : step(where.step), gate(where.gate) {
    std::copy_n(where.buffers, table_count, buffers.begin());
  }

  WINNOW_HOST_DEVICE bool admits(const EventState& event, const EventBits& bits) const {
    return event.period != EventState::vacant && (gate != nullptr ? bits.passes(gate) : bits.is_done(step));
  }

  int step;
  const std::uint32_t* gate;
  std::array<int, table_count + 1> buffers{};
};

/// Calls `action(table, role, index)` for each table of an algorithm.
template <class Action>
struct TableWalker : FieldVisitor {
  Action action;
  int next = 0;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void table(const char* /*name*/, SomeTable& field, Role role, const char* /*relations*/) {
    action(field, role, next++);
  }
};

struct AttachConditions : FieldVisitor {
  const Pass& pass;
  int period;

  template <class T>
  WINNOW_HOST_DEVICE void condition(const char* /*name*/, Condition<T>& field) const {
    field.value = reinterpret_cast<const T*>(pass.condition_of(period, field.index));
  }
  template <class T>
  WINNOW_HOST_DEVICE void network(Condition<T>& field, const char* /*features*/, const NetworkInfo& info) const {
    condition(info.name, field);
  }
};

/// The slots of one algorithm in one event. They carry the sizes of its tables from phase to phase.
template <class Algorithm>
struct EventSlots {
  const Pass& pass;
  const Wiring<Algorithm>& wiring;
  int event;
  /// The sizes when the tables were attached. A compiler that sees that a phase leaves one alone need not keep it.
  std::array<int, Wiring<Algorithm>::table_count + 1> first_sizes{};

  WINNOW_HOST_DEVICE Slot& operator[](int table) const { return pass.slots_of(event)[wiring.buffers[table]]; }
};

template <class Slots>
struct AttachTable {
  Slots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(SomeTable& table, Role /*role*/, int index) const {
    const Slot& slot = slots[index];
    std::byte* const memory = IsRawBanks<SomeTable> ? slots.pass.banks_of(slot) : slots.pass.memory_of(slot);
    attach(table, memory, slot.capacity, slot.size);
    slots.first_sizes[index] = table.size();
  }
};

template <class Slots>
struct PublishSize {
  const Slots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, int index) const {
    const bool is_written = role == Role::output || role == Role::workspace;
    if (is_written && table.size() != slots.first_sizes[index]) slots[index].size = table.size();
  }
};

/// Takes back the rows that earlier phases published, and asks for room for those that did not fit.
template <class Slots>
struct WithdrawTable {
  const Slots& slots;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void operator()(const SomeTable& table, Role role, int index) const {
    if (role != Role::output && role != Role::workspace) return;
    Slot& slot = slots[index];
    slot.size = 0;
    if (table.size() != slots.first_sizes[index] && table.size() > slot.capacity) slot.rows_wanted = table.size();
  }
};

template <template <class> class Action, class SomeKernel, class Slots>
WINNOW_DEVICE void for_each_table(SomeKernel& kernel, Slots& slots) {
  TableWalker<Action<Slots>> walker{{}, {slots}};
  visit_fields(static_cast<typename SomeKernel::Algorithm&>(kernel), walker);
}

/// Walks an algorithm's outputs, and their columns.
struct ClearHistograms : FieldVisitor {
  const Team& team;

  template <class SomeTable>
  WINNOW_HOST_DEVICE void table(const char* /*name*/, SomeTable& field, Role role, const char* /*relations*/) {
    if (role == Role::output) visit_fields(field, *this);
  }
  template <class... Arguments>
  WINNOW_HOST_DEVICE void column(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE void columns(const Arguments&... /*arguments*/) {}
  template <class T>
  WINNOW_HOST_DEVICE void array(const char* /*name*/, Column<T>& /*field*/, int /*length*/) {}
  WINNOW_DEVICE void histogram(const char* /*name*/, EventHistogram& field, const char* /*help*/) const {
    team.for_each(field.binning.places(), [&](int place) { field.counts[place] = 0; });
  }
};

template <class SomeKernel, class Slots>
WINNOW_DEVICE void attach_all(SomeKernel& kernel, Slots& slots) {
  for_each_table<AttachTable>(kernel, slots);
  AttachConditions conditions{{}, slots.pass, kernel.event.period};
  visit_fields(static_cast<typename SomeKernel::Algorithm&>(kernel), conditions);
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

/// One team for each event. The step counts as done for as long as no phase has ended otherwise.
template <class SomeKernel, class Work>
struct RunOnEvent {
  typename SomeKernel::Algorithm algorithm;
  Pass pass;
  Wiring<typename SomeKernel::Algorithm> wiring;
  Work work;

  WINNOW_DEVICE void operator()(const Team& team, int index, typename SomeKernel::Scratch& scratch) const {
    EventState& event = pass.events[index];
    const EventBits bits = pass.bits_of(index);
    if (!wiring.admits(event, bits)) return;
    if (wiring.gate != nullptr) count_event();

    SomeKernel kernel{{algorithm, team, event, bits, scratch}};
    EventSlots<typename SomeKernel::Algorithm> slots{pass, wiring, index};
    attach_all(kernel, slots);
    ClearHistograms clearer{{}, team};
    if (wiring.gate != nullptr) visit_fields(static_cast<typename SomeKernel::Algorithm&>(kernel), clearer);

    const Outcome outcome = work(kernel);

    team.once([&] {
      if (outcome == Outcome::done) {
        for_each_table<PublishSize>(kernel, slots);
        bits.set_done(wiring.step);
        return;
      }
      for_each_table<WithdrawTable>(kernel, slots);
      bits.set_done(wiring.step, false);
      if (outcome == Outcome::rejected) return;
      bits.set_failed(wiring.step);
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
  Wiring<typename SomeKernel::Algorithm> wiring;
  Work work;

  WINNOW_DEVICE void operator()(const Team& team, int team_index, typename SomeKernel::Scratch& scratch) const {
    const int index = team_index / teams_per_event;
    EventState& event = pass.events[index];
    const EventBits bits = pass.bits_of(index);
    if (!wiring.admits(event, bits)) return;

    SomeKernel kernel{{algorithm, team, event, bits, scratch}};
    EventSlots<typename SomeKernel::Algorithm> slots{pass, wiring, index};
    attach_all(kernel, slots);

    const RowRange rows = Rows::in(kernel);
    const int share = ((rows.end - rows.begin) / (teams_per_event * rows_per_block) + 1) * rows_per_block;
    const int begin = rows.begin + team_index % teams_per_event * share;
    if (begin < rows.end) work_on_rows(kernel, {begin, min(begin + share, rows.end)}, work);
  }
};

template <class SomeKernel, int Size, int Registers, class Work>
void launch_over_events(const typename SomeKernel::Algorithm& algorithm, const Launch& where, const Work& work) {
  const RunOnEvent<SomeKernel, Work> body{algorithm, where.pass, Wiring<typename SomeKernel::Algorithm>(where), work};
  launch_shaped_teams<typename SomeKernel::Scratch, Size, Registers>(where.queue, where.pass.event_count,
                                                                     where.team_size, body);
}

template <class SomeKernel, int Size, int Registers, class Rows, class Work>
void launch_over_rows(const typename SomeKernel::Algorithm& algorithm, const Launch& where, const Work& work) {
  const RunOnRows<SomeKernel, Work, Rows> body{algorithm, where.pass, Wiring<typename SomeKernel::Algorithm>(where),
                                               work};
  launch_shaped_teams<typename SomeKernel::Scratch, Size, Registers>(
      where.queue, where.pass.event_count * body.teams_per_event, where.team_size, body);
}

}  // namespace detail
}  // namespace winnow
