#include "device/event_model/banks/bank_types.h"
#include "device/odin/decode_odin.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Words = std::vector<std::uint32_t>;

TEST_CASE("both versions of ODIN give the same event") {
  const Words version_6{1234, 0x8, 77, 1, 6001, 2, 3, 0, 0x88C20000 | 45, 0};
  const Words version_7{1234, 0x8, 3, 2, 0, 0, 3 << 12 | 45, 77, 6001, 1};
  const int version = GENERATE(6, 7);

  Harness<DecodeOdin> test;
  test.set_banks({{bank_type::odin, version, 0, version == 6 ? version_6 : version_7}});
  REQUIRE(test.run() == Outcome::done);

  const EventId& id = test.event().id;
  CHECK(id.run == 1234);
  CHECK(id.event == (std::uint64_t{1} << 32) + 6001);
  CHECK(id.gps_time == (std::uint64_t{2} << 32) + 3);
  CHECK(id.orbit == 77);
  CHECK(id.bunch == 45);
  CHECK(test.algorithm.odin.event_type[0] == 0x8);
  CHECK(test.algorithm.odin.crossing_type[0] == 3);
}

TEST_CASE("an ODIN bank that cannot be read is a fault") {
  Harness<DecodeOdin> test;
  test.set_banks({{bank_type::odin, 6, 0, Words(9)}});
  CHECK(test.run() == Outcome::damaged_bank);
  test.set_banks({{bank_type::odin, 6, 0, Words(10)}, {bank_type::odin, 6, 0, Words(10)}});
  CHECK(test.run() == Outcome::damaged_bank);
  test.set_banks({{bank_type::odin, 5, 0, Words(10)}});
  CHECK(test.run() == Outcome::unknown_bank_version);
}

}  // namespace
}  // namespace winnow::testing
