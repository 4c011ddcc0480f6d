#include <cstdlib>
#include <numeric>
#include <random>

#include "device/calo/decode_ecal.h"
#include "device/calo/find_block_clusters.h"
#include "device/calo/grow_clusters.h"
#include "device/calo/split_clusters.h"
#include "host/geometry/read_ecal.h"
#include "host/mdf/mdf_reader.h"
#include "input/detector/built_in_detector.h"
#include "input/parameters.h"
#include "tests/algorithms/serial_clusters.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Digits = std::vector<int>;
using Shares = std::map<int, std::map<int, double>>;
constexpr int cells = EcalGeometry::cells;

template <class Algorithm>
struct CaloTest : Harness<Algorithm> {
  explicit CaloTest(const GeometryFiles& files = built_in_detector(-1)) : Harness<Algorithm>(2 * cells) {
    read_ecal(files.open("ecal_geometry.bin"), this->conditions().ecal);
    ParameterFiles().fill(this->conditions());
  }

  void run_on(const Digits& adc) {
    std::ranges::copy(adc, this->algorithm.digits.adc.data());
    REQUIRE(this->run() == Outcome::done);
  }

  /// By seed and then by cell.
  Shares shares() const {
    const CaloClusters& clusters = this->algorithm.calo_clusters;
    const ClusterCells& parts = this->algorithm.cluster_cells;
    Shares all;
    for (int part = 0, row = 0; part < parts.size(); ++part) {
      if (part == clusters.first_cell[row + 1]) ++row;
      all[clusters.seed[row]][parts.cell[part]] += parts.energy[part];
    }
    return all;
  }

  double total_energy() const {
    const CaloClusters& clusters = this->algorithm.calo_clusters;
    return std::accumulate(clusters.energy.data(), clusters.energy.data() + clusters.size(), 0.);
  }
};

struct TopologicalTest {
  explicit TopologicalTest(const GeometryFiles& files = built_in_detector(-1)) : grow(files), split(files) {}

  /// Makes a cell's significance its ADC value.
  void level() {
    for (Conditions* conditions : {&grow.conditions(), &split.conditions()}) {
      conditions->ecal.pedestal = 0;
      conditions->ecal.gain.fill(64);
      conditions->ecal_noise.rms.fill(64);
    }
  }

  /// Compares every cell with the serial clustering, and returns the number of clusters.
  int check(const Digits& adc, SerialClusters::Thresholds thresholds = {}) {
    grow.algorithm.seed_threshold = thresholds.seed;
    grow.algorithm.grow_threshold = thresholds.grow;
    grow.algorithm.terminal_threshold = thresholds.terminal;
    split.algorithm.maximum_threshold = thresholds.maximum;
    const SerialClusters expected(grow.conditions(), adc, thresholds);

    grow.run_on(adc);
    const GrownClusters& grown = grow.algorithm.grown_clusters;
    std::map<int, int> seed_of;
    double energy = 0;
    for (int cell = 0; cell < cells; ++cell) {
      if (grown.cluster_of_cell[cell] == GrownClusters::no_cluster) continue;
      seed_of[cell] = grown.seed[grown.cluster_of_cell[cell]];
      energy += expected.energy[cell];
    }
    REQUIRE(seed_of == expected.seed_of);

    GrownClusters& input = split.rows(split.algorithm.grown, grown.size());
    std::copy_n(grown.seed.data(), grown.size(), input.seed.data());
    std::copy_n(grown.cluster_of_cell.data(), cells, input.cluster_of_cell.data());
    split.run_on(adc);
    REQUIRE(differences(split.shares(), expected.shares(split.algorithm.shower_size), expected.energy) == 0);
    REQUIRE(std::abs(split.total_energy() - energy) <= 1e-5 * energy);
    return split.algorithm.calo_clusters.size();
  }

  static int differences(Shares found, const Shares& expected, const std::vector<double>& energy) {
    int count = found.size() != expected.size() ? 1 : 0;
    for (const auto& [seed, parts] : expected) {
      count += found[seed].size() != parts.size() ? 1 : 0;
      for (const auto& [cell, share] : parts) {
        count += !found[seed].contains(cell) || std::abs(found[seed][cell] - share) > 1e-3 * energy[cell] ? 1 : 0;
      }
    }
    return count;
  }

  CaloTest<GrowClusters> grow;
  CaloTest<SplitClusters> split;
};

int outer_cell(int column, int row) { return EcalGeometry::areas()[0].cell(column, row); }

/// One arm, wound inwards through the outer area with a gap between its turns.
std::vector<int> spiral() {
  std::vector<int> path;
  std::array<int, 2> place{0, 0};
  std::array<int, 2> lengths{63, 51};
  for (int leg = 0; leg < 20; ++leg) {
    for (int step = 0; step < lengths[leg % 2]; ++step) {
      path.push_back(outer_cell(place[0], place[1]));
      place[leg % 2] += leg % 4 < 2 ? 1 : -1;
    }
    if (leg > 0) lengths[leg % 2] -= 2;
  }
  return path;
}

TEST_CASE("topological clusters of empty, all-hot, plateau and spiral patterns") {
  TopologicalTest test;
  test.level();
  CHECK(test.check(Digits(cells, 0)) == 0);
  CHECK(test.check(Digits(cells, EcalDigits::absent)) == 0);
  // Of equal cells the last is the highest. Each area ends in one, unless it touches a later area.
  CHECK(test.check(Digits(cells, 3839)) <= 3);
  CHECK(test.grow.algorithm.grown_clusters.size() == 1);
  CHECK(test.split.algorithm.cluster_cells.size() >= cells);

  Digits plateau(cells);
  for (int place = 0; place < 100; ++place) plateau[outer_cell(2 + place % 10, 2 + place / 10)] = 9;
  CHECK(test.check(plateau) == 1);
  CHECK(test.split.algorithm.calo_clusters.energy[0] == 100 * 9 * 64);

  const std::vector<int> arm = spiral();
  Digits wound(cells);
  for (const int cell : arm) wound[cell] = 3;
  CHECK(test.check(wound) == 0);
  wound[arm.back()] = 50;
  CHECK(test.check(wound, {.maximum = 4}) == 1);
  CHECK(test.split.algorithm.cluster_cells.size() == std::ssize(arm));
  wound[arm.front()] = 40;
  CHECK(test.check(wound, {.maximum = 4}) == 2);
}

TEST_CASE("a terminal cell joins the higher of two clusters, and does not link them") {
  TopologicalTest test;
  test.level();
  Digits adc(cells);
  adc[100] = 5;
  adc[101] = 1;
  adc[102] = 6;
  CHECK(test.check(adc) == 2);
  CHECK(test.split.shares() == Shares{{100, {{100, 5 * 64}}}, {102, {{101, 64}, {102, 6 * 64}}}});
  adc[101] = 3;
  test.check(adc);
  CHECK(test.grow.algorithm.grown_clusters.size() == 1);
  CHECK(test.split.shares()[100][101] == Approx(3 * 64 * 5. / 11).epsilon(1e-4));
}

TEST_CASE("topological clusters of random patterns, full of ties, are the serial ones") {
  TopologicalTest test;
  test.level();
  std::mt19937 random(7);
  for (const int sparseness : {1, 2, 3, 5, 20}) {
    Digits adc(cells);
    for (int& value : adc) value = random() % sparseness == 0 ? static_cast<int>(random() % 9) - 1 : 0;
    CHECK(test.check(adc) > 20);
    CHECK(test.check(adc, {.seed = 6, .grow = 3, .terminal = 1, .maximum = 5}) > 20);
  }
}

/// WINNOW_CLUSTER_EVENTS names a file, and WINNOW_CLUSTER_GEOMETRY its folder if it needs one.
TEST_CASE("topological clusters of a file's events are the serial ones", "[.file]") {
  const char* const path = std::getenv("WINNOW_CLUSTER_EVENTS");
  const char* const folder = std::getenv("WINNOW_CLUSTER_GEOMETRY");
  REQUIRE(path != nullptr);
  const GeometryFiles files = folder != nullptr ? geometry_by_run(folder).begin()->second : built_in_detector(-1);
  TopologicalTest test(files);
  CaloTest<DecodeEcal> decoder(files);
  MdfReader reader({path}, [](const Damage& damage) { FAIL(damage.message()); });
  int events = 0;
  for (MdfRecord record; reader.next(record); ++events) {
    record.unpack();
    std::vector<OwnedBank> banks;
    for (const Bank& bank : record.events()[0].banks()) {
      banks.emplace_back(bank.type, bank.version, bank.source, std::vector(bank.body.begin(), bank.body.end()));
    }
    decoder.set_banks(banks);
    REQUIRE(decoder.run() == Outcome::done);
    const int* const adc = decoder.algorithm.ecal_digits.adc.data();
    test.check({adc, adc + cells});
  }
  WARN(events << " events compared");
}

TEST_CASE("3×3 clusters share an overlap by energy and distance, and count no energy twice") {
  CaloTest<FindBlockClusters> test;
  EcalGeometry& ecal = test.conditions().ecal;
  ecal.pedestal = 0;
  ecal.gain.fill(1);
  const int left = outer_cell(5, 5);
  Digits adc(cells);
  adc[left] = 300;
  adc[left + 1] = 40;
  adc[left + 2] = 100;
  adc[left - 1] = 20;
  adc[left - 2] = 15;  // beyond the block
  adc[left + 64] = 3;  // too low
  test.run_on(adc);
  const CaloClusters& clusters = test.algorithm.calo_clusters;
  REQUIRE(clusters.size() == 2);
  CHECK(clusters.energy[0] == Approx(350));
  CHECK(clusters.energy[1] == Approx(110));
  const float size = ecal.module_size;
  CHECK(clusters.x[0] == Approx(ecal.cell[left].x + size * (30 - 20) / 350));
  CHECK(clusters.var_x[0] == Approx(size * size * (50. / 350 - 100. / 350 / 350)).epsilon(1e-3));
  CHECK(clusters.var_y[0] == 0);
  CHECK(clusters.seed_share[0] == Approx(300. / 350));

  ecal.seed_offset[left] = 7;
  adc[left + 1] = 300;
  test.run_on(adc);
  REQUIRE(clusters.size() == 1);
  CHECK(clusters.energy[0] == Approx(627));
}

TEST_CASE("3×3 clusters of a random pattern hold each of their cells' energy once") {
  CaloTest<FindBlockClusters> test;
  std::mt19937 random(3);
  Digits adc(cells);
  for (int& value : adc) value = static_cast<int>(random() % 80);
  test.run_on(adc);
  std::map<int, double> by_cell;
  for (const auto& [seed, parts] : test.shares()) {
    for (const auto& [cell, energy] : parts) by_cell[cell] += energy;
  }
  REQUIRE(by_cell.size() > cells / 2);
  const EcalGeometry& ecal = test.conditions().ecal;
  for (const auto& [cell, energy] : by_cell) REQUIRE(energy == Approx(ecal.energy(adc[cell], ecal.gain[cell])));
}

TEST_CASE("clusters that do not fit are an overflow") {
  Digits adc(cells);
  for (int cell = 0; cell < 60; cell += 3) adc[cell] = 1000;
  CaloTest<FindBlockClusters> blocks;
  blocks.limit(blocks.algorithm.cluster_cells, 19);
  std::ranges::copy(adc, blocks.algorithm.digits.adc.data());
  CHECK(blocks.run() == Outcome::overflow);
  CaloTest<GrowClusters> grow;
  grow.limit(grow.algorithm.grown_clusters, 19);
  std::ranges::copy(adc, grow.algorithm.digits.adc.data());
  CHECK(grow.run() == Outcome::overflow);
}

}  // namespace
}  // namespace winnow::testing
