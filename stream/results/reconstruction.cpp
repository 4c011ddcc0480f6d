#include "stream/results/reconstruction.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/calo.h"
#include "device/event_model/particles.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "device/event_model/two_track_vertices.h"
#include "stream/results/fired_candidates.h"

namespace winnow {
namespace {

using Tracks = std::vector<ReconstructedTrack>;

template <int Layers, class Hits>
void add_ids(ReconstructedTrack& track, const Columns<int, Layers>& hit, int row, const std::optional<Hits>& hits) {
  for (int layer = 0; layer < Layers; ++layer) {
    if (hits && hit[layer][row] != none) track.lhcb_ids.push_back(hits->id[hit[layer][row]]);
  }
}

template <class States>
void set_state(ReconstructedTrack& track, const States& states, int row) {
  track.x = states.x[row];
  track.y = states.y[row];
  track.z = states.z[row];
  track.tx = states.tx[row];
  track.ty = states.ty[row];
}

void set_fit(ReconstructedTrack& track, const FittedTracks& fitted, int row) {
  set_state(track, fitted, row);
  track.qop = fitted.qop[row];
  track.qop_variance = fitted.var_qop[row];
  track.x_covariance = {fitted.var_x[row], fitted.cov_x_tx[row], fitted.var_tx[row]};
  track.y_covariance = {fitted.var_y[row], fitted.cov_y_ty[row], fitted.var_ty[row]};
}

Tracks velo_tracks_in(const EventResult& result, int buffer) {
  const auto velo = result.with_rows_of<VeloTracks>(buffer);
  if (!velo) return {};
  const auto states = result.with_rows_of<VeloStates>(buffer);
  const auto hits = result.linked<VeloHits>(buffer, "hit");
  Tracks tracks(velo->size(), {.type = TrackType::velo});
  for (int row = 0; row < velo->size(); ++row) {
    if (states) set_state(tracks[row], *states, row);
    add_ids(tracks[row], velo->hit, row, hits);
  }
  return tracks;
}

/// Each starts as a copy of its Velo track.
template <class Table>
Tracks extended_tracks_in(const EventResult& result, int buffer, const Table& table, TrackType type) {
  const Tracks velo = velo_tracks_in(result, result.sequence.link(buffer, "velo_track"));
  const auto ut_hits = result.linked<UtHits>(buffer, "ut_hit");
  Tracks tracks(table.size());
  for (int row = 0; row < table.size(); ++row) {
    if (!velo.empty()) tracks[row] = velo.at(table.velo_track[row]);
    tracks[row].type = type;
    tracks[row].qop = table.qop[row];
    add_ids(tracks[row], table.ut_hit, row, ut_hits);
  }
  return tracks;
}

Tracks seeds_in(const EventResult& result, int buffer, const ScifiSeeds& seeds) {
  const auto hits = result.linked<ScifiHits>(buffer, "hit");
  Tracks tracks(seeds.size(), {.type = TrackType::seed});
  for (int row = 0; row < seeds.size(); ++row) {
    ReconstructedTrack& track = tracks[row];
    track.qop = -result.conditions.polarity * seeds.signed_inverse_p[row] / GeV;
    track.x = seeds.x[row];
    track.y = seeds.y[row];
    track.z = result.conditions.magnet.scifi.z_reference;
    track.tx = seeds.tx[row];
    track.ty = seeds.ty[row];
    add_ids(track, seeds.hit, row, hits);
  }
  return tracks;
}

Tracks long_tracks_in(const EventResult& result, int buffer, const LongTracks& table) {
  const auto scifi_hits = result.linked<ScifiHits>(buffer, "scifi_hit");
  const auto fitted = result.with_rows_of<FittedTracks>(buffer);
  const auto muon_ids = result.with_rows_of<MuonIds>(buffer);
  const auto electrons = result.with_rows_of<ElectronIds>(buffer);
  const auto matches = result.with_rows_of<CaloMatches>(buffer);
  Tracks tracks = extended_tracks_in(result, buffer, table, TrackType::long_track);
  for (int row = 0; row < table.size(); ++row) {
    ReconstructedTrack& track = tracks[row];
    add_ids(track, table.scifi_hit, row, scifi_hits);
    if (fitted) set_fit(track, *fitted, row);
    track.is_muon = muon_ids && muon_ids->is_muon[row] != 0;
    if (!electrons || !matches) continue;
    track.is_in_ecal = matches->cell[row] != none;
    track.is_electron = electrons->is_electron[row] != 0;
    track.energy_over_p = electrons->energy_over_p[row];
    track.recovery = electrons->recovery[row];
  }
  return tracks;
}

/// Adds the hits of each track's seed, whose row is in the column `seed` of `buffer`.
void add_seed_ids(Tracks& tracks, const EventResult& result, int buffer, const Column<int>& seed) {
  const auto seeds = result.linked<ScifiSeeds>(buffer, "seed");
  const auto hits = result.linked<ScifiHits>(result.sequence.link(buffer, "seed"), "hit");
  for (int row = 0; seeds && row < std::ssize(tracks); ++row) add_ids(tracks[row], seeds->hit, seed[row], hits);
}

Tracks downstream_tracks_in(const EventResult& result, int buffer, const DownstreamTracks& table) {
  const auto fitted = result.with_rows_of<FittedTracks>(buffer);
  const auto ut_hits = result.linked<UtHits>(buffer, "ut_hit");
  Tracks tracks(table.size(), {.type = TrackType::downstream});
  for (int row = 0; row < table.size(); ++row) {
    if (fitted) set_fit(tracks[row], *fitted, row);
    add_ids(tracks[row], table.ut_hit, row, ut_hits);
  }
  add_seed_ids(tracks, result, buffer, table.seed);
  return tracks;
}

/// The tracks that seeds would make with their UT hits: long ones if they are matched to Velo tracks.
Tracks predicted_tracks_in(const EventResult& result, int buffer, const UtPredictions& predictions) {
  const Sequence& sequence = result.sequence;
  const auto matches = result.with_rows_of<SeedMatches>(buffer);
  const auto exits = result.linked<EndVeloStates>(buffer, "velo_exit");
  const Tracks velo = velo_tracks_in(result, sequence.link(sequence.link(buffer, "velo_exit"), "velo_track"));
  const int found = sequence.with_rows_of(buffer, UtMatches::type_name);
  const auto in_ut = result.table<UtMatches>(found);
  const auto ut_hits = result.linked<UtHits>(found, "hit");
  Tracks tracks(predictions.size());
  for (int row = 0; row < predictions.size(); ++row) {
    if (matches && exits) tracks[row] = velo.at(exits->velo_track[matches->velo_exit[row]]);
    tracks[row].type = matches ? TrackType::long_track : TrackType::downstream;
    tracks[row].qop = predictions.signed_inverse_p[row] / GeV;
    if (in_ut) add_ids(tracks[row], in_ut->hit, row, ut_hits);
  }
  add_seed_ids(tracks, result, buffer, predictions.seed);
  return tracks;
}

std::array<std::pair<int, TrackType>, 5> track_products(const Sequence& sequence) {
  // Velo tracks without their states have nothing to show.
  return {{{sequence.makes<VeloStates>("velo_tracks") ? sequence.find<VeloTracks>() : none, TrackType::velo},
           {sequence.find<UpstreamTracks>(), TrackType::upstream},
           {sequence.find<ScifiSeeds>(), TrackType::seed},
           {sequence.find<LongTracks>(), TrackType::long_track},
           {sequence.find<DownstreamTracks>(), TrackType::downstream}}};
}

void add_calorimeter(ReconstructedEvent& event, const EventResult& result) {
  const auto clusters = result.table<CaloClusters>();
  const auto cells = result.linked<ClusterCells>(result.sequence.find<CaloClusters>(), "first_cell");
  if (!clusters || !cells) return;
  for (int row = 0; row < clusters->size(); ++row) {
    ReconstructedCluster cluster{.energy = clusters->energy[row],
                                 .x = clusters->x[row],
                                 .y = clusters->y[row],
                                 .covariance = {clusters->var_x[row], clusters->cov_xy[row], clusters->var_y[row]},
                                 .seed_cell = clusters->seed[row]};
    const int end = row + 1 < clusters->size() ? clusters->first_cell[row + 1] : cells->size();
    for (int part = clusters->first_cell[row]; part < end; ++part) {
      cluster.cells.push_back({cells->cell[part], cells->energy[part]});
    }
    event.clusters.push_back(std::move(cluster));
  }
  const auto photons = result.table<Photons>();
  for (int row = 0; photons && row < photons->size(); ++row) {
    event.photons.push_back({photons->cluster[row], {photons->px[row], photons->py[row], photons->pz[row]}});
  }
}

/// Adds the tracks and photons in one row of a table. Returns false if the event does not have one of them.
bool add_constituents(Constituents& all, const EventResult& result, const ReconstructedEvent& event, int buffer,
                      int row) {
  if (buffer == none) return false;
  const Sequence& sequence = result.sequence;
  const int rows = sequence.buffers[buffer].rows;
  const auto add = [&](std::string_view link, int part) {
    return add_constituents(all, result, event, sequence.link(rows, link), part);
  };
  const auto add_both = [&](std::string_view link, const Columns<int, 2>& parts) {
    return add(link, parts[0][row]) && add(link, parts[1][row]);
  };
  if (const auto table = result.table<TwoTrackVertices>(rows)) return add_both("track", table->track);
  if (const auto table = result.table<VertexPairs>(rows)) return add_both("vertex", table->vertex);
  if (const auto table = result.table<Diphotons>(rows)) return add_both("photon", table->photon);
  if (const auto table = result.table<Particles>(rows)) {
    for (int leaf = 0; leaf < Particles::max_leaves && table->leaf[leaf][row] != none; ++leaf) {
      if (!add("leaf_" + std::to_string(leaf), table->leaf[leaf][row])) return false;
    }
    return true;
  }
  const int photons = sequence.find<Photons>();
  if (photons != none && rows == sequence.buffers[photons].rows) {
    all.photons.push_back(row);
    return true;
  }
  const int first = first_track_of(sequence, rows, event);
  if (first != none) all.tracks.push_back(first + row);
  return first != none;
}

}  // namespace

ReconstructedEvent collect_reconstruction(const EventResult& result) {
  ReconstructedEvent event;
  for (const auto& [buffer, type] : track_products(result.sequence))
    std::ranges::move(collect_tracks(result, buffer), std::back_inserter(event.tracks));

  const auto vertices = result.table<PrimaryVertices>();
  for (int row = 0; vertices && row < vertices->size(); ++row) {
    event.primary_vertices.push_back({.x = vertices->x[row],
                                      .y = vertices->y[row],
                                      .z = vertices->z[row],
                                      .sigma_x = std::sqrt(vertices->var_x[row]),
                                      .sigma_y = std::sqrt(vertices->var_y[row]),
                                      .sigma_z = std::sqrt(vertices->var_z[row]),
                                      .track_count = vertices->track_count[row]});
  }
  add_calorimeter(event, result);
  for (const FiredCandidate& candidate : fired_candidates(result)) {
    const LineInfo::Node& tree = result.sequence.line_info[candidate.line].tree;
    const int row = tree.buffer == none ? none : candidate.row_of(tree);
    event.selected.push_back({constituents_of(result, event, tree.buffer, row), candidate.line});
  }
  return event;
}

Constituents constituents_of(const EventResult& result, const ReconstructedEvent& event, int buffer, int row) {
  Constituents all;
  return add_constituents(all, result, event, buffer, row) ? all : Constituents{};
}

Tracks collect_tracks(const EventResult& result, int buffer) {
  if (buffer == none) return {};
  const int rows = result.sequence.buffers[buffer].rows;
  if (const auto table = result.table<UpstreamTracks>(rows))
    return extended_tracks_in(result, rows, *table, TrackType::upstream);
  if (const auto table = result.table<ScifiSeeds>(rows)) return seeds_in(result, rows, *table);
  if (const auto table = result.table<LongTracks>(rows)) return long_tracks_in(result, rows, *table);
  if (const auto table = result.table<DownstreamTracks>(rows)) return downstream_tracks_in(result, rows, *table);
  if (const auto table = result.with_rows_of<UtPredictions>(rows)) return predicted_tracks_in(result, rows, *table);
  return velo_tracks_in(result, rows);
}

int first_track_of(const Sequence& sequence, int buffer, const ReconstructedEvent& event) {
  for (const auto& [rows, type] : track_products(sequence)) {
    if (buffer == none || rows != sequence.buffers[buffer].rows) continue;
    const auto first = std::ranges::find(event.tracks, type, &ReconstructedTrack::type);
    if (first != event.tracks.end()) return static_cast<int>(first - event.tracks.begin());
  }
  return none;
}

}  // namespace winnow
