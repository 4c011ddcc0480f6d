#include <cmath>
#include <memory>
#include <numeric>

#include "checker/checker.h"
#include "device/conditions/conditions.h"
#include "device/event_model/banks/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "host/reports/track_dumps.h"
#include "tests/support/catch.h"

namespace winnow::checker {
namespace {

using Bytes = std::vector<std::byte>;
using Ids = std::vector<std::uint32_t>;
using Counts = std::pair<std::int64_t, std::int64_t>;

Ids ids(std::uint32_t first, int count) {
  Ids result(count);
  std::iota(result.begin(), result.end(), first);
  return result;
}
Ids velo_ids(int first, int count) { return ids(lhcb_id::velo_tag + first, count); }
Ids ut_ids(int first, int count) { return ids(lhcb_id::ut_tag + first, count); }
Ids scifi_ids(int first, int count) { return ids(lhcb_id::scifi_tag + first, count); }

Ids operator+(Ids first, const Ids& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A long pion of 8 GeV, with 10 Velo, 4 UT and 10 SciFi hits numbered from 100 times its key.
TrueParticle pion(int key) {
  return {.key = key,
          .mother_key = key,
          .pid = 211,
          .p = 8000,
          .pt = 800,
          .eta = 3,
          .charge = 1,
          .is_long = true,
          .has_velo = true,
          .has_ut = true,
          .has_scifi = true,
          .lhcb_ids = {velo_ids(100 * key, 10), ut_ids(100 * key, 4), scifi_ids(100 * key, 10)}};
}

ReconstructedTrack track_of(TrackType type, const Ids& hits) {
  return {.type = type, .qop = 1 / 8000.F, .tx = 0.1F, .lhcb_ids = hits};
}

ReconstructedTrack long_track_of(int key, float charge_times_p, bool is_muon = false) {
  ReconstructedTrack track = track_of(TrackType::long_track, velo_ids(100 * key, 10) + scifi_ids(100 * key, 10));
  track.qop = 1 / charge_times_p;
  track.is_muon = is_muon;
  return track;
}

template <class... T>
void put(Bytes& stream, T... values) {
  const auto append = [&](std::span<const std::byte> bytes) {
    stream.insert(stream.end(), bytes.begin(), bytes.end());
  };
  (append(std::as_bytes(std::span(&values, 1))), ...);
}

Bytes stream_of(const std::vector<TrueParticle>& particles, int version = 2) {
  Bytes stream;
  put(stream, static_cast<int>(particles.size()));
  for (const TrueParticle& p : particles) {
    put(stream, p.key, p.pid, p.p, p.pt, p.eta, 0.F, 0.F, 0.F, 0.F);
    put(stream, p.is_long, false, p.has_velo, p.has_ut, p.has_scifi, p.from_b, false, p.from_strange);
    if (version >= 2) put(stream, p.from_signal);
    put(stream, p.mother_key, 0, 0, 0, 0.F, 0.F, p.charge, 0);
    if (version >= 3) put(stream, 2000, 1200, 4000);
    for (const Ids& list : p.lhcb_ids) {
      put(stream, static_cast<int>(list.size()));
      for (const std::uint32_t id : list) put(stream, id);
    }
  }
  return stream;
}

Counts counts(const Figure& figure) { return {figure.numerator.value_or(-1), figure.denominator}; }
double value(const Figure& figure) { return figure.value.value_or(NAN); }

/// The figures of one row of a tally's tables.
template <class Tally>
std::vector<Figure> row(const Tally& tally, const std::string& table_name, const std::string& row_name) {
  Summary summary;
  tally.summarise(summary);
  for (const FigureTable& table : summary.tables) {
    for (const auto& [name, figures] : table.rows) {
      if (table.name == table_name && name == row_name) return figures;
    }
  }
  throw std::logic_error("no row " + row_name + " in " + table_name);
}

Matching::Track verdict(const ReconstructedTrack& track, const std::vector<TrueParticle>& particles = {pion(0)},
                        const std::vector<LargeCluster>& clusters = {}) {
  return Matcher(particles, clusters).match({&track, 1}, track.type).tracks.at(0);
}

TEST_CASE("Truth of every version is joined from its banks and given the new tags") {
  const int version = GENERATE(1, 2, 3);
  TrueParticle written = pion(3);
  written.from_signal = true;
  written.charge = -1;
  written.lhcb_ids = {Ids{0x887825C6}, Ids{0xB12CD599}, Ids{0xA0048808}};
  const Bytes stream = stream_of({pion(1), written}, version);
  const std::vector<Bank> banks{{bank_type::truth_particles, version, 1, std::span(stream).subspan(13)},
                                {bank_type::truth_particles, version, 0, std::span(stream).first(13)}};

  const std::vector<TrueParticle> particles = read_true_particles(banks);
  REQUIRE(particles.size() == 2);
  CHECK(particles[1].mother_key == 3);
  CHECK(particles[1].charge == -1);
  CHECK(particles[1].from_signal == (version >= 2));
  CHECK(particles[1].lhcb_ids == std::array{Ids{0x287825C6}, Ids{0x312CD599}, Ids{0x50048808}});
  CHECK(read_true_vertices(banks).empty());
}

TEST_CASE("Absent or bad truth is an error") {
  const auto read = [](std::span<const std::byte> body, int version = 2, int source = 0) {
    return read_true_particles(std::array{Bank{bank_type::truth_particles, version, source, body}});
  };
  Bytes stream = stream_of({pion(1)});
  CHECK_THROWS_WITH(read_true_particles({}), "the event has no truth banks to check against");
  CHECK_THROWS_WITH(read(stream, 4), "the true particles have the unknown version 4");
  CHECK_THROWS_WITH(read(stream, 2, 1), "the true particles have a bank missing or repeated");
  for (std::size_t size = 0; size < stream.size(); ++size) {
    REQUIRE_THROWS_WITH(read(std::span(stream).first(size)), "the true particles are cut short");
  }
  put(stream, 0);
  CHECK_THROWS_WITH(read(stream), "the true particles are followed by spare bytes");

  Bytes endless;
  put(endless, -1);
  CHECK_THROWS_WITH(read_true_vertices(std::array{Bank{bank_type::truth_vertices, 1, 0, endless}}),
                    "the true vertices are cut short");
}

TEST_CASE("A match takes 70% in the Velo and in the SciFi, and all UT hits but one where there is no SciFi") {
  const auto matches = [](TrackType type, const Ids& hits) { return !verdict(track_of(type, hits)).is_ghost; };
  CHECK(matches(TrackType::velo, velo_ids(3, 10)));
  CHECK_FALSE(matches(TrackType::velo, velo_ids(4, 10)));
  CHECK(matches(TrackType::upstream, velo_ids(0, 10) + ut_ids(1, 4)));
  CHECK_FALSE(matches(TrackType::upstream, velo_ids(0, 10) + ut_ids(2, 4)));
  CHECK(matches(TrackType::long_track, velo_ids(3, 10) + ut_ids(50, 4) + scifi_ids(3, 10)));
  CHECK_FALSE(matches(TrackType::long_track, velo_ids(0, 10) + ut_ids(0, 4) + scifi_ids(4, 10)));
}

TEST_CASE("A malformed track is a ghost, however pure") {
  const Matching::Track judged = verdict(GENERATE(
      track_of(TrackType::velo, velo_ids(0, 2)), track_of(TrackType::velo, velo_ids(0, 5) + velo_ids(0, 1)),
      track_of(TrackType::velo, velo_ids(0, 5) + ut_ids(0, 1)), track_of(TrackType::velo, velo_ids(0, 5) + Ids{1}),
      track_of(TrackType::upstream, velo_ids(0, 5) + ut_ids(0, 1)),
      track_of(TrackType::long_track, velo_ids(0, 5) + scifi_ids(0, 2)), long_track_of(0, INFINITY),
      long_track_of(0, 0), long_track_of(0, NAN)));
  CHECK(judged.is_malformed);
  CHECK(judged.is_ghost);
}

TEST_CASE("A track may follow a decay in flight") {
  std::vector particles{pion(0), pion(1)};
  const ReconstructedTrack track = track_of(TrackType::long_track, velo_ids(0, 10) + scifi_ids(100, 10));
  CHECK(verdict(track, particles).is_ghost);
  particles[1].mother_key = 0;
  for (const Matching::Particle& particle : Matcher(particles, {}).match({&track, 1}, track.type).particles) {
    REQUIRE(particle.matches.size() == 1);
    CHECK(particle.matches[0].purity == 1);
  }
}

TEST_CASE("A large SciFi cluster is one hit, whichever way it was read") {
  const auto geometry = std::make_unique<ScifiGeometry>();
  geometry->board[2] = {.first_channel = 0x41000, .links = 16};
  Bytes body;
  // Pairs at cells 96 and 99 of link 1 and 0 and 3 of link 2; then lone words of two links; then a pair on no link.
  put(body, 0,
      std::array<std::uint16_t, 10>{0x0383, 0x038D, 0x0403, 0x040D, 0x0421, 0x0621, 0x0876, 0x2003, 0x200D, 0});
  const auto find = [&](int version, int source) {
    return find_large_clusters(std::array{Bank{bank_type::scifi, version, source, body}}, *geometry);
  };
  CHECK(find(4, 2).empty());
  CHECK(find(5, 240).empty());
  const std::vector<LargeCluster> clusters = find(5, 2);
  REQUIRE(clusters.size() == 2);
  CHECK(Ids{clusters[0].first, clusters[0].last} == Ids{0x500410DF, 0x500410E3});
  CHECK(Ids{clusters[1].first, clusters[1].last} == Ids{0x50041100, 0x50041103});

  std::vector particles{pion(0)};
  particles[0].lhcb_ids[scifi] = scifi_ids(0, 2) + Ids{0x500410E0, 0x500410E3};
  const ReconstructedTrack merged = track_of(TrackType::long_track, velo_ids(0, 3) + scifi_ids(0, 2) + Ids{0x500410E1});
  CHECK(verdict(merged, particles).is_ghost);
  CHECK_FALSE(verdict(merged, particles, clusters).is_ghost);
  CHECK(Matcher(particles, clusters).match({}, merged.type).particles[0].hits[scifi] == 3);
}

TEST_CASE("The track table counts efficiency, clones, purity and ghosts") {
  std::vector particles{pion(0), pion(1), pion(2), pion(3)};
  particles[1].p = 5000;
  particles[2].pid = -11;
  particles[3].eta = 5;
  const std::vector tracks{track_of(TrackType::velo, velo_ids(0, 5)), track_of(TrackType::velo, velo_ids(7, 4)),
                           track_of(TrackType::velo, velo_ids(300, 5)), track_of(TrackType::velo, velo_ids(900, 5)),
                           long_track_of(1, 5000)};
  TrackTally tally(TrackType::velo);
  tally.add(Matcher(particles, {}).match(tracks, TrackType::velo));
  tally.add(Matcher(std::span(particles).first(1), {}).match({}, TrackType::velo));

  const std::vector<Figure> all = row(tally, "velo_tracks", "01_velo");
  CHECK(counts(all[0]) == Counts{1, 3});
  CHECK(value(all[1]) == Approx((0.5 + 0) / 2));
  CHECK(counts(all[2]) == Counts{1, 2});
  CHECK(value(all[3]) == Approx((1 + 0.75) / 2));
  CHECK(value(all[4]) == Approx((0.5 + 0.3) / 2));
  CHECK(counts(row(tally, "velo_tracks", "03_long_P>5GeV")[0]) == Counts{1, 2});
  CHECK(counts(row(tally, "velo_tracks", "08_long_electrons")[0]) == Counts{0, 1});
  CHECK(counts(row(tally, "velo_ghosts", "all")[0]) == Counts{1, 4});
}

TEST_CASE("Momentum is judged by the purest track of each particle") {
  std::vector particles{pion(0), pion(1), pion(2)};
  particles[2].p = 60000;
  std::vector tracks{long_track_of(0, 4000), long_track_of(0, 8080), long_track_of(1, -7920), long_track_of(2, 61800)};
  tracks[0].lhcb_ids.back() += 50;
  MomentumTally tally;
  tally.add(Matcher(particles, {}).match(tracks, TrackType::long_track));

  const std::vector<Figure> all = row(tally, "long_momentum", "all");
  CHECK(value(all[0]) == Approx(0.68 * 0.02));  // of −1%, 1% and 3%
  CHECK(value(all[1]) == Approx(0.01));
  CHECK(counts(all[2]) == Counts{1, 3});
  CHECK(counts(row(tally, "long_momentum", "5<P<10GeV")[2]) == Counts{1, 2});
  CHECK(value(row(tally, "long_momentum", "P>50GeV")[1]) == Approx(0.03));
}

TEST_CASE("A particle is tagged as a muon if any of its tracks is") {
  std::vector particles{pion(0), pion(1), pion(2), pion(3), pion(4)};
  particles[0].pid = particles[1].pid = particles[2].pid = -13;
  particles[0].from_b = true;
  const std::vector tracks{long_track_of(0, 8000), long_track_of(0, 8000, true), long_track_of(1, 8000),
                           long_track_of(3, 8000), long_track_of(9, 8000, true)};
  MuonTally tally;
  tally.add(Matcher(particles, {}).match(tracks, TrackType::long_track));

  const auto rate = [&](const char* name) { return counts(row(tally, "muon_id", name)[0]); };
  CHECK(rate("muons_among_all") == Counts{3, 5});
  CHECK(rate("muons_among_found") == Counts{2, 3});
  CHECK(rate("efficiency") == Counts{1, 2});
  CHECK(rate("efficiency_fromB") == Counts{1, 1});
  CHECK(rate("efficiency_strange") == Counts{0, 0});
  CHECK(rate("misidentification") == Counts{0, 1});
  CHECK(rate("ghosts") == Counts{1, 1});
}

TEST_CASE("A vertex matches the nearest true one within five sigma") {
  const std::vector<TrueVertex> truth{{20, 0, 0, 0}, {4, 0, 0, 50}, {3, 0, 0, 55}, {9, 0, 0, -80}};
  const auto at = [](float z) { return ReconstructedVertex{0.01F, 0, z, 0.02F, 0.02F, 0.25F}; };
  const std::vector vertices{at(1), at(0.5F), at(55.5F), at(-78.75F), at(NAN)};
  VertexTally tally;
  tally.add(vertices, truth);
  tally.add(vertices, {});

  const auto rate = [&](const char* name) { return counts(row(tally, "primary_vertices", name)[0]); };
  CHECK(rate("all") == Counts{2, 3});
  CHECK(rate("strict") == Counts{1, 3});
  CHECK(rate("isolated") == Counts{1, 2});
  CHECK(rate("close") == Counts{1, 1});
  CHECK(rate("false") == Counts{2, 4});
  CHECK(rate("clones") == Counts{1, 2});
  CHECK(value(row(tally, "vertex_position", "z")[1]) == Approx(0.5));
  CHECK(value(row(tally, "vertex_position", "z")[3]) == Approx(2));
  CHECK(value(row(tally, "vertex_position", "x")[3]) == Approx(0.5));
}

TEST_CASE("Checkers merge into what one would have counted, and judge only what an event has the banks for") {
  const auto conditions = std::make_unique<Conditions>();
  const SequenceProducts products{true, true, true, true, true};
  const Bytes particles = stream_of({pion(0), pion(1)});
  Bytes vertices;
  put(vertices, 1, 20, 0., 0., 1.);
  const std::vector<Bank> banks{{bank_type::truth_particles, 2, 0, particles},
                                {bank_type::truth_vertices, 1, 0, vertices},
                                {bank_type::scifi, 5},
                                {bank_type::muon, 2}};

  Checker whole(products);
  Checker merged(products);
  for (const int hits : {3, 6, 7}) {
    const auto shift = static_cast<float>(hits);
    const ReconstructedEvent event{{track_of(TrackType::velo, velo_ids(0, hits)), long_track_of(1, 8000 + shift)},
                                   {{0, 0, shift, 1, 1, 1}}};
    Checker part(products);
    part.add(banks, event, *conditions);
    merged.merge(part);
    whole.add(banks, event, *conditions);
  }
  CHECK(merged.json() == whole.json());
  const auto has = [](const std::string& text, const char* part) { return text.find(part) != std::string::npos; };
  CHECK(has(whole.json(), R"("long_efficiency":{"value":0.5,"numerator":3,"denominator":6})"));
  CHECK(has(whole.json(), R"("upstream_efficiency":{"value":null,"numerator":0,"denominator":0})"));
  std::string tables;
  for (const checker::FigureTable& table : whole.summary().tables) tables += table.text();
  CHECK(has(tables, "3/6  50.00%"));
  CHECK_FALSE(has(tables, "upstream"));
}

TEST_CASE("Dumps have the shortest floats that read back, and no momentum for a Velo track") {
  const ReconstructedEvent event{{{TrackType::velo, 0, 0.1F, -2, 1 / 3.F, 0.25F, 0, false, {7, 8}},
                                  {TrackType::long_track, -1e-5F, 0, 0, 0, 0, 0, true, {0x50048808}}},
                                 {{1, 2, 3.5F, 0.1F, 0.2F, 0.3F, 12}}};
  const EventId id{.event = 1ULL << 40, .run = 5};
  std::string tracks;
  append_track_rows(tracks, id, event);
  CHECK(
      tracks ==
      "5,1099511627776,velo,,0.1,-2,0.33333334,0.25,0,0,7 8,0\n5,1099511627776,long,-1e-05,0,0,0,0,0,1,1342474248,0\n");
  std::string vertices;
  append_vertex_rows(vertices, id, event);
  CHECK(vertices == "5,1099511627776,1,2,3.5,0.3,12\n");
}

}  // namespace
}  // namespace winnow::checker
