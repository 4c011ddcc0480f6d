#include "stream/memory_plan.h"
#include "stream/stream_settings.h"
#include "tests/support/catch.h"
#include "tests/support/sequences.h"

namespace winnow::testing {
namespace {

constexpr std::size_t gigabyte = std::size_t{1} << 30;

StreamSettings settings_on_card(std::size_t free_bytes, const StreamWishes& wishes = {}, int cores = 16) {
  const DeviceInfo card{.runs_events_side_by_side = true,
                        .default_streams = 8,
                        .default_events_per_batch = 1056,
                        .free_bytes = free_bytes};
  return choose_stream_settings(testing::shipped_sequence("hlt1_2020"), card, cores, wishes);
}

bool holds_its_batch(const StreamSettings& settings) {
  const Sequence sequence = testing::shipped_sequence("hlt1_2020");
  return settings.events_per_batch * MemoryPlan(sequence).place(typical_table_bytes(sequence)) < settings.pool_bytes;
}

TEST_CASE("a large card gets all the events that fill it, and a small one those that it can hold") {
  const StreamSettings large = settings_on_card(78 * gigabyte);
  CHECK(large.stream_count() * large.events_per_batch == 8448);
  CHECK(holds_its_batch(large));

  const StreamSettings small = settings_on_card(6 * gigabyte);
  CHECK(small.stream_count() * small.pool_bytes < 4 * gigabyte);
  CHECK(small.events_per_batch < large.events_per_batch / 2);
  CHECK(holds_its_batch(small));
}

TEST_CASE("a pool follows the batch that a user gives, and a batch the pool") {
  CHECK(holds_its_batch(settings_on_card(78 * gigabyte, {.streams = 2, .events_per_batch = 5000})));
  const StreamSettings given = settings_on_card(78 * gigabyte, {.pool_bytes = 200 << 20});
  CHECK(given.pool_bytes == 200 << 20);
  CHECK(holds_its_batch(given));
}

TEST_CASE("only the pool that a user gives changes the room of one event") {
  CHECK(settings_on_card(78 * gigabyte).event_bytes == StreamSettings{}.event_bytes);
  CHECK(settings_on_card(gigabyte).event_bytes == StreamSettings{}.event_bytes);
  CHECK(settings_on_card(78 * gigabyte, {.pool_bytes = gigabyte}).event_bytes == gigabyte);
}

TEST_CASE("every core can stage while every stream of every card runs") {
  const StreamSettings settings = settings_on_card(78 * gigabyte, {.devices = {0, 1}}, 48);
  CHECK(settings.stream_count() == 16);
  CHECK(settings.feeder_count() == 48 + 16);
}

}  // namespace
}  // namespace winnow::testing
