#include <random>

#include "device/calo/decode_ecal.h"
#include "device/event_model/banks/bank_types.h"
#include "host/geometry/read_ecal.h"
#include "input/detector/built_in_detector.h"
#include "input/detector/dump_writer.h"
#include "input/simulation/encoders/ecal_encoder.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

struct EcalTest : Harness<DecodeEcal> {
  explicit EcalTest(Readout readout = Readout::simulation) {
    read_ecal(built_in_detector(-1, readout).open("ecal_geometry.bin"), conditions().ecal);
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

std::vector<std::byte> bytes_of(const std::vector<std::uint32_t>& words) {
  const std::span bytes = std::as_bytes(std::span{words});
  return {bytes.begin(), bytes.end()};
}

TEST_CASE("ECAL banks of Run 3 give the same digits in each version") {
  EcalTest test(Readout::run3);
  const int version = GENERATE(4, 5, 6);
  for (OwnedBank& bank : test.banks) {
    bank.version = version;
    if (version == 6) bank.body.erase(bank.body.begin(), bank.body.begin() + 12);
    for (auto word = bank.body.begin(); version == 4 && word != bank.body.end(); word += 4)
      std::reverse(word, word + 4);
  }
  REQUIRE(test.decode() == Outcome::done);
  CHECK(test.digits() == test.adc);
  test.banks[0].body.pop_back();
  CHECK(test.decode() == Outcome::damaged_bank);
  test.banks[0].body.clear();
  REQUIRE(test.decode() == Outcome::done);
  CHECK(std::ranges::count(test.digits(), EcalDigits::absent) == 3 * EcalGeometry::channels_per_card);
}

TEST_CASE("a fibre's values fill its words from the top, and a fibre that is off leaves its cells absent") {
  EcalTest test(Readout::run3);
  std::ranges::copy(bytes_of({0x1001010f, 0xe1641001, 0x00117100, 0xfff000ff, 0xf000fff0, 0x00fff000}),
                    test.banks[0].body.begin() + 12);
  REQUIRE(test.decode() == Outcome::done);
  std::ranges::copy(std::array{0, 1, -2, 100, 0, 0, 23, 0}, test.adc.begin());
  std::fill_n(test.adc.begin() + 8, 8, EcalDigits::absent);
  CHECK(test.digits() == test.adc);
}

TEST_CASE("ECAL banks need the geometry of their own readout") {
  EcalTest packed;
  EcalTest run3(Readout::run3);
  std::swap(packed.banks, run3.banks);
  CHECK(packed.decode() == Outcome::unfit_geometry);
  CHECK(run3.decode() == Outcome::unfit_geometry);
}

TEST_CASE("the ECAL's geometry is read without a version, without its end, and with offsets") {
  const auto full = std::make_unique<EcalGeometry>();
  const auto other = std::make_unique<EcalGeometry>();
  const std::string bytes = built_in_detector(-1).open("ecal_geometry.bin").bytes();
  read_ecal({"full", bytes}, *full);
  constexpr std::size_t end_bytes = std::size_t{4} * (13 + 13 + 1 + 5);
  for (const std::size_t cut : {std::size_t{0}, end_bytes}) {
    read_ecal({"old", bytes.substr(4, bytes.size() - 4 - cut)}, *other);
    CHECK(other->gain == full->gain);
    CHECK(other->cell_at(1000.F, -2000.F, 12700.F) == full->cell_at(1000.F, -2000.F, 12700.F));
  }
  CHECK_THROWS(read_ecal({"cut", bytes.substr(0, bytes.size() - end_bytes)}, *other));

  DumpWriter offsets;
  offsets.put_list<float, std::uint32_t>(std::vector<float>(EcalGeometry::cells, 12));
  std::string latest = built_in_detector(-1, Readout::run3).open("ecal_geometry.bin").bytes() + offsets.bytes();
  latest[0] = 5;
  read_ecal({"latest", latest}, *other);
  CHECK(other->seed_offset.back() == 12);
  latest[0] = 6;
  CHECK_THROWS(read_ecal({"unknown", latest}, *other));
}

TEST_CASE("each ECAL cell holds its own centre, and its neighbours name it") {
  EcalTest test;
  const EcalGeometry& ecal = test.conditions().ecal;
  for (int cell = 0; cell < EcalGeometry::cells; ++cell) {
    const EcalGeometry::Cell& centre = ecal.cell[cell];
    REQUIRE(ecal.cell_at(centre.x, centre.y, ecal.shower_maximum.z(centre.y)) == cell);
    for (const int other : ecal.neighbours[cell]) REQUIRE(std::ranges::count(ecal.neighbours[other], cell) > 0);
  }
  for (const float x : {0.F, 4000.F, -1e30F, std::nanf("")}) CHECK(ecal.cell_at(x, 0.F, 12700.F) == none);
}

}  // namespace
}  // namespace winnow::testing
