#include "device/backend/energy_counters.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

constexpr PciAddress card_with_counter{1, 0xCA, 0x1F};

TEST_CASE("a card's energy counter is found by its address, and given in joules") {
  CHECK(nvml_joules(WINNOW_MOCK_LIBRARY, card_with_counter).value_or(0) == Approx(7'000'000.5).epsilon(1e-12));
  CHECK(rocm_smi_joules(WINNOW_MOCK_LIBRARY, card_with_counter).value_or(0) == Approx(122'000).epsilon(1e-12));
}

TEST_CASE("there is no energy without the library, the card or its counter") {
  for (const auto joules : {nvml_joules, rocm_smi_joules}) {
    CHECK_FALSE(joules(WINNOW_MOCK_LIBRARY ".absent", card_with_counter).has_value());
    CHECK_FALSE(joules("libm.so.6", card_with_counter).has_value());
    CHECK_FALSE(joules(WINNOW_MOCK_LIBRARY, {0, 0xCA, 0x1F}).has_value());
    CHECK_FALSE(joules(WINNOW_MOCK_LIBRARY, {0, 0x17, 0}).has_value());
  }
}

}  // namespace
}  // namespace winnow::testing
