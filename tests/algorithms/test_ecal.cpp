#include <random>

#include "device/calo/decode_ecal.h"
#include "device/event_model/bank_types.h"
#include "host/geometry/read_ecal.h"
#include "input/detector/built_in_detector.h"
#include "input/simulation/ecal_encoder.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

struct EcalTest : Harness<DecodeEcal> {
  EcalTest() {
    read_ecal(built_in_detector(-1).open("ecal_geometry.bin"), conditions().ecal);
    for (int& value : adc)
      value = random() % 4 == 0 ? static_cast<int>(random() % 4096) - 256 : static_cast<int>(random() % 18) - 9;
    encode_ecal(adc, conditions().ecal, banks);
  }

  Outcome decode() {
    set_banks(banks);
    return run();
  }

  std::vector<int> digits() const {
    return {algorithm.ecal_digits.adc.data(), algorithm.ecal_digits.adc.data() + EcalGeometry::cells};
  }

  std::mt19937 random{1};
  std::vector<int> adc = std::vector<int>(EcalGeometry::cells);
  std::vector<OwnedBank> banks;
};

TEST_CASE("ECAL digits come back as they were packed, and a missing bank leaves its cells absent") {
  EcalTest test;
  REQUIRE(test.decode() == Outcome::done);
  CHECK(test.digits() == test.adc);
  test.banks.erase(test.banks.begin());
  REQUIRE(test.decode() == Outcome::done);
  CHECK(std::ranges::count(test.digits(), EcalDigits::absent) == 7 * EcalGeometry::channels_per_card);
}

TEST_CASE("ECAL banks that cannot be decoded are faults") {
  EcalTest test;
  const OwnedBank first = test.banks[0];
  test.banks[0].body.resize(first.body.size() - 4);
  CHECK(test.decode() == Outcome::damaged_bank);
  test.banks[0].body = test.banks[1].body;
  CHECK(test.decode() == Outcome::damaged_bank);
  test.banks[0] = {bank_type::ecal_packed, 4, 0, first.body};
  CHECK(test.decode() == Outcome::unknown_bank_version);

  int damaged = 0;
  for (int trial = 0; trial < 30; ++trial) {
    test.banks = {first};
    test.banks[0].body[test.random() % 8] = static_cast<std::byte>(test.random());
    damaged += test.decode() == Outcome::damaged_bank ? 1 : 0;
  }
  CHECK(damaged > 5);
}

}  // namespace
}  // namespace winnow::testing
