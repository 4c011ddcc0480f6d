#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "device/backend/team_shape.h"
#include "device/kernel/launch.h"
#include "tests/backend/phase_trials.h"
#include "tests/backend/round_trip.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

enum TallyBuffer { given, first, doubled, copied, tally_buffers };

// They lie in different words of the gate.
constexpr int needed_step = 70;
constexpr int tally_step = 299;
constexpr BitLayout bit_layout = BitLayout::of(300, 1);

/// A batch, as it lies on the device.
struct TallyBatch {
  static constexpr int places = 12;
  static constexpr int capacity = 20'000;
  static constexpr int untouched = -7;
  using Rows = std::array<int, padded_rows(capacity)>;

  std::array<std::array<Rows, tally_buffers>, places> pool;
  std::array<std::uint32_t, bit_layout.step_words> gate;
  mutable std::array<std::array<std::uint32_t, bit_layout.words()>, places> words;
  std::array<EventState, places> events;
  std::array<std::array<Slot, tally_buffers>, places> slots;

  /// Events with so many rows. The other places are vacant.
  static std::unique_ptr<TallyBatch> of(const std::vector<int>& sizes) {
    auto batch = std::make_unique<TallyBatch>();
    for (int event = 0; event < places; ++event) {
      const bool is_live = event < std::ssize(sizes);
      batch->events.at(event) = {.period = is_live ? 0 : EventState::vacant};
      batch->bits(event).set_done(needed_step);
      for (int buffer = 0; buffer < tally_buffers; ++buffer) {
        const std::size_t block = (event * tally_buffers + buffer) * sizeof(Rows) / memory_alignment;
        batch->slots.at(event).at(buffer) = {.block = static_cast<std::uint32_t>(block), .capacity = capacity};
        batch->pool.at(event).at(buffer).fill(untouched);
      }
      batch->slots.at(event)[given].size = is_live ? sizes[event] : 1;
    }
    EventBits::set(batch->gate.data(), bit_of_step(needed_step), true);
    return batch;
  }

  EventBits bits(int event) const { return {words.at(event).data(), bit_layout}; }

  void run() {
    round_trip(std::span{this, 1}, [](Queue& queue, TallyBatch* on_device) {
      const Pass pass{.pool = reinterpret_cast<std::byte*>(on_device),
                      .events = on_device->events.data(),
                      .bits = reinterpret_cast<std::uint32_t*>(&on_device->words),
                      .slots = reinterpret_cast<Slot*>(&on_device->slots),
                      .event_count = places,
                      .buffer_count = tally_buffers,
                      .bit_layout = bit_layout};
      const std::array<int, tally_buffers> buffers{given, first, doubled, copied};
      TallyRows{}.launch({queue, pass, tally_step, on_device->gate.data(), buffers.data()});
    });
  }

  /// Whether the rows of a buffer from `begin` to `end` all hold `value`.
  bool holds(int event, TallyBuffer buffer, int begin, int end, int value) const {
    const Rows& rows = pool.at(event).at(buffer);
    return std::count(rows.begin() + begin, rows.begin() + end, value) == end - begin;
  }

  void check_done(int event) const {
    const int rows = slots.at(event)[given].size;
    INFO("an event of " << rows << " rows");
    CHECK((bits(event).is_done(needed_step) && bits(event).is_done(tally_step)));
    CHECK_FALSE(bits(event).has_failed(tally_step));
    CHECK(bits(event).fired(0));
    CHECK(slots.at(event)[first].size == rows);
    CHECK(slots.at(event)[copied].size == 2 * rows);
    CHECK(holds(event, first, 0, rows, 1));
    CHECK(holds(event, first, rows, capacity, untouched));
    CHECK(holds(event, copied, 0, rows, 1));
    CHECK(holds(event, copied, rows, 2 * rows, 11));
    CHECK(holds(event, doubled, 2 * rows, capacity, untouched));
  }

  /// No phase after the second touched the event, and its outputs have no rows.
  void check_stopped(int event) const {
    CHECK_FALSE(bits(event).is_done(tally_step));
    CHECK_FALSE(bits(event).fired(0));
    CHECK(slots.at(event)[first].size == 0);
    CHECK(slots.at(event)[copied].size == 0);
    CHECK(holds(event, doubled, 0, capacity, untouched));
  }
};

TEST_CASE("A phase over rows covers each row once, in a batch of empty, skipped and very busy events") {
  const std::vector<int> sizes{0, 1, 511, 512, 513, 2047, 2048, 2049, 9999, 300};
  const int skipped = 9;
  const auto batch = TallyBatch::of(sizes);
  batch->bits(skipped).set_done(needed_step, false);
  batch->run();
  for (int event = 0; event < skipped; ++event) batch->check_done(event);
  for (int event = skipped; event < TallyBatch::places; ++event) {
    batch->check_stopped(event);
    CHECK(batch->holds(event, first, 0, TallyBatch::capacity, TallyBatch::untouched));
  }
}

TEST_CASE("An overflow in a phase stops the later ones and asks for room, in that event alone") {
  const auto batch = TallyBatch::of({40, 50, 60});
  batch->slots[1][doubled].capacity = 99;
  batch->run();
  batch->check_done(0);
  batch->check_done(2);
  batch->check_stopped(1);
  CHECK(batch->holds(1, first, 0, 50, 1));
  CHECK(batch->bits(1).has_failed(tally_step));
  CHECK(batch->events[1].has_fault(Outcome::overflow));
  CHECK(batch->slots[1][doubled].rows_wanted == 100);
  CHECK(batch->slots[1][first].rows_wanted == 0);
}

TEST_CASE("A phase that rejects an event stops the later ones without a fault") {
  const auto batch = TallyBatch::of({TallyRows::rejected_size, 14});
  batch->run();
  batch->check_stopped(0);
  batch->check_done(1);
  CHECK_FALSE(batch->bits(0).has_failed(tally_step));
  CHECK(batch->events[0].faults == 0);
}

TEST_CASE("A team size that a kernel was not compiled for is refused") {
  const std::array variants{64, 256};
  CHECK(choose_team_size(0, 128, variants) == 128);
  CHECK(choose_team_size(128, 128, variants) == 128);
  CHECK(choose_team_size(256, 128, variants) == 256);
  CHECK_THROWS_WITH(choose_team_size(32, 128, variants),
                    "team_size = 32 is set for a kernel that is compiled for 128 threads: set it to 0, or to 64 or 256 "
                    "in a build that defines WINNOW_TEAM_VARIANTS");
  CHECK_THROWS(choose_team_size(256, 128, std::array<int, 0>{}));
}

}  // namespace
}  // namespace winnow::testing
