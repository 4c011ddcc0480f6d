// Runs one algorithm on one constructed event, on whichever back end was built.
//
//     Harness<FitVeloTracks> test;
//     test.rows(test.algorithm.hits, 3).x[0] = 1.F;  // fill the inputs, the properties and test.conditions()
//     REQUIRE(test.run() == Outcome::done);
//     CHECK(test.algorithm.velo_states.size() == 1);
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "device/conditions/conditions.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/table_layout.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/launch.h"
#include "host/banks/bank_packing.h"
#include "host/banks/bank_sorting.h"
#include "host/banks/owned_bank.h"

namespace winnow::testing {

/// The part of `Harness` that does not depend on the algorithm: a host image of everything on the device.
class DeviceImage {
 public:
  Conditions& conditions() { return image().conditions; }
  EventState& event() { return image().event; }

 protected:
  /// The last, so that a test can say which earlier steps are done.
  static constexpr int tested_step = max_steps - 1;
  static constexpr std::size_t bank_bytes = 1 << 20;

  struct alignas(memory_alignment) Header {
    Conditions conditions;
    EventState event;
    std::array<Slot, Wiring::max_tables> slots;
  };

  DeviceImage() { open_device(0); }

  Header& image() { return *reinterpret_cast<Header*>(host_.get()); }
  std::byte* memory_of(const Slot& slot) { return host_.get() + slot.block * memory_alignment; }

  void allocate(const std::vector<std::size_t>& buffer_bytes, int capacity) {
    std::array<Slot, Wiring::max_tables> slots{};
    for (std::size_t i = 0; i < buffer_bytes.size(); ++i) {
      slots.at(i) = {.block = static_cast<std::uint32_t>(bytes_ / memory_alignment), .capacity = capacity};
      bytes_ += buffer_bytes[i];
    }
    host_ = allocate_pinned(bytes_);
    std::memset(host_.get(), 0, bytes_);
    image().slots = slots;
  }

  template <class Algorithm>
  Outcome launch(const Algorithm& algorithm) {
    event().done &= ~bit_of_step(tested_step);
    event().faults = 0;
    const Memory device = allocate_on_device(bytes_);
    Wiring wiring{.step = tested_step};
    for (int i = 0; i < Wiring::max_tables; ++i) wiring.buffers.at(i) = i;
    const Pass pass{.pool = device.get(),
                    .banks = device.get(),
                    .conditions = reinterpret_cast<Conditions*>(device.get() + offsetof(Header, conditions)),
                    .events = reinterpret_cast<EventState*>(device.get() + offsetof(Header, event)),
                    .slots = reinterpret_cast<Slot*>(device.get() + offsetof(Header, slots)),
                    .event_count = 1,
                    .buffer_count = Wiring::max_tables};
    Queue queue;
    queue.upload(device.get(), host_.get(), bytes_);
    algorithm.launch({queue, pass, wiring});
    queue.download(host_.get(), device.get(), bytes_);
    queue.wait();

    for (const Outcome fault : {Outcome::overflow, Outcome::too_busy, Outcome::damaged_bank, Outcome::unfit_geometry,
                                Outcome::unknown_bank_version}) {
      if (event().has_fault(fault)) return fault;
    }
    return event().has(bit_of_step(tested_step)) ? Outcome::done : Outcome::rejected;
  }

 private:
  std::size_t bytes_ = sizeof(Header);
  Memory host_{nullptr, nullptr};
};

template <class Algorithm>
class Harness : public DeviceImage {
 public:
  /// Every table gets the same capacity. Inputs start as zeros without rows.
  explicit Harness(int capacity = 2000) {
    std::vector<std::size_t> buffer_bytes;
    for_each_table([&]<class SomeTable>(SomeTable&, Role, int) {
      if constexpr (IsRawBanks<SomeTable>) {
        buffer_bytes.push_back(bank_bytes);
      } else {
        buffer_bytes.push_back(layout_of<SomeTable>().bytes(capacity));
      }
    });
    allocate(buffer_bytes, capacity);
    attach_tables();
  }

  /// Gives an input its number of rows.
  template <class SomeTable>
  SomeTable& rows(SomeTable& table, int count) {
    if (!table.resize(count)) throw std::length_error("the harness needs a larger capacity");
    return table;
  }

  /// Lowers the capacity of an output or a workspace, to provoke an overflow.
  void limit(const Table& limited, int capacity) {
    for_each_table([&](auto& table, Role, int index) {
      if (static_cast<const void*>(&table) == &limited) image().slots.at(index).capacity = capacity;
    });
  }

  /// Gives each input of raw banks those that belong to its detector.
  void set_banks(const std::vector<OwnedBank>& event_banks) {
    std::vector<Bank> views;
    views.reserve(event_banks.size());
    for (const OwnedBank& bank : event_banks) views.push_back(bank.view());
    const OwnedEvent event(views);
    const SortedBanks banks(event.indexed());
    for_each_table([&]<class SomeTable>(SomeTable& table, Role, int index) {
      if constexpr (IsRawBanks<SomeTable>) {
        if (packed_bytes(banks, SomeTable::detector) > bank_bytes)
          throw std::length_error("the banks do not fit the harness");
        pack_banks(banks, SomeTable::detector, memory_of(image().slots.at(index)));
        table.count = banks.count_of(SomeTable::detector);
      }
    });
  }

  /// Runs the algorithm, whose outputs and workspaces start as junk.
  Outcome run() {
    for_each_table([&]<class SomeTable>(SomeTable& table, Role role, int index) {
      Slot& slot = image().slots.at(index);
      slot.size = table.size();
      if constexpr (!IsRawBanks<SomeTable>) {
        if (role != Role::output && role != Role::workspace) return;
        slot.size = 0;
        std::fill_n(memory_of(slot), layout_of<SomeTable>().bytes(slot.capacity), junk);
      }
    });
    const Outcome outcome = launch(algorithm);
    attach_tables();
    return outcome;
  }

  Algorithm algorithm;

 private:
  static constexpr std::byte junk{0x7B};

  template <class Action>
  struct TableWalker {
    Action action;
    int next = 0;

    template <class SomeTable>
    void table(const char* /*name*/, SomeTable& field, Role role) {
      action(field, role, next++);
    }
    template <class... Arguments>
    void property(const Arguments&... /*arguments*/) {}
  };

  template <class Action>
  void for_each_table(Action action) {
    TableWalker<Action> walker{action};
    visit_fields(algorithm, walker);
  }

  void attach_tables() {
    for_each_table([&](auto& table, Role, int index) {
      const Slot& slot = image().slots.at(index);
      attach(table, memory_of(slot), slot.capacity, slot.size);
    });
  }
};

}  // namespace winnow::testing
