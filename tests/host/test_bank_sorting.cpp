#include <algorithm>
#include <random>
#include <tuple>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/source_id.h"
#include "device/event_model/banks/ut_bank.h"
#include "host/banks/bank_packing.h"
#include "host/banks/owned_bank.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

using Described = std::tuple<int, int, int, std::vector<std::byte>>;

Described described(const Bank& bank) {
  return {bank.type, bank.version, bank.source, {bank.body.begin(), bank.body.end()}};
}

OwnedEvent event_of(const std::vector<OwnedBank>& banks) {
  std::vector<Bank> views(banks.size());
  std::ranges::transform(banks, views.begin(), &OwnedBank::view);
  return OwnedEvent(views);
}

/// As a kernel would read them.
std::vector<Described> packed(const SortedBanks& banks, Detector detector) {
  std::vector<std::byte> memory(packed_bytes(banks, detector));
  pack_banks(banks, detector, memory.data());
  const UtBanks view{memory.data(), banks.count_of(detector)};
  std::vector<Described> found;
  for (int index = 0; index < view.size(); ++index) {
    const RawBank bank = view[index];
    std::vector<std::byte> body(bank.bytes());
    for (int byte = 0; byte < bank.bytes(); ++byte) body[byte] = bank.word<std::byte>(byte);
    found.emplace_back(bank.type(), bank.version(), bank.source(), body);
  }
  return found;
}

TEST_CASE("Whatever their order in the file, a decoder gets its banks whole and by board") {
  std::mt19937 random(GENERATE(range(1, 21)));
  std::vector<OwnedBank> banks;
  const auto add = [&](int type, int source) {
    std::vector<std::uint8_t> body(random() % 11);
    std::ranges::generate(body, [&] { return random(); });
    banks.emplace_back(type, 4, source, body);
  };
  // The two halves of the UT have their boards in turn, so they are out of order even in rising source IDs.
  for (int half = 0; half < 2; ++half) {
    for (int card = 1; card < 30; ++card) add(bank_type::ut, source_id::of(source_id::ut_a, half << 10 | card));
  }
  for (int sensor = 0; sensor < 300; ++sensor) add(bank_type::velo_superpixels, sensor);
  for (int other = 0; other < 5; ++other) add(bank_type::truth_particles, other);
  for (unsigned swaps = random() % 3 * 20; swaps > 0; --swaps)
    std::swap(banks[random() % banks.size()], banks[random() % banks.size()]);

  const OwnedEvent event = event_of(banks);
  const std::vector<Bank> walked = event.indexed().banks();
  CHECK(std::ranges::equal(walked, banks, {}, described, [](const OwnedBank& bank) { return described(bank.view()); }));

  const SortedBanks sorted(event.indexed());
  for (const auto& [detector, type] :
       {std::pair{Detector::ut, bank_type::ut}, {Detector::velo, bank_type::velo_superpixels}}) {
    std::vector<Bank> own;
    std::ranges::copy_if(walked, std::back_inserter(own),
                         [type = type](const Bank& bank) { return bank.type == type; });
    std::ranges::sort(own, {}, [](const Bank& bank) { return UtBank::board_of(bank.source); });
    std::vector<Described> expected(own.size());
    std::ranges::transform(own, expected.begin(), described);
    CHECK((packed(sorted, detector) == expected));
    std::size_t bytes = 0;
    for (const Bank& bank : own) bytes += bank.body.size();
    CHECK(sorted.bytes_of(detector) == bytes);
  }
}

TEST_CASE("Banks in order are a few runs, and only the chosen kind of Velo bank is packed") {
  std::vector<OwnedBank> banks;
  for (const int type : {bank_type::velo_retina, bank_type::velo_superpixels}) {
    for (int sensor = 0; sensor < 208; ++sensor) banks.emplace_back(type, 3, sensor, std::vector{type});
  }
  const OwnedEvent event = event_of(banks);
  CHECK(event.indexed().runs.size() == 2);

  const bool wants_retina = GENERATE(false, true);
  SortedBanks sorted(event.indexed());
  CHECK(sorted.count_of(Detector::velo) == 416);
  sorted.choose_velo_banks(wants_retina);
  const std::vector<Described> found = packed(sorted, Detector::velo);
  REQUIRE(found.size() == 208);
  CHECK((found.back() == described(banks[wants_retina ? 207 : 415].view())));
}

}  // namespace
}  // namespace winnow
