#include <map>
#include <random>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "device/filters/global_event_cut.h"
#include "device/scifi/decode_scifi.h"
#include "device/tracking/scifi_key.h"
#include "device/tracking/ut_key.h"
#include "device/ut/decode_ut.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Words = std::vector<std::uint16_t>;
using Bytes = std::vector<std::uint8_t>;

template <class Algorithm>
Outcome run_on(Harness<Algorithm>& test, const std::vector<OwnedBank>& banks) {
  test.set_banks(banks);
  return test.run();
}

/// Whether every hit lies in the bin that `group_of(hit)` and its x0 call for.
template <class Hits, class Group>
bool is_binned(const Hits& hits, int groups, Group group_of) {
  using XAxis = typename Hits::XAxis;
  bool right = hits.bin_begin[0] == 0 && hits.bin_begin[groups * XAxis::bins] == hits.size();
  for (int hit = 0; hit < hits.size(); ++hit) {
    const int x_bin = std::clamp(static_cast<int>((hits.x0[hit] - XAxis::low) / XAxis::width), 0, XAxis::bins - 1);
    const int bin = group_of(hit) * XAxis::bins + x_bin;
    right = right && hits.bin_begin[bin] <= hit && hit < hits.bin_begin[bin + 1];
  }
  return right;
}

Words random_words(std::mt19937& random, unsigned mask) {
  Words words(random() % 40);
  for (std::uint16_t& word : words) word = random() & mask;
  return words;
}

/// Board 2 has four sectors, one in each layer, with IDs from 1000·layer. The last is read on input 5.
struct UtTest : Harness<DecodeUt> {
  UtTest() {
    UtGeometry& ut = conditions().ut;
    for (int layer = 0; layer < ut_layers; ++layer) {
      const int input = layer == 3 ? 5 : layer;
      const int slot = 2 * UtGeometry::sectors_per_board + input;
      ut.connected_inputs[2] |= 1 << input;
      ut.layer_of_slot.at(slot) = layer;
      ut.sector.at(slot) = {1000 * layer, -50, 0.25F, 2300, 0.5F, 10, -0.125F, 100};
    }
  }
};

std::uint16_t ut_word(int input, int strip, int quarters = 0) { return input << 11 | strip << 2 | quarters; }

OwnedBank ut_bank(int source, Words clusters, int version = 3) {
  clusters.insert(clusters.begin(), {static_cast<std::uint16_t>(clusters.size()), 0x80});
  return {bank_type::ut, version, source, clusters};
}

/// Whether the map of dead cells has this place.
template <class Hits>
bool is_dead(const Hits& hits, int layer, float x, float y) {
  using Grid = typename Hits::Dead;
  const auto column = static_cast<int>((x - Grid::XAxis::low) / Grid::XAxis::width);
  const auto row = static_cast<int>((y - Grid::YAxis::low) / Grid::YAxis::width);
  const int cell = (layer * Grid::YAxis::bins + row) * Grid::XAxis::bins + column;
  return (hits.dead[Grid::first_cell_word + cell / 32] >> cell % 32 & 1) != 0;
}

TEST_CASE("the sectors of a UT board are dead without its bank, but not with an empty one") {
  UtTest test;
  const UtHits& hits = test.algorithm.ut_hits;
  REQUIRE(run_on(test, {ut_bank(2, {})}) == Outcome::done);
  CHECK(std::count(hits.dead.data(), hits.dead.data() + UtHits::Dead::words, 0) == UtHits::Dead::words);

  // The sectors reach from −50 to 78 mm in x, and from −22 to 78 mm in y.
  REQUIRE(run_on(test, {ut_bank(3, {})}) == Outcome::done);
  CHECK(hits.dead[UtHits::Dead::layers_word] == 0b1111);
  CHECK(hits.dead[UtHits::Dead::first_board_word] == 1 << 2);
  CHECK((is_dead(hits, 3, -49, -21) && is_dead(hits, 3, 77, 77)));
  CHECK_FALSE((is_dead(hits, 3, -67, 0) || is_dead(hits, 3, 95, 0) || is_dead(hits, 3, 0, 101)));
}

TEST_CASE("UT clusters become hits, sorted by layer and x") {
  constexpr int board_2_with_system_bits = 5 << 11 | 2;
  constexpr int size_and_charge_flags = 0xC000;
  Words clusters{ut_word(5, 511), ut_word(1, 400), ut_word(1, 8, 2)};
  clusters[2] |= size_and_charge_flags;
  OwnedBank bank = ut_bank(GENERATE_COPY(2, board_2_with_system_bits), clusters);
  const int charge_bytes = GENERATE(0, 9);
  bank.body.resize(bank.body.size() + charge_bytes, std::byte{0xFF});

  UtTest test;
  REQUIRE(run_on(test, {bank, ut_bank(3, {}), {bank_type::ut, 3, 999, Bytes{}}}) == Outcome::done);
  const UtHits& hits = test.algorithm.ut_hits;
  REQUIRE(hits.size() == 3);
  CHECK(hits.id[0] == 1008);
  CHECK(hits.x0[0] == -47.875F);
  CHECK(hits.z0[0] == 2304.25F);
  CHECK(hits.y_begin[0] == 8.9375F);
  CHECK(hits.y_end[0] == 108.9375F);
  CHECK(hits.id[1] == 1400);
  CHECK(hits.id[2] == 3511);
  CHECK(is_binned(hits, ut_layers, [&](int hit) { return hits.id[hit] / 1000; }));
}

/// Input 0 has strips 9 and 10 with ADC 20 and 5, and input 5 has strip 300.
OwnedBank ut_strip_bank() {
  return {bank_type::ut, 4, 2, std::vector<std::uint32_t>{0x100, 2, 0x2587, 0, 0, 0, 0, 0x01450134}};
}

TEST_CASE("UT strips are hits, one by one or merged, and some sectors are read backwards") {
  using Found = std::vector<std::pair<int, float>>;
  UtTest test;
  const auto found = [&] {
    REQUIRE(run_on(test, {ut_strip_bank()}) == Outcome::done);
    const UtHits& hits = test.algorithm.ut_hits;
    Found strips;
    for (int hit = 0; hit < hits.size(); ++hit)
      strips.emplace_back(hits.id[hit], std::round(40 * (hits.x0[hit] + 50)) / 10);
    return strips;
  };
  CHECK(found() == Found{{9, 9.2F}, {3300, 300}});
  test.algorithm.merge_strips = false;
  CHECK(found() == Found{{9, 9}, {10, 10}, {3300, 300}});
  test.algorithm.merge_strips = true;
  test.conditions().ut.backward_inputs[2] = 1 << 5;
  CHECK(found() == Found{{9, 9.2F}, {3300, 211}});
  test.algorithm.mirror_strip = 512;
  test.algorithm.max_merged_strips = 1;
  CHECK(found() == Found{{9, 9}, {3300, 212}});
}

/// A bank of board 2 whose input 0 has `count` neighbouring strips, from strip 100 on.
OwnedBank ut_run_bank(int count, int adc) {
  Words words(16 * ((count + 1) / 2));
  words[2] = count;
  for (int i = 0; i < count; ++i) words[16 * (i / 2) + 14 + i % 2] = (100 + i) << 5 | adc;
  return {bank_type::ut, 4, 2, words};
}

TEST_CASE("a run of UT strips is one hit, unless it is too wide, has no charge or overflows its lane") {
  UtTest test;
  const UtHits& hits = test.algorithm.ut_hits;
  REQUIRE(run_on(test, {ut_run_bank(128, 31)}) == Outcome::done);
  REQUIRE(hits.size() == 1);
  CHECK(hits.id[0] == 164);
  CHECK(hits.x0[0] == -50 + 163.5F / 4);
  CHECK(test.event().losses == 0);

  for (const auto& [bank, loss] : {std::pair{ut_run_bank(129, 31), Loss::wide_ut_cluster},
                                   {ut_run_bank(2, 0), Loss::ut_cluster_without_charge},
                                   {ut_run_bank(255, 1), Loss::overflowed_ut_bank}}) {
    CHECK(run_on(test, {bank}) == Outcome::done);
    CHECK(hits.size() == 0);
    CHECK(test.event().losses == bit_of(loss));
  }
}

TEST_CASE("a UT error bank gives its hits, or none if they make no sense") {
  UtTest test;
  test.algorithm.merge_strips = GENERATE(false, true);
  OwnedBank bank = ut_strip_bank();
  bank.type = bank_type::ut_error;
  CHECK(run_on(test, {bank}) == Outcome::done);
  CHECK(test.algorithm.ut_hits.size() == (test.algorithm.merge_strips ? 2 : 3));

  // Input 0 has no room for three strips, and input 3 reads no sector.
  const auto [count_byte, count] = GENERATE(std::pair{4, 3}, std::pair{7, 1});
  bank.body[count_byte] = static_cast<std::byte>(count);
  CHECK(run_on(test, {bank}) == Outcome::done);
  CHECK(test.algorithm.ut_hits.size() == 0);
  CHECK(test.event().losses == bit_of(Loss::unreadable_ut_error_bank));
}

TEST_CASE("a bank of UT strips is empty when short, and damaged when a count cannot be") {
  UtTest test;
  OwnedBank bank = ut_strip_bank();
  bank.body[4] = std::byte{3};
  CHECK(run_on(test, {bank}) == Outcome::damaged_bank);
  bank.body.resize(23);
  CHECK(run_on(test, {bank}) == Outcome::done);
  CHECK(test.algorithm.ut_hits.size() == 0);

  CHECK(run_on(test, {ut_bank(2, Words(128, ut_word(0, 1)))}) == Outcome::done);
  CHECK(run_on(test, {ut_bank(2, Words(129, ut_word(0, 1)))}) == Outcome::too_busy);
}

TEST_CASE("UT banks that cannot be decoded are faults") {
  UtTest test;
  const OwnedBank good = ut_bank(2, {ut_word(0, 1), ut_word(0, 2)});
  OwnedBank cut = good;
  cut.body.pop_back();
  CHECK(run_on(test, {cut}) == Outcome::damaged_bank);
  CHECK(run_on(test, {{bank_type::ut, 3, 2, Bytes{0}}}) == Outcome::damaged_bank);
  CHECK(run_on(test, {good, good}) == Outcome::damaged_bank);
  for (const int input : {3, 6, 7}) CHECK(run_on(test, {ut_bank(2, {ut_word(input, 1)})}) == Outcome::damaged_bank);
  for (const int source : {3, 256, 5 << 11}) {
    CHECK(run_on(test, {ut_bank(source, {ut_word(0, 1)})}) == Outcome::damaged_bank);
  }
  CHECK(run_on(test, {ut_bank(2, {}, 5)}) == Outcome::unknown_bank_version);

  test.limit(test.algorithm.ut_hits, 2 + ut_key::padding);
  CHECK(run_on(test, {good}) == Outcome::done);
  test.limit(test.algorithm.ut_hits, 1 + ut_key::padding);
  CHECK(run_on(test, {good}) == Outcome::overflow);
}

TEST_CASE("the UT decoder survives random banks") {
  std::mt19937 random{1};
  UtTest test;
  const UtHits& hits = test.algorithm.ut_hits;
  std::map<Outcome, int> outcomes;
  for (int trial = 0; trial < 60; ++trial) {
    const Words words = random_words(random, trial % 2 == 0 ? 0xFFFF : 0xCFFF);
    const Outcome outcome = run_on(test, {trial % 3 == 0 ? OwnedBank{bank_type::ut, 3, 2, words} : ut_bank(2, words)});
    if (outcome == Outcome::done) CHECK(is_binned(hits, ut_layers, [&](int hit) { return hits.id[hit] / 1000; }));
    ++outcomes[outcome];
  }
  CHECK(outcomes[Outcome::done] >= 10);
  CHECK(outcomes[Outcome::damaged_bank] >= 10);
}

/// Boards 0 and 1 read two mats each, in zones 0 and 5. x0 counts half cells in a mat, backwards in zone 5.
struct ScifiTest : Harness<DecodeScifi> {
  static constexpr int zone_5 = scifi_channel::first + (5 << scifi_channel::zone_shift);

  ScifiTest() {
    ScifiGeometry& scifi = conditions().scifi;
    scifi.board[0] = {scifi_channel::first, 8};
    scifi.board[1] = {zone_5, 8};
    for (int i = 0; i < ScifiGeometry::half_cells_per_mat; ++i) scifi.half_cell_u.at(i) = static_cast<float>(i);
    scifi.mat[0] = {0, 1, 7800, 0.25F};
    scifi.mat[1] = {1024, 1, 7800, 0};
    scifi.mat[320] = {0, -1, 7900, 0};
    scifi.mat[321] = {-1024, -1, 7900, 0};
  }

  /// The positions, in half cells, of the hits that board 0 gives.
  std::vector<int> half_cells(const Words& words, int version = 5);
};

std::uint16_t narrow(int half_cell) { return half_cell << 1; }
std::uint16_t wide(int half_cell) { return half_cell << 1 | 1; }

OwnedBank scifi_bank(int source, Words words, int version = 5) {
  words.insert(words.begin(), {0, 0});
  if (words.size() % 2 != 0) words.push_back(0);
  return {bank_type::scifi, version, source, words};
}

TEST_CASE("the fibres of a SciFi board are dead without its bank, but not with an empty one") {
  ScifiTest test;
  test.conditions().scifi.board_count = 2;
  const ScifiHits& hits = test.algorithm.scifi_hits;
  REQUIRE(run_on(test, {scifi_bank(0, {}), scifi_bank(1, {})}) == Outcome::done);
  CHECK(hits.dead[ScifiHits::Dead::layers_word] == 0);

  REQUIRE(run_on(test, {scifi_bank(0, {})}) == Outcome::done);
  CHECK(hits.dead[ScifiHits::Dead::layers_word] == 1 << 2);
  CHECK((is_dead(hits, 2, -1, 1) && is_dead(hits, 2, -2046, 1)));
  CHECK_FALSE((is_dead(hits, 2, 9, 1) || is_dead(hits, 2, -2057, 1) || is_dead(hits, 2, -1000, 0)));
}

std::vector<int> ScifiTest::half_cells(const Words& words, int version) {
  REQUIRE(run_on(*this, {scifi_bank(0, words, version)}) == Outcome::done);
  const ScifiHits& hits = algorithm.scifi_hits;
  std::vector<int> found(hits.size());
  for (int hit = 0; hit < hits.size(); ++hit) found[hit] = static_cast<int>(hits.x0[hit]);
  std::sort(found.begin(), found.end());
  return found;
}

bool is_binned(const ScifiHits& hits) {
  const bool is_sorted = std::is_sorted(hits.key.data(), hits.key.data() + hits.size() + scifi_key::padding);
  return is_sorted && is_binned(hits, scifi_zones, [&](int hit) {
           return ((hits.id[hit] & lhcb_id::channel_mask) - scifi_channel::first) >> scifi_channel::zone_shift;
         });
}

TEST_CASE("SciFi words become hits, sorted by zone and x") {
  ScifiTest test;
  const std::vector<OwnedBank> banks{scifi_bank(1, {narrow(10), narrow(1100)}),
                                     scifi_bank(0, {narrow(301)}),
                                     scifi_bank(2, {}),
                                     {bank_type::scifi, 5, 999, Bytes{1, 2, 3}}};
  REQUIRE(run_on(test, banks) == Outcome::done);
  const ScifiHits& hits = test.algorithm.scifi_hits;
  REQUIRE(hits.size() == 3);
  CHECK(hits.id[0] == (lhcb_id::scifi_tag | (scifi_channel::first + 150)));
  CHECK(hits.x0[0] == 301);
  CHECK(hits.z0[0] == 7875.25F);
  CHECK(hits.id[1] == (lhcb_id::scifi_tag | (ScifiTest::zone_5 + 550)));
  CHECK(hits.x0[1] == -1100);
  CHECK(hits.x0[2] == -10);
  CHECK(is_binned(hits));
}

TEST_CASE("pairs of SciFi words are merged") {
  using Found = std::vector<int>;
  ScifiTest test;
  CHECK(test.half_cells({wide(193), wide(198)}) == Found{194});  // cells 95 to 99
  CHECK(test.half_cells({wide(23), wide(31)}) == Found{27});     // cells 10 to 17
  CHECK(test.half_cells({wide(23), wide(36)}) == Found{31, 36});
  CHECK(test.half_cells({wide(23), wide(52)}) == Found{31, 39, 47, 52});
  CHECK(test.half_cells({wide(23), wide(28), wide(43), wide(48), wide(63)}) == Found{24, 44, 63});

  // No pair spans two links, has a narrow word, or runs backwards.
  CHECK(test.half_cells({wide(251), wide(259)}) == Found{251, 259});
  CHECK(test.half_cells({wide(23), narrow(40), wide(63)}) == Found{23, 40, 63});
  CHECK(test.half_cells({wide(23), wide(1), wide(2)}) == Found{1, 2, 23});

  // Only one word of zero is filler.
  CHECK(test.half_cells({narrow(0)}) == Found{0});

  CHECK(test.half_cells({wide(193), wide(198)}, 4) == Found{193, 198});
  test.algorithm.merge_clusters = false;
  CHECK(test.half_cells({wide(193), wide(198)}) == Found{193, 198});
}

TEST_CASE("from version 6 on, a pair of SciFi words is the edges of a cluster") {
  using Found = std::vector<int>;
  const int version = GENERATE(6, 7, 8);
  ScifiTest test;
  ScifiGeometry& scifi = test.conditions().scifi;
  scifi.has_link_map = version > 6;
  scifi.board_of_source[0] = 1;
  scifi.link_channel[0] = {scifi_channel::first, scifi_channel::first + 128};
  const auto opening = [&](int cell) { return wide(2 * cell + (version == 7 ? 0 : 1)); };
  const auto hits_of = [&](const Words& words) { return test.half_cells(words, version); };
  CHECK(hits_of({opening(11), wide(30)}) == Found{25});  // cells 10 to 15
  CHECK(hits_of({opening(11), wide(34)}) == Found{27});
  CHECK(hits_of({opening(11), wide(36)}) == Found{23, 31, 36});
  CHECK(hits_of({opening(11), wide(40), narrow(50)}) == Found{23, 31, 38, 50});
  CHECK(hits_of({opening(11), wide(60), opening(41), wide(90)}) == Found{23, 31, 39, 47, 55, 60, 85});

  // The last word of a bank or a link stands alone. Other words without a partner are dropped.
  CHECK(hits_of({wide(23), wide(300)}) == Found{23, 300});
  CHECK(hits_of({narrow(300), narrow(20)}) == Found{20, 300});
  CHECK(test.event().losses == 0);
  CHECK(hits_of({opening(11), wide(22), narrow(50)}) == Found{50});
  CHECK(test.event().losses == bit_of(Loss::unpaired_scifi_word));
  CHECK(hits_of({opening(11), narrow(30), narrow(50)}) == Found{50});
  CHECK(hits_of({wide(version == 7 ? 23 : 22), narrow(30)}) == Found{30});
  CHECK(hits_of({opening(11), wide(31)}) == (version == 7 ? Found{25} : Found{}));

  test.algorithm.read_8_as_7 = true;
  CHECK(hits_of({wide(22), wide(30)}) == (version == 6 ? Found{30} : Found{25}));
}

TEST_CASE("a link map gives each SciFi link its SiPM, and cells can be shifted") {
  using Found = std::vector<int>;
  ScifiTest test;
  ScifiGeometry& scifi = test.conditions().scifi;
  scifi.has_link_map = true;
  CHECK(run_on(test, {scifi_bank(0, {}, 8)}) == Outcome::unfit_geometry);
  scifi.board_of_source[0] = 8;
  scifi.link_channel[7] = {scifi_channel::first + 256, 0, scifi_channel::first};
  const Words words{narrow(10), narrow(256 + 10), narrow(512 + 8), narrow(24 * 256)};
  CHECK(test.half_cells(words, 8) == Found{8, 522});
  CHECK(test.event().losses == bit_of(Loss::unconnected_scifi_link));
  CHECK(run_on(test, {scifi_bank(0, words, 8), scifi_bank(1, words, 8)}) == Outcome::done);
  CHECK(test.algorithm.scifi_hits.size() == 2);
  CHECK(run_on(test, {scifi_bank(0, words, 6)}) == Outcome::unfit_geometry);

  constexpr int millimetre = 4096;
  scifi.has_cell_shifts = true;
  scifi.cell_shifts[4 / 2] = -3 * millimetre & 0xFFFF;
  scifi.cell_shifts[261 / 2] = 2 * millimetre << 16;
  CHECK(test.half_cells(words, 8) == Found{5, 524});
}

TEST_CASE("SciFi banks that cannot be decoded are faults") {
  ScifiTest test;
  const OwnedBank good = scifi_bank(0, {wide(23), wide(52)});
  OwnedBank cut = good;
  cut.body.pop_back();
  CHECK(run_on(test, {cut}) == Outcome::damaged_bank);
  CHECK(run_on(test, {good, good}) == Outcome::damaged_bank);
  CHECK(run_on(test, {scifi_bank(0, {narrow(8 * 256), narrow(1)})}) == Outcome::damaged_bank);
  CHECK(run_on(test, {scifi_bank(240, {narrow(1)})}) == Outcome::damaged_bank);
  const std::vector<std::uint16_t> stuck_channel(8 * 128 + 1, narrow(1));
  CHECK(run_on(test, {scifi_bank(0, stuck_channel)}) == Outcome::damaged_bank);
  for (const int version : {3, 9}) CHECK(run_on(test, {scifi_bank(0, {}, version)}) == Outcome::unknown_bank_version);
  CHECK(run_on(test, {scifi_bank(0, {}, 7)}) == Outcome::unfit_geometry);
  CHECK(run_on(test, {good, scifi_bank(1, {}, 6)}) == Outcome::damaged_bank);
  CHECK(run_on(test, {scifi_bank(0, Words(64, narrow(1)))}) == Outcome::done);
  CHECK(run_on(test, {scifi_bank(0, Words(65, narrow(1)))}) == Outcome::too_busy);

  // Its two words make four hits.
  const std::array<const Table*, 3> tables{&test.algorithm.words, &test.algorithm.clusters, &test.algorithm.scifi_hits};
  for (const Table* table : tables) {
    const int needed = table == tables.back() ? 4 + scifi_key::padding : 4;
    for (const int capacity : {1, needed - 1, needed}) {
      test.limit(*table, capacity);
      CHECK(run_on(test, {good}) == (capacity == needed ? Outcome::done : Outcome::overflow));
    }
  }
}

TEST_CASE("the SciFi decoder survives random banks") {
  std::mt19937 random{2};
  ScifiTest test;
  std::map<Outcome, int> outcomes;
  for (int trial = 0; trial < 60; ++trial) {
    const unsigned mask = std::array{0xFFFFU, 0x0FFFU, 0x01FFU}.at(trial % 3);
    const Outcome outcome = run_on(test, {{bank_type::scifi, 5, 0, random_words(random, mask)},
                                          {bank_type::scifi, 5, 1, random_words(random, mask)}});
    if (outcome == Outcome::done) CHECK(is_binned(test.algorithm.scifi_hits));
    ++outcomes[outcome];
  }
  CHECK(outcomes[Outcome::done] >= 40);
  CHECK(outcomes[Outcome::damaged_bank] >= 10);
}

TEST_CASE("the global event cut keeps events between its limits") {
  Harness<GlobalEventCut> test;
  const auto cut = [&](int ut_clusters, int scifi_words) {
    return run_on(test, {ut_bank(0, Words(ut_clusters)), scifi_bank(0, Words(scifi_words))});
  };
  CHECK(cut(0, 0) == Outcome::rejected);
  CHECK(cut(1, 0) == Outcome::done);
  CHECK(cut(1749, 8000) == Outcome::done);
  CHECK(cut(1750, 8000) == Outcome::rejected);
  test.algorithm.max_clusters = 9751;
  CHECK(cut(1750, 8000) == Outcome::done);

  CHECK(run_on(test, {{bank_type::ut, 3, 0, Words{60000, 0}}}) == Outcome::damaged_bank);
  CHECK(run_on(test, {ut_bank(0, {}, 5)}) == Outcome::unknown_bank_version);
}

}  // namespace
}  // namespace winnow::testing
