#include <random>

#include "device/event_model/bank_types.h"
#include "device/event_model/hits.h"
#include "stream/properties.h"
#include "stream/stream.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

TEST_CASE("tables share memory only if no step needs both") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const Sequence sequence = configure_sequence(compiled_sequences(), "hlt1_2020", {});
  std::vector<std::size_t> bytes(sequence.buffers.size());
  for (std::size_t& size : bytes) size = 1 + random() % 1000;
  MemoryPlan plan(sequence);
  const std::size_t total = plan.place(bytes);

  std::size_t sum = 0;
  for (int i = 0; i < std::ssize(bytes); ++i) {
    const Buffer& a = sequence.buffers[i];
    if (a.kind == Buffer::Kind::banks) continue;
    sum += bytes[i];
    CHECK(plan.offset(i) + bytes[i] <= total);
    for (int j = 0; j < i; ++j) {
      const Buffer& b = sequence.buffers[j];
      if (b.kind == Buffer::Kind::banks || a.last_step < b.first_step || b.last_step < a.first_step) continue;
      CHECK((plan.offset(i) + bytes[i] <= plan.offset(j) || plan.offset(j) + bytes[j] <= plan.offset(i)));
    }
  }
  CHECK(total < sum * 2 / 3);
}

/// The sequence `velo` on events that have a given number of Retina clusters, all on one sensor.
struct StreamTest {
  struct Seen {
    int hits;
    bool overflowed;

    bool operator==(const Seen&) const = default;
  };

  std::vector<Seen> process(const std::vector<int>& cluster_counts) {
    std::vector<OwnedBank> banks;
    for (const int count : cluster_counts) {
      std::vector<int> words(count + 1, 1);
      words[0] = count;
      banks.emplace_back(bank_type::velo_retina, 3, 0, words);
    }
    std::vector<std::vector<Bank>> views;
    for (const OwnedBank& bank : banks) {
      views.push_back({bank.view()});
      if (extra_bank) views.back().push_back(extra_bank->view());
    }
    const std::vector<RawEvent> events(views.begin(), views.end());

    open_device(0);
    const RunConditions conditions(std::vector<Conditions>(1));
    Stream stream(sequence, conditions, settings);
    std::vector<Seen> seen(events.size());
    std::vector<int> visits(events.size());
    stream.process(events, 1, [&](int event, const EventResult& result) {
      const auto hits = result.table<VeloHits>();
      seen.at(event) = {hits ? hits->size() : none, result.state.has_fault(Outcome::overflow)};
      ++visits.at(event);
    });
    CHECK(visits == std::vector(events.size(), 1));
    waits = stream.waits();
    return seen;
  }

  void plan_for_hits(int rows) { sequence.buffers[sequence.find_output(VeloHits::type_name)].capacity = {rows}; }

  Sequence sequence = configure_sequence(compiled_sequences(), "velo", {});
  StreamSettings settings{
      .events_per_batch = 8, .pool_bytes = 8 << 20, .events_per_pass = GENERATE(1, 8), .download_tables = true};
  std::optional<OwnedBank> extra_bank;  // in every event
  int waits = 0;
};

using Results = std::vector<StreamTest::Seen>;

TEST_CASE("the host waits once for a batch, with empty events anywhere in it") {
  StreamTest test;
  CHECK(test.process({0, 5, 0, 9, 0}) == Results{{0}, {5}, {0}, {9}, {0}});
  CHECK(test.waits == 1);
}

TEST_CASE("events that do not fit the pool together are split, and none is lost or doubled") {
  StreamTest test;
  test.settings.pool_bytes = 1 << 20;
  const std::vector<int> counts{3000, 3001, 3002, 3003, 3004, 3005, 3006, 3007};
  const Results seen = test.process(counts);
  for (std::size_t event = 0; event < counts.size(); ++event) CHECK(seen[event] == StreamTest::Seen{counts[event]});
}

TEST_CASE("an event that overflows is run again, with the rows that it asked for") {
  StreamTest test;
  test.plan_for_hits(2);
  CHECK(test.process({1, 7, 2}) == Results{{1}, {7}, {2}});
  CHECK(test.waits == 2);
  CHECK(test.process({1, 100, 2}) == Results{{1}, {100}, {2}});
  CHECK(test.process({1, 3000, 2}) == Results{{1}, {3000}, {2}});
  CHECK(test.waits == 3);
}

TEST_CASE("an event whose plan is larger than the pool gets a smaller plan") {
  StreamTest test;
  test.sequence.buffers[test.sequence.find_output(VeloHits::type_name)].capacity = {.per_scifi_byte = 1, .power = 5};
  test.sequence.buffers.push_back(banks_buffer("scifi", Detector::scifi, 0));
  test.extra_bank.emplace(bank_type::scifi, 5, 0, std::vector<char>(60'000));
  CHECK(test.process({7}) == Results{{7}});
}

TEST_CASE("an event whose table outgrows the pool is flagged") {
  StreamTest test;
  for (Buffer& buffer : test.sequence.buffers) buffer.capacity = {64};
  test.settings.pool_bytes = 1 << 20;
  CHECK(test.process({1, 16'000, 2}) == Results{{1}, {none, true}, {2}});
}

TEST_CASE("an event larger than the pool is flagged, and its neighbours are not") {
  StreamTest test;
  test.settings.pool_bytes = 1 << 20;
  CHECK(test.process({1, 16'000, 2}) == Results{{1}, {none, true}, {2}});
}

}  // namespace
}  // namespace winnow::testing
