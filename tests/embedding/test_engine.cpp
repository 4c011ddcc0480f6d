#include <winnow/engine.h>

#include <algorithm>
#include <tuple>

#include "device/event_model/banks/bank_types.h"
#include "host/mdf/mdf_record.h"
#include "input/detector/built_in_detector.h"
#include "input/field/dipole.h"
#include "input/simulation/simulator.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

/// Event 1 is among the few of this signal that the trigger rejects.
constexpr int first_event = 2;

struct Sample {
  explicit Sample(int count) {
    const Simulator simulator(built_in_detector(magnet_down), built_in_field(magnet_down),
                              {.process = "z2mumu", .pile_up = 0}, 1, Readout::simulation);
    std::vector<std::byte> bytes;
    for (int event = first_event; event < first_event + count; ++event)
      simulator.append_record(event, simulator.collisions_of(event), bytes);
    records = records_in(bytes, "the simulation");
    for (MdfRecord& record : records) {
      record.unpack();
      std::vector<InputBank>& banks = events.emplace_back();
      for (const Bank& bank : record.events()[0].banks())
        banks.push_back({bank.type, bank.version, bank.source, bank.body});
    }
  }

  std::vector<MdfRecord> records;
  std::vector<std::vector<InputBank>> events;
};

bool are_equal(const Decision& a, const Decision& b) {
  return std::tie(a.event, a.fired, a.flag_cause) == std::tie(b.event, b.fired, b.flag_cause) &&
         std::ranges::equal(a.banks, b.banks, {}, &OutputBank::body, &OutputBank::body);
}

TEST_CASE("An engine decides alike on a batch and on single events, and a damaged one is flagged") {
  Sample sample(3);
  std::erase_if(sample.events[1], [](const InputBank& bank) { return bank.type == bank_type::muon; });
  Engine engine;
  const std::vector<Decision> batch = engine.process_batch(sample.events);
  REQUIRE(batch.size() == 3);
  for (std::size_t event = 0; event < batch.size(); ++event) {
    CHECK(are_equal(batch[event], engine.process(sample.events[event])));
    CHECK(batch[event].event == event + first_event);
    CHECK(batch[event].is_accepted);
    CHECK(batch[event].flag_cause == (event == 1 ? "no muon banks" : ""));
    CHECK(batch[event].fired.size() == engine.lines().size());
    CHECK(batch[event].banks.at(0).type == bank_type::decision_reports);
  }
  CHECK(engine.process_batch({}).empty());
  CHECK_FALSE(engine.process({}).flag_cause.empty());
}

TEST_CASE("An engine refuses what cannot be meant") {
  CHECK_THROWS_AS(Engine({.sequence = "nothing"}), std::runtime_error);
  CHECK_THROWS_AS(Engine({.readout = "run9"}), std::runtime_error);
  CHECK_THROWS_AS(Engine({.pool_megabytes = -1}), std::runtime_error);
  const std::vector<InputBank> beyond_a_byte{{.type = 256}};
  CHECK_THROWS_AS(Engine({.sequence = "velo"}).process(beyond_a_byte), std::runtime_error);
}

}  // namespace
}  // namespace winnow::testing
