// Runs one algorithm on one constructed event, on whichever back end was built.
//
//     Harness<FitVeloTracks> test;
//     test.rows(test.algorithm.hits, 3).x[0] = 1.F;  // fill the inputs, the properties and test.conditions()
//     REQUIRE(test.run() == Outcome::done);
//     CHECK(test.algorithm.velo_states.size() == 1);
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "device/conditions/conditions.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/table_layout.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/launch.h"
#include "host/banks/bank_packing.h"
#include "host/banks/bank_sorting.h"
#include "host/banks/owned_bank.h"
#include "stream/sequence/declarations.h"

namespace winnow::testing {

/// The part of `Harness` that does not depend on the algorithm: a host image of everything on the device.
class DeviceImage {
 public:
  Conditions& conditions() { return image().conditions; }
  EventState& event() { return image().event; }
  EventBits bits() { return {image().bits.data(), bit_layout}; }

  /// The weights of one of the algorithm's networks. They start as 0.
  template <int Inputs, int Units>
  Network<Inputs, Units>& weights(const Condition<Network<Inputs, Units>>& network) {
    return *reinterpret_cast<Network<Inputs, Units>*>(host_.get() +
                                                      image().blocks.at(network.index) * memory_alignment);
  }

 protected:
  static constexpr int max_tables = 32;
  static constexpr BitLayout bit_layout = BitLayout::of(120, 256);
  /// A late one, so that a test can say which earlier steps are done.
  static constexpr int tested_step = 119;
  static constexpr std::size_t bank_bytes = 1 << 20;

  struct alignas(memory_alignment) Header {
    Conditions conditions;
    EventState event;
    std::array<std::uint32_t, bit_layout.words()> bits;
    std::array<std::uint32_t, bit_layout.step_words> open_gate;
    std::array<std::uint32_t, max_tables> blocks;
    std::array<Slot, max_tables> slots;
  };

  DeviceImage() { open_device(0); }

  Header& image() { return *reinterpret_cast<Header*>(host_.get()); }
  std::byte* memory_of(const Slot& slot) { return host_.get() + slot.block * memory_alignment; }

  void allocate(const Declarations& declared, int capacity) {
    const auto take = [&](std::size_t bytes) {
      const std::size_t block =
          std::exchange(bytes_, bytes_ + (bytes / memory_alignment + 1) * memory_alignment) / memory_alignment;
      return static_cast<std::uint32_t>(block);
    };
    std::vector<Slot> slots;
    slots.reserve(declared.tables.size());
    for (const auto& table : declared.tables)
      slots.push_back({.block = take(table.type->detector ? bank_bytes : table.type->layout.bytes(capacity)),
                       .capacity = capacity});
    std::vector<std::uint32_t> blocks;
    for (const auto& condition : declared.conditions) {
      *condition.index = static_cast<int>(blocks.size());
      blocks.push_back(take(condition.bytes + memory_alignment));
    }
    for (const auto& network : declared.networks) {
      *network.index = static_cast<int>(blocks.size());
      blocks.push_back(take((network.shape.units * (network.shape.inputs + 2) + 1) * sizeof(float)));
    }
    host_ = allocate_pinned(bytes_);
    std::memset(host_.get(), 0, bytes_);
    if (std::max(slots.size(), blocks.size()) > max_tables) throw std::length_error("the harness needs more slots");
    std::ranges::copy(slots, image().slots.begin());
    std::ranges::copy(blocks, image().blocks.begin());
  }

  template <class Algorithm>
  Outcome launch(Algorithm& algorithm) {
    for (const auto& declared : Declarations::of(algorithm).conditions) {
      for_each_condition(conditions(), [&](std::string_view name, const auto& part) {
        if (name == declared.name)
          std::memcpy(host_.get() + image().blocks.at(*declared.index) * memory_alignment, &part, sizeof part);
      });
    }
    bits().set_done(tested_step, false);
    event().faults = 0;
    event().losses = 0;
    const Memory device = allocate_on_device(bytes_);
    const auto words_at = [&](std::size_t offset) { return reinterpret_cast<std::uint32_t*>(device.get() + offset); };
    std::array<int, max_tables> buffers{};
    std::iota(buffers.begin(), buffers.end(), 0);
    const Pass pass{.pool = device.get(),
                    .banks = device.get(),
                    .conditions = device.get(),
                    .condition_blocks = words_at(offsetof(Header, blocks)),
                    .events = reinterpret_cast<EventState*>(device.get() + offsetof(Header, event)),
                    .bits = words_at(offsetof(Header, bits)),
                    .slots = reinterpret_cast<Slot*>(device.get() + offsetof(Header, slots)),
                    .event_count = 1,
                    .buffer_count = max_tables,
                    .bit_layout = bit_layout};
    Queue queue;
    queue.upload(device.get(), host_.get(), bytes_);
    algorithm.launch({queue, pass, tested_step, words_at(offsetof(Header, open_gate)), buffers.data()});
    queue.download(host_.get(), device.get(), bytes_);
    queue.wait();

    for (const Outcome fault : {Outcome::overflow, Outcome::too_busy, Outcome::damaged_bank, Outcome::unfit_geometry,
                                Outcome::unknown_bank_version}) {
      if (event().has_fault(fault)) return fault;
    }
    return bits().is_done(tested_step) ? Outcome::done : Outcome::rejected;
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
    allocate(Declarations::of(algorithm), capacity);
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

  Algorithm algorithm{};

 private:
  static constexpr std::byte junk{0x7B};

  template <class Action>
  struct TableWalker : FieldVisitor {
    Action action;
    int next = 0;

    template <class SomeTable>
    void table(const char* /*name*/, SomeTable& field, Role role, const char* /*relations*/) {
      action(field, role, next++);
    }
  };

  template <class Action>
  void for_each_table(Action action) {
    TableWalker<Action> walker{{}, action};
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
