#include <random>

#include "device/event_model/banks/bank_types.h"
#include "device/muon/decode_muon.h"
#include "device/muon/identify_muons.h"
#include "tests/algorithms/toy_hits.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Words = std::vector<std::uint16_t>;
using List = std::vector<int>;

std::uint16_t digit(int address, int time = 0) { return time << 12 | address; }

/// With one ready-made pad, and the digits shared between the first group and the last.
OwnedBank muon_bank(int source, const Words& digits, int version = 2) {
  const auto half = static_cast<std::uint16_t>(digits.size() / 2);
  Words words{1, 0, 0xFFFF, 0, half};
  words.insert(words.end(), digits.begin(), digits.begin() + half);
  words.insert(words.end(), {0, 0, static_cast<std::uint16_t>(digits.size() - half)});
  words.insert(words.end(), digits.begin() + half, digits.end());
  if (words.size() % 2 != 0) words.push_back(0);
  return {bank_type::muon, version, source, words};
}

/// Board 0 has a sector in region 9, with vertical strips at addresses 0 and 1 and horizontal ones at 2 to 4. Then
/// come a horizontal strip of another sector, a pad in region 2, and nothing. A tile's ID is its address, and that of
/// a crossing is 100 + 10·column + row.
struct DecoderTest : Harness<DecodeMuon> {
  DecoderTest() {
    constexpr std::uint16_t vertical = MuonGeometry::vertical_bit;
    MuonGeometry& muon = conditions().muon;
    std::fill(muon.first_channel.begin() + 1, muon.first_channel.end(), 8);
    muon.channel[0] = {0, vertical, 0b111, 0, 9, true};
    muon.channel[1] = {0, vertical, 0b111, 3, 9, true};
    muon.channel[2] = {0, 0b001, vertical, 0, 9, true};
    muon.channel[3] = {0, 0b010, vertical, 0, 9, true};
    muon.channel[4] = {0, 0b100, vertical, 0, 9, true};
    muon.channel[5] = {1, 0b001, vertical, 0, 9, true};
    muon.channel[6] = {0, 0, 0, 0, 2, true};
    for (int address = 0; address < 7; ++address) muon.tile.at(address) = {address, 1, 2, 3, 4, 5};
    for (int i = 0; i < 6; ++i) muon.crossing.at(i).id = 100 + 10 * (i / 3) + i % 3;
  }

  Outcome decode(const std::vector<OwnedBank>& banks) {
    set_banks(banks);
    return run();
  }

  List column(const Column<int>& values) const { return {values.data(), values.data() + algorithm.muon_hits.size()}; }
};

TEST_CASE("every crossing of muon strips is a hit, and so is whatever crosses nothing") {
  DecoderTest test;
  const MuonHits& hits = test.algorithm.muon_hits;
  const Words digits{digit(0, 7), digit(1, 8), digit(2, 1), digit(4, 1), digit(5, 3), digit(6, 15), digit(7)};
  REQUIRE(test.decode({muon_bank(0, digits), muon_bank(1, {}), {bank_type::muon, 2, 2, Words{}}}) == Outcome::done);
  CHECK(test.column(hits.tile) == List{6, 100, 102, 110, 112, 5});
  CHECK(test.column(hits.time) == List{15, 7, 7, 8, 8, 3});
  CHECK(test.column(hits.uncrossed) == List{1, 0, 0, 0, 0, 1});
  CHECK(std::vector{hits.x[0], hits.dx[0], hits.y[0], hits.dy[0], hits.z[0]} == std::vector<float>{1, 2, 3, 4, 5});
  CHECK(List(hits.region_begin.data(), hits.region_begin.data() + hits.region_begin.size()) ==
        List{0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 6, 6, 6, 6, 6, 6, 6});

  REQUIRE(test.decode({muon_bank(0, {digit(1), digit(5)})}) == Outcome::done);
  CHECK(test.column(hits.tile) == List{1, 5});
}

TEST_CASE("a muon bank with links has a record for each, or for those of its mask") {
  using Bytes = std::vector<std::uint8_t>;
  DecoderTest test;
  MuonGeometry& muon = test.conditions().muon;
  muon.has_links = true;
  muon.link_count[0] = 2;
  for (int address = 0; address < 96; ++address) {
    muon.channel.at(address) = {.connected = true};
    muon.tile.at(address).id = address;
  }
  const MuonHits& hits = test.algorithm.muon_hits;
  const auto decode = [&](const Bytes& bytes, int type = bank_type::muon) {
    return test.decode({{type, 3, 13 << 11, bytes}});
  };

  REQUIRE(decode({0, 0x70, 0, 0, 0, 0, 0x20, 0x15, 0xA0, 0x68, 0, 0, 0, 0, 0, 0x03}) == Outcome::done);
  CHECK(test.column(hits.tile) == List{0, 9, 95});
  CHECK(test.column(hits.time) == List{5, 10, 3});
  CHECK(hits.digit_count[0] == 3);
  REQUIRE(decode({0x20, 0, 0, 2, 9, 9, 9, 0x68, 0, 0, 0, 0, 0, 0x03}, bank_type::muon_error) == Outcome::done);
  CHECK(test.column(hits.tile) == List{95});
  // Only twelve digits of a link have a time.
  REQUIRE(decode({0, 0xC0, 0, 0, 0, 1, 0xFF, 0xF1, 0x11, 0x11, 0x11, 0x11, 0x11, 0x27, 0}) == Outcome::done);
  CHECK(test.column(hits.time) == List{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 0});

  CHECK(decode({0x10}) == Outcome::done);
  for (const Bytes& broken : {Bytes{0, 0}, Bytes{0, 0x20, 0, 0, 0}, Bytes{0, 0, 0x68, 0}, Bytes{0x20, 0}}) {
    for (const int type : {bank_type::muon, bank_type::muon_error}) {
      CHECK(decode(broken, type) == Outcome::done);
      CHECK(hits.size() == 0);
      CHECK(test.event().losses == bit_of(Loss::corrupt_muon_link));
    }
  }
}

TEST_CASE("muon banks that cannot be decoded are faults") {
  DecoderTest test;
  const OwnedBank good = muon_bank(0, {digit(0), digit(1), digit(2), digit(3)});
  for (std::size_t bytes = 1; bytes < good.body.size() + 8; ++bytes) {
    OwnedBank resized = good;
    resized.body.resize(bytes);
    const bool whole = bytes >= good.body.size() && bytes < good.body.size() + 4;
    CHECK(test.decode({resized}) == (whole ? Outcome::done : Outcome::damaged_bank));
  }
  CHECK(test.decode({good, good}) == Outcome::damaged_bank);
  CHECK(test.decode({muon_bank(0, {digit(8)})}) == Outcome::damaged_bank);
  CHECK(test.decode({muon_bank(0, Words(9))}) == Outcome::damaged_bank);
  CHECK(test.decode({muon_bank(10, {digit(0)})}) == Outcome::damaged_bank);
  CHECK(test.decode({muon_bank(0, {}, 4)}) == Outcome::unknown_bank_version);
  CHECK(test.decode({muon_bank(0, {}, 3)}) == Outcome::unfit_geometry);

  const std::array<const Table*, 2> tables{&test.algorithm.digits, &test.algorithm.muon_hits};
  for (const Table* table : tables) {
    test.limit(*table, 3);
    CHECK(test.decode({good}) == Outcome::overflow);
    test.limit(*table, 4);
    CHECK(test.decode({good}) == Outcome::done);
  }
}

TEST_CASE("the muon decoder survives random banks") {
  std::mt19937 random{3};
  DecoderTest test;
  int decoded = 0;
  int damaged = 0;
  for (int trial = 0; trial < 90; ++trial) {
    Words digits(random() % 9);
    for (std::uint16_t& word : digits) word = random() & 0xF007;
    OwnedBank bank = muon_bank(0, digits);
    for (int i = 0; i < trial % 3; ++i) bank.body[random() % bank.body.size()] = static_cast<std::byte>(random());

    const Outcome outcome = test.decode({bank});
    const MuonHits& hits = test.algorithm.muon_hits;
    if (outcome == Outcome::done) CHECK(hits.region_begin[muon_stations * muon_regions] == hits.size());
    decoded += outcome == Outcome::done ? 1 : 0;
    damaged += outcome == Outcome::damaged_bank ? 1 : 0;
  }
  CHECK(decoded >= 30);
  CHECK(damaged >= 20);
}

/// Windows reach 1.5·(2 + 8·exp(−p / 10 GeV)) half-sizes in x, and 1.5·4 in y. Hits have half-sizes of 10 and 20.
struct IdentifierTest : Harness<IdentifyMuons> {
  static constexpr int region = 2;
  static constexpr float tx = 0.1F;
  static constexpr float ty = -0.05F;

  IdentifierTest() {
    MuonWindows& windows = conditions().muon_windows;
    windows.safety_factor = 1.5F;
    for (int station = 0; station < muon_stations; ++station) {
      windows.x.at(station)[region] = {2, 8, 0.1F};
      windows.y.at(station)[region] = {4, 0, 0};
    }
  }

  /// One hit on the line from the origin in each station whose bit is set.
  void set_hits(int stations) {
    MuonHits& hits = algorithm.hits;
    int hit = 0;
    for (int station = 0; station < muon_stations; ++station) {
      hits.z[hit] = 15000 + 1200 * static_cast<float>(station);
      hits.x[hit] = tx * hits.z[hit];
      hits.y[hit] = ty * hits.z[hit];
      hits.dx[hit] = 10;
      hits.dy[hit] = 20;
      for (int i = 0; i < muon_regions; ++i) {
        if (i == region) hit += stations >> station & 1;
        hits.region_begin[station * muon_regions + i + 1] = hit;
      }
    }
    rows(hits, hit);
  }

  /// Parallel to that line. Charges alternate.
  void add_track(float p, float x_offset = 0, float y_offset = 0) {
    const int track = algorithm.tracks.size();
    LongTracks& tracks = rows(algorithm.tracks, track + 1);
    tracks.qop[track] = (track % 2 == 0 ? 1.F : -1.F) / p;
    tracks.z[track] = 9400;
    tracks.x[track] = tx * tracks.z[track] + x_offset;
    tracks.y[track] = ty * tracks.z[track] + y_offset;
    tracks.tx[track] = tx;
    tracks.ty[track] = ty;
  }

  List muons() {
    REQUIRE(run() == Outcome::done);
    const MuonIds& ids = algorithm.muon_ids;
    return {ids.is_muon.data(), ids.is_muon.data() + ids.size()};
  }
};

TEST_CASE("a faster muon needs more stations") {
  IdentifierTest test;
  CHECK(test.muons().empty());
  for (const float p : {2.99F, 3.01F, 5.99F, 6.01F, 9.99F, 10.01F}) test.add_track(p * GeV);
  for (int stations = 0; stations < 1 << muon_stations; ++stations) {
    const int two = (stations & 0b0011) == 0b0011 ? 1 : 0;
    const int three = (stations & 0b1100) != 0 ? two : 0;
    const int four = stations == 0b1111 ? 1 : 0;
    test.set_hits(stations);
    CHECK(test.muons() == List{0, two, two, three, three, four});
  }
  test.limit(test.algorithm.muon_ids, 5);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("the field of interest is a rectangle that narrows with momentum") {
  IdentifierTest test;
  test.set_hits(0b1111);
  List expected;
  for (const float sign : {1.F, -1.F}) {
    for (const auto& [p, half_width] : {std::pair{5 * GeV, 102.78F}, {20 * GeV, 46.24F}, {1e6F * GeV, 30.F}}) {
      test.add_track(p, sign * (half_width - 0.1F), sign * 119.9F);
      test.add_track(p, sign * (half_width + 0.1F), 0);
      test.add_track(p, 0, sign * 120.1F);
      expected.insert(expected.end(), {1, 0, 0});
    }
  }
  CHECK(test.muons() == expected);
}

TEST_CASE("a dead muon station counts as hit, as long as some hits are true") {
  IdentifierTest test;
  for (const float p : {4 * GeV, 8 * GeV, 20 * GeV}) test.add_track(p);
  const auto muons = [&](int stations, const List& dead) {
    test.set_hits(stations);
    set_dead_layers(test.algorithm.hits, dead);
    return test.muons();
  };
  for (int station = 0; station < muon_stations; ++station)
    CHECK(muons(0b1111 ^ 1 << station, {station}) == List{1, 1, 1});
  CHECK(muons(0b0001, {1}) == List{1, 0, 0});
  CHECK(muons(0b0001, {1, 2, 3}) == List{1, 0, 0});
  CHECK(muons(0b0000, {0, 1}) == List{0, 0, 0});
  CHECK(muons(0b0011, {3}) == List{1, 1, 0});
}

TEST_CASE("the tiles of a muon board are dead without its bank") {
  DecoderTest test;
  const Column<int>& dead = test.algorithm.muon_hits.dead;
  REQUIRE(test.decode({muon_bank(0, {})}) == Outcome::done);
  CHECK(dead[MuonHits::Dead::layers_word] == 0);
  REQUIRE(test.decode({muon_bank(1, {})}) == Outcome::done);
  CHECK(dead[MuonHits::Dead::layers_word] == 0b0101);
}

}  // namespace
}  // namespace winnow::testing
