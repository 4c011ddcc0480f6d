#include <map>
#include <random>
#include <set>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "device/velo/decode_velo.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Words = std::vector<int>;
using Pixel = std::pair<int, int>;  // column and row

/// On every sensor x is the column, y the row, and z the sensor's number.
struct VeloTest : Harness<DecodeVelo> {
  VeloTest() {
    VeloGeometry& velo = conditions().velo;
    for (int column = 0; column < VeloGeometry::columns; ++column) velo.column_u.at(column) = to_float(column);
    velo.column_pitch.fill(1);
    for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
      velo.sensor.at(sensor) = {{0, -0.5F, to_float(sensor)}, {1, 0, 0}, {0, 1 / VeloGeometry::row_pitch, 0}};
    }
  }

  Outcome decode(const std::vector<OwnedBank>& banks) {
    set_banks(banks);
    return run();
  }

  const VeloHits& hits = algorithm.velo_hits;
};

OwnedBank bank(int type, int version, int sensor, Words words) {
  words.insert(words.begin(), static_cast<int>(words.size()));
  return {type, version, sensor, words};
}

int word_of(Pixel pixel) {
  const auto [column, row] = pixel;
  return column / 2 << 14 | row / 4 << 8 | 1 << (column % 2 * 4 + row % 4);
}

int id_of(int sensor, int column, int row) { return lhcb_id::velo_tag | sensor << 18 | column << 8 | row; }

/// The ID of each cluster's centre, by flood fill.
std::multiset<int> plain_clusters(int sensor, std::set<Pixel> left) {
  std::multiset<int> ids;
  while (!left.empty()) {
    std::vector<Pixel> cluster{left.extract(left.begin()).value()};
    Pixel sum{};
    for (std::size_t next = 0; next < cluster.size(); ++next) {
      const auto [column, row] = cluster[next];
      sum = {sum.first + column, sum.second + row};
      for (int neighbour = 0; neighbour < 9; ++neighbour) {
        const Pixel pixel{column + neighbour / 3 - 1, row + neighbour % 3 - 1};
        if (left.erase(pixel) != 0) cluster.push_back(pixel);
      }
    }
    const int size = static_cast<int>(cluster.size());
    ids.insert(id_of(sensor, sum.first / size, sum.second / size));
  }
  return ids;
}

TEST_CASE("Velo pixels cluster as in a flood fill, in any order and with any repeats") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const int pixel_count = GENERATE(10, 60, 200);
  const Pixel corner = GENERATE(Pixel{0, 0}, Pixel{748, 232});
  std::set<Pixel> pixels;
  Words repeated;
  std::map<int, int> merged;
  for (int i = 0; i < pixel_count; ++i) {
    const Pixel pixel{corner.first + random() % 20, corner.second + random() % 24};
    pixels.insert(pixel);
    repeated.push_back(word_of(pixel));
    merged[word_of(pixel) >> 8] |= word_of(pixel);
  }
  Words ordered;
  for (const auto& [position, word] : merged) ordered.push_back(word);

  VeloTest test;
  for (const Words& words : {ordered, repeated}) {
    REQUIRE(test.decode({bank(bank_type::velo_superpixels, 2, 9, words)}) == Outcome::done);
    CHECK(std::multiset<int>(test.hits.id.data(), test.hits.id.data() + test.hits.size()) == plain_clusters(9, pixels));
  }
}

TEST_CASE("a Velo hit lies at the centre of its pixels, in the plane of its sensor") {
  VeloTest test;
  REQUIRE(test.decode({bank(bank_type::velo_superpixels, 2, 17, {word_of({5, 3}), word_of({6, 4})}),
                       bank(bank_type::velo_superpixels, 2, 2, {word_of({700, 255})}),
                       {bank_type::velo_superpixels, 2, 3, Words{}}}) == Outcome::done);
  REQUIRE(test.hits.size() == 2);
  CHECK(test.hits.id[0] == id_of(2, 700, 255));
  CHECK(test.hits.point[1].x == 5.5F);
  CHECK(test.hits.point[1].y == Approx(3.5));
  CHECK(test.hits.point[1].z == 17);
  CHECK(test.hits.bin_begin[2 * VeloHits::PseudoPhiAxis::bins] == 1);
  CHECK(test.hits.bin_begin[3 * VeloHits::PseudoPhiAxis::bins] == 2);
}

TEST_CASE("Retina clusters are preferred, unless a property says otherwise") {
  const int version = GENERATE(2, 3);
  const int one = version == 2 ? 8 : 4;
  const int centre = (10 * one + one / 4) * 256 * one + 20 * one;
  const std::vector banks{bank(bank_type::velo_retina, version, 1, {centre, 0}),
                          bank(bank_type::velo_superpixels, 2, 1, {word_of({3, 4})})};
  VeloTest test;
  REQUIRE(test.decode(banks) == Outcome::done);
  REQUIRE(test.hits.size() == 1);
  CHECK(test.hits.id[0] == (id_of(1, 10, 20) | (version == 3 ? 1 << 27 : 0)));
  CHECK(test.hits.point[0].x == 10.25F);

  test.algorithm.prefer_retina = false;
  REQUIRE(test.decode(banks) == Outcome::done);
  CHECK(test.hits.id[0] == id_of(1, 3, 4));
  REQUIRE(test.decode({banks[0]}) == Outcome::done);
  CHECK(test.hits.point[0].x == 10.25F);
}

TEST_CASE("a Velo bank of version 4 holds two sensors") {
  const auto ids = [](const VeloHits& hits) {
    return std::multiset<int>(hits.id.data(), hits.id.data() + hits.size());
  };
  const int source = GENERATE(5, 3 << 11 | 5);
  VeloTest test;
  const int pixel = word_of({7, 9});
  REQUIRE(test.decode({{bank_type::velo_superpixels, 4, source, Words{pixel | 1 << 23, pixel, word_of({70, 9})}}}) ==
          Outcome::done);
  CHECK(ids(test.hits) == std::multiset{id_of(10, 7, 9), id_of(10, 70, 9), id_of(11, 7, 9)});
  const int cluster = 4 * 7 << 10 | 4 * 9;
  REQUIRE(test.decode({{bank_type::velo_retina, 4, source, Words{0, cluster | 1 << 22}}}) == Outcome::done);
  CHECK(ids(test.hits) == std::multiset{id_of(11, 7, 9)});
  CHECK(test.decode({{bank_type::velo_retina, 4, 104, Words{cluster}}}) == Outcome::damaged_bank);
}

TEST_CASE("Velo banks that cannot be decoded are faults") {
  constexpr int type = bank_type::velo_superpixels;
  VeloTest test;
  const OwnedBank good = bank(type, 2, 0, {word_of({1, 1}), word_of({9, 9})});
  CHECK(test.decode({good, good}) == Outcome::damaged_bank);
  CHECK(test.decode({{type, 2, 0, Words{2, 1}}}) == Outcome::damaged_bank);
  CHECK(test.decode({{type, 2, 0, Words{-1, 1}}}) == Outcome::damaged_bank);
  CHECK(test.decode({bank(type, 2, VeloGeometry::sensors, {1})}) == Outcome::damaged_bank);
  CHECK(test.decode({bank(type, 2, 0, {word_of({768, 0})})}) == Outcome::damaged_bank);
  CHECK(test.decode({bank(bank_type::velo_retina, 3, 0, {768 << 12})}) == Outcome::damaged_bank);
  CHECK(test.decode({bank(type, 9, 0, {1})}) == Outcome::unknown_bank_version);
  test.limit(test.algorithm.velo_hits, 1);
  CHECK(test.decode({good}) == Outcome::overflow);
}

TEST_CASE("the Velo decoder survives random banks") {
  std::mt19937 random{1};
  VeloTest test;
  int decoded = 0;
  for (int trial = 0; trial < 40; ++trial) {
    Words words(random() % 6);
    for (int& word : words) word = static_cast<int>(random());
    const int type = trial % 2 == 0 ? bank_type::velo_superpixels : bank_type::velo_retina;
    if (test.decode({bank(type, 2 + trial % 4 / 2, trial, words)}) != Outcome::done) continue;
    ++decoded;
    CHECK(test.hits.size() <= 2 * std::ssize(words));
    for (int hit = 0; hit < test.hits.size(); ++hit) CHECK(test.hits.point[hit].x < VeloGeometry::columns);
  }
  CHECK(decoded > 10);
}

TEST_CASE("Velo sensors are dead if they send no bank, or if the mask names their plane") {
  VeloTest test;
  const auto dead_sensors = [&](const std::set<int>& absent, const std::set<int>& with_hits) {
    std::vector<OwnedBank> banks;
    for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
      const Words words(with_hits.count(sensor), word_of({8, 8}));
      if (!absent.contains(sensor)) banks.push_back(bank(bank_type::velo_superpixels, 2, sensor, words));
    }
    REQUIRE(test.decode(banks) == Outcome::done);
    std::map<int, int> by_plane;
    for (int plane = 0; plane < velo_planes; ++plane) {
      if (test.hits.dead_sensors[plane] != 0) by_plane[plane] = test.hits.dead_sensors[plane];
      CHECK((test.hits.planes_with_dead_sensors[0] >> plane & 1) == static_cast<int>(by_plane.count(plane)));
    }
    return by_plane;
  };
  CHECK(dead_sensors({}, {}).empty());
  CHECK(dead_sensors({1, 204, 205, 206, 207}, {0}) == std::map<int, int>{{0, 0x02}, {25, 0xF0}});
  // The masked module is the one without hits, or else both.
  test.conditions().velo.masked_planes = 0b1110;
  CHECK(dead_sensors({}, {9, 16, 23}) == std::map<int, int>{{1, 0xF0}, {2, 0xFF}, {3, 0xFF}});
}

}  // namespace
}  // namespace winnow::testing
