// The kernels that measure where the modules are, on tracks of which one hit is displaced by a known amount.
#include <numeric>

#include "device/alignment/linearise_tracks.h"
#include "device/monitoring/monitor_modules.h"
#include "tests/algorithms/toy_spectrometer.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

constexpr int velo_hit_count = 5;
/// Every second module is in one half.
constexpr std::array<int, velo_hit_count> velo_modules{21, 23, 25, 29, 31};
constexpr std::array<float, velo_hit_count> velo_z{100, 125, 150, 200, 225};
constexpr TrackState particle{.tx = 0.06, .ty = 0.03, .qop = 1 / (20 * GeV)};

/// One particle from the origin, with exact hits in all three trackers.
template <class Algorithm>
struct OneTrack : Harness<Algorithm> {
  using Harness<Algorithm>::algorithm;

  explicit OneTrack(bool is_long) : Harness<Algorithm>(4000) {
    const ToySpectrometer detector{-1};
    detector.describe(this->conditions());
    this->rows(algorithm.velo_hits, velo_hit_count);
    this->rows(algorithm.velo_tracks, 1).hit_count[0] = velo_hit_count;
    for (int hit = 0; hit < velo_hit_count; ++hit) {
      const float z = velo_z.at(hit);
      algorithm.velo_hits.id[hit] = lhcb_id::velo_tag | velo_modules.at(hit) << (lhcb_id::velo_plane_shift - 1);
      algorithm.velo_hits.point[hit] = {static_cast<float>(particle.tx * z), static_cast<float>(particle.ty * z), z};
      algorithm.velo_tracks.hit[hit][0] = hit;
    }
    if (is_long) add_long_track(detector);
  }

  void add_long_track(const ToySpectrometer& detector) {
    LongTracks& track = this->rows(algorithm.long_tracks, 1);
    this->rows(algorithm.ut_hits, ut_layers);
    for (int layer = 0; const ToyHit& hit : detector.ut_hits({particle})) {
      algorithm.ut_hits.id[layer] = lhcb_id::ut_tag | layer;
      algorithm.ut_hits.x0[layer] = hit.x;
      algorithm.ut_hits.z0[layer] = hit.z;
      track.ut_hit[layer][0] = layer;
      ++layer;
    }
    this->rows(algorithm.scifi_hits, scifi_layers);
    for (int layer = 0; const ToyHit& hit : detector.scifi_hits({particle})) {
      const int module = scifi_module.at(layer) = scifi_module_at(layer, hit.x, true);
      this->conditions().scifi.fibres.at(std::size_t{1} * module * scifi_mats_per_module).dxdy =
          ToySpectrometer::stereo.at(layer % 4);
      algorithm.scifi_hits.id[layer] =
          lhcb_id::scifi_tag | (scifi_channel::first + (module << scifi_channel::module_shift));
      algorithm.scifi_hits.x0[layer] = hit.x;
      algorithm.scifi_hits.z0[layer] = hit.z;
      track.scifi_hit[layer][0] = layer;
      ++layer;
    }
    const TrackState end = propagate(detector, particle, ToySpectrometer::scifi_z(scifi_layers - 1));
    track.qop[0] = static_cast<float>(particle.qop);
    track.x[0] = static_cast<float>(end.x);
    track.y[0] = static_cast<float>(end.y);
    track.z[0] = static_cast<float>(end.z);
    track.tx[0] = static_cast<float>(end.tx);
    track.ty[0] = static_cast<float>(end.ty);
  }

  std::array<int, scifi_layers> scifi_module{};
};

struct Linearised : OneTrack<LineariseTracks> {
  explicit Linearised(bool is_long) : OneTrack(is_long) { rows(algorithm.velo_states, 1); }

  /// These two undo the weight that the track has for its χ².
  double scale() const { return (6. + algorithm.alignment_tracks.ndf[0]) / (6. + algorithm.alignment_tracks.chi2[0]); }
  double weight(int i, int j) const { return algorithm.alignment_weights.weight[triangle_place(i, j)] / scale(); }
  double gradient(int term) const { return algorithm.alignment_terms.gradient[term] / scale(); }
};

TEST_CASE("without scattering, a Velo track's weights are those of a straight-line fit") {
  Linearised test(false);
  test.conditions().scattering.velo_module = 0;
  constexpr float shift = 20 * um;
  test.algorithm.velo_hits.point[2].x += shift;
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.algorithm.alignment_terms.size() == 2 * velo_hit_count);
  CHECK(test.algorithm.alignment_tracks.ndf[0] == 2 * velo_hit_count - 4);

  const double mean = std::accumulate(velo_z.begin(), velo_z.end(), 0.) / velo_hit_count;
  double spread = 0;
  for (const float z : velo_z) spread += square(z - mean);
  const double variance = square(test.algorithm.velo_error);
  for (int i = 0; i < velo_hit_count; ++i) {
    const auto expected = [&](int j) {
      return ((i == j ? 1 : 0) - 1. / velo_hit_count - (velo_z.at(i) - mean) * (velo_z.at(j) - mean) / spread) /
             variance;
    };
    for (int j = 0; j < velo_hit_count; ++j) {
      CHECK(test.weight(2 * i, 2 * j) == Approx(expected(j)).margin(0.01));
      CHECK(test.weight(2 * i + 1, 2 * j + 1) == Approx(expected(j)).margin(0.01));
      CHECK(test.weight(2 * i, 2 * j + 1) == 0);
    }
    CHECK(test.gradient(2 * i) == Approx(expected(2) * shift).margin(0.02));
  }
}

TEST_CASE("a long track's terms find a displaced hit, and do not see a shift of the whole detector") {
  constexpr int layer = 7;
  constexpr int term = 2 * velo_hit_count + ut_layers + layer;
  constexpr int measurements = 2 * velo_hit_count + ut_layers + scifi_layers;
  Linearised test(true);
  test.algorithm.scifi_hits.x0[layer] += 0.25F * mm;
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.algorithm.alignment_terms.size() == measurements + model_errors);
  CHECK(test.algorithm.alignment_tracks.ndf[0] == measurements - 5);
  CHECK(test.algorithm.alignment_terms.id[term] == test.algorithm.scifi_hits.id[layer]);
  CHECK(test.gradient(term) / test.weight(term, term) == Approx(0.25 * mm).margin(0.02 * mm));
  for (int axis = 0; axis < 2; ++axis) {
    double pull = 0;
    for (int other = 0; other < measurements; ++other)
      pull += test.weight(term, other) * test.algorithm.alignment_terms.normal[axis][other];
    CHECK(pull == Approx(0).margin(1e-3));
  }

  SECTION("unless it is so far off that it is dropped") {
    test.algorithm.scifi_hits.x0[layer] += 2 * mm;
    REQUIRE(test.run() == Outcome::done);
    CHECK(test.algorithm.alignment_tracks.ndf[0] == measurements - 6);
    CHECK(test.algorithm.alignment_tracks.chi2[0] < 0.5F);
    CHECK(test.weight(term, term) == 0);
  }
}

TEST_CASE("a Velo track is tied to the one vertex that it points at") {
  Linearised test(false);
  VeloStates& states = test.algorithm.velo_states;
  states.tx[0] = static_cast<float>(particle.tx);
  states.ty[0] = static_cast<float>(particle.ty);
  states.var_position[0] = square(50 * um);
  test.rows(test.algorithm.vertices, 2).z[0] = 30 * mm;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.alignment_tracks.vertex[0] == 1);
  CHECK(test.algorithm.alignment_terms.size() == 2 * velo_hit_count + 2);

  test.algorithm.vertices.z[0] = 1 * mm;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.alignment_tracks.vertex[0] == none);
}

TEST_CASE("the monitor counts each module's hits, misses and residuals") {
  OneTrack<MonitorModules> test(true);
  MonitorModules& monitor = test.algorithm;
  monitor.prescale = 1;
  FittedTracks& fitted = test.rows(monitor.fitted_tracks, 1);
  fitted.tx[0] = static_cast<float>(particle.tx);
  fitted.ty[0] = static_cast<float>(particle.ty);
  fitted.qop[0] = static_cast<float>(particle.qop);
  test.rows(monitor.vertices, 1).x[0] = 60 * um;
  monitor.velo_hits.point[1].y += 30 * um;
  monitor.long_tracks.ut_hit[3][0] = none;
  monitor.long_tracks.scifi_hit[5][0] = none;
  monitor.scifi_hits.x0[6] -= 0.4F * mm;
  REQUIRE(test.run() == Outcome::done);

  const ModuleCounters& found = monitor.module_counters;
  const auto at = [](const EventCounters& counters, int number) { return counters.counts[1 + number]; };
  const auto total = [](const EventCounters& counters) {
    return std::accumulate(counters.counts.data(), counters.counts.data() + counters.counts.size(), 0);
  };
  CHECK(at(found.velo_half_hits, 1) == 1);
  CHECK(at(found.velo_half_x_minus_um, 1) == 60);
  CHECK(total(found.velo_module_hits) == 3);
  CHECK(at(found.velo_module_misses, 27) == 1);
  CHECK(total(found.velo_module_misses) == 1);
  CHECK(at(found.velo_module_y_plus_um, 23) == 30);
  CHECK(at(found.velo_module_y_minus_um, 25) == 20);
  // The track meets the last UT layer 160 mm from the beam, in the second stave.
  CHECK(at(found.ut_stave_misses, first_ut_stave(3) + 10) == 1);
  CHECK(total(found.ut_stave_hits) == 0);
  CHECK(at(found.scifi_module_misses, test.scifi_module[5]) == 1);
  CHECK(total(found.scifi_module_hits) == scifi_layers - 1);
  CHECK(at(found.scifi_module_x_minus_um, test.scifi_module[6]) == Approx(400).margin(20));

  monitor.prescale = 0;
  CHECK(test.run() == Outcome::rejected);
}

}  // namespace
}  // namespace winnow::testing
