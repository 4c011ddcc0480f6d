#include <future>
#include <random>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/odin_bank.h"
#include "device/event_model/hits.h"
#include "stream/feeder.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"
#include "tests/support/sequences.h"

namespace winnow::testing {
namespace {

TEST_CASE("tables share memory only if no step needs both") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const Sequence sequence = shipped_sequence("hlt1_2020");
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

/// The sequence `velo` on events that have a given number of Retina clusters, shared out among the sensors.
struct StreamTest {
  struct Seen {
    int hits;
    bool overflowed;

    bool operator==(const Seen&) const = default;
  };

  OwnedEvent event_with(int clusters) const {
    std::vector<OwnedBank> owned{{bank_type::odin, 7, 0, std::vector(OdinBank::words, 1)}};
    for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
      const int count = (clusters + sensor) / VeloGeometry::sensors;
      std::vector<int> words(count + 1, 1);
      words[0] = count;
      owned.emplace_back(bank_type::velo_retina, 3, sensor, words);
    }
    std::vector<Bank> banks(owned.size());
    std::ranges::transform(owned, banks.begin(), &OwnedBank::view);
    if (extra_bank) banks.push_back(extra_bank->view());
    return OwnedEvent(banks);
  }

  /// Each event goes into the tally of its place, counted round and round.
  std::vector<Seen> process(Feeder& feeder, const std::vector<int>& cluster_counts, std::span<Tally> counted) const {
    std::vector<OwnedEvent> events;
    events.reserve(cluster_counts.size());
    for (const int count : cluster_counts) events.push_back(event_with(count));
    std::size_t next = 0;
    const auto source = [&] {
      const std::size_t index = next++;
      return Feeder::Entry{index < events.size() ? &events[index].indexed() : nullptr,
                           &counted[index % counted.size()]};
    };
    std::vector<Seen> seen;
    feeder.process(source, 1, [&](const EventResult& result) {
      const auto hits = result.table<VeloHits>();
      seen.push_back({hits ? hits->size() : none, result.state.has_fault(Outcome::overflow)});
    });
    return seen;
  }

  std::vector<Seen> process(const std::vector<int>& cluster_counts, int tally_count = 1) {
    Stream stream(sequence, conditions, settings, 0);
    Feeder feeder(stream);
    tallies = std::vector(tally_count, Tally(sequence));
    std::vector<Seen> seen = process(feeder, cluster_counts, tallies);
    counts = feeder.take_counts();
    return seen;
  }

  void give_pool(std::size_t bytes) { settings.pool_bytes = settings.event_bytes = bytes; }
  std::int64_t counted_hits(int tally = 0) const { return tallies[tally].buffer_rows[sequence.find<VeloHits>()]; }
  void plan_for_hits(int rows) { sequence.buffers[sequence.find<VeloHits>()].capacity = {rows}; }

  Sequence sequence = shipped_sequence("velo");
  RunConditions conditions{sequence, std::vector<Conditions>(1), zero_weights};
  StreamSettings settings{.events_per_batch = 8,
                          .pool_bytes = 16 << 20,
                          .event_bytes = 8 << 20,
                          .runs_events_side_by_side = GENERATE(false, true),
                          .download = Download::tables,
                          .make_digests = true};
  std::optional<OwnedBank> extra_bank;  // in every event
  std::vector<Tally> tallies;
  BatchCounts counts;
};

using Results = std::vector<StreamTest::Seen>;

TEST_CASE("the host waits once for a batch, with empty events anywhere in it") {
  StreamTest test;
  CHECK(test.process({0, 5, 0, 9, 0}) == Results{{0}, {5}, {0}, {9}, {0}});
  test.settings.download = Download::nothing;
  test.process({0, 5, 0, 9, 0});
  CHECK(test.counts.waits == 1);
}

TEST_CASE("batches of any size follow one another, and each event counts once in its own tally") {
  StreamTest test;
  test.settings.download = GENERATE(Download::nothing, Download::tables);
  test.process({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 2);
  CHECK(test.counts.batches == 2);
  CHECK(std::pair{test.tallies[0].events, test.counted_hits(0)} == std::pair<std::int64_t, std::int64_t>{6, 36});
  CHECK(std::pair{test.tallies[1].events, test.counted_hits(1)} == std::pair<std::int64_t, std::int64_t>{5, 30});
}

TEST_CASE("feeders that share a stream do not disturb each other") {
  StreamTest test;
  Stream stream(test.sequence, test.conditions, test.settings, 0);
  const auto feed = [&](int clusters) {
    use_device(0);
    Feeder feeder(stream);
    Tally tally(test.sequence);
    return test.process(feeder, std::vector(10, clusters), {&tally, 1});
  };
  std::future<Results> other = std::async(std::launch::async, feed, 7);
  CHECK(feed(30) == Results(10, {30}));
  CHECK(other.get() == Results(10, {7}));
}

TEST_CASE("events that do not fit the pool together are split, and none is lost or doubled") {
  StreamTest test;
  test.give_pool(1 << 20);
  const std::vector<int> counts{3000, 3001, 3002, 3003, 3004, 3005, 3006, 3007};
  const Results seen = test.process(counts);
  for (std::size_t event = 0; event < counts.size(); ++event) CHECK(seen[event] == StreamTest::Seen{counts[event]});
  CHECK((test.counts.split > 0) == test.settings.runs_events_side_by_side);
}

TEST_CASE("an event that overflows is run again, with the rows that it asked for") {
  StreamTest test;
  test.plan_for_hits(2);
  CHECK(test.process({1, 7, 2}) == Results{{1}, {7}, {2}});
  CHECK(test.process({1, 100, 2}) == Results{{1}, {100}, {2}});
  CHECK(test.process({1, 3000, 2}) == Results{{1}, {3000}, {2}});
}

TEST_CASE("events that overflow are retried together, and count as if they had not") {
  StreamTest test;
  test.settings.download = Download::for_output;
  const std::vector<int> clusters{1, 7, 2, 100, 50};
  test.process(clusters);
  const Tally roomy = test.tallies[0];
  CHECK(test.counts.retried_events == 0);

  test.plan_for_hits(2);
  test.process(clusters);
  CHECK(test.counts.retried_events == 3);
  CHECK(test.counts.waits <= 4);  // two batches, each with a second copy the first time that it returns anything
  CHECK(test.counted_hits() == 160);
  CHECK(test.tallies[0].events == roomy.events);
  CHECK(test.tallies[0].digest == roomy.digest);
  CHECK(test.tallies[0].histograms.all()[0].counts == roomy.histograms.all()[0].counts);
}

TEST_CASE("what is downloaded does not change whether an event fits") {
  StreamTest test;
  test.give_pool(1 << 20);
  const std::vector<int> clusters{1000, 3000, 6000, 9000, 12000, 16000};
  const auto flags_with = [&](Download download) {
    test.settings.download = download;
    std::vector<bool> flags;
    for (const StreamTest::Seen seen : test.process(clusters)) flags.push_back(seen.overflowed);
    return flags;
  };
  const std::vector<bool> flags = flags_with(Download::nothing);
  CHECK(flags.front() != flags.back());
  CHECK(flags_with(Download::tables) == flags);
}

TEST_CASE("periods share the conditions that are equal, and the device gets only those that are declared") {
  open_device(0);
  const Sequence sequence = shipped_sequence("velo");
  std::vector<Conditions> periods(3);
  const std::size_t of_one =
      RunConditions(sequence, {periods.begin(), periods.begin() + 1}, zero_weights).bytes_on_device();
  CHECK(of_one < sizeof(VeloGeometry) + sizeof(UtGeometry));
  periods[1].ecal_noise.rms[0] = 1;
  CHECK(RunConditions(sequence, periods, zero_weights).bytes_on_device() == of_one);
  periods[2].beamline.x = 1;
  CHECK(RunConditions(sequence, periods, zero_weights).bytes_on_device() == of_one + 2 * memory_alignment);
}

TEST_CASE("an event whose plan is larger than the pool gets a smaller plan") {
  StreamTest test;
  test.sequence.buffers[test.sequence.find<VeloHits>()].capacity = {.per_scifi_byte = 1, .power = 5};
  test.sequence.buffers.push_back({"scifi", Buffer::Kind::banks, 0, 0, &table_type<ScifiBanks>()});
  test.extra_bank.emplace(bank_type::scifi, 5, 0, std::vector<char>(60'000));
  CHECK(test.process({7}) == Results{{7}});
}

TEST_CASE("an event whose table outgrows the pool is flagged") {
  StreamTest test;
  for (Buffer& buffer : test.sequence.buffers) buffer.capacity = {64};
  test.give_pool(1 << 20);
  CHECK(test.process({1, 16'000, 2}) == Results{{1}, {none, true}, {2}});
}

TEST_CASE("an event larger than the pool is flagged, and its neighbours are not") {
  StreamTest test;
  test.give_pool(1 << 20);
  CHECK(test.process({1, 16'000, 2}) == Results{{1}, {none, true}, {2}});
}

}  // namespace
}  // namespace winnow::testing
