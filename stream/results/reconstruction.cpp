#include "stream/results/reconstruction.h"

#include <algorithm>
#include <cmath>

#include "device/conditions/networks.h"
#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "device/event_model/selections.h"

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

/// The table of one type that was made from, or together with, the last of another.
template <class Wanted, class Known>
std::optional<Wanted> table_beside(const EventResult& result) {
  return result.table<Wanted>(result.sequence.find_beside(Wanted::type_name, Known::type_name));
}

struct TrackCollector {
  const EventResult& result;
  std::optional<UtHits> ut_hits = result.table<UtHits>();
  std::optional<ScifiHits> scifi_hits = result.table<ScifiHits>();
  std::optional<ScifiSeeds> seeds = result.table<ScifiSeeds>();
  Tracks tracks;

  /// The Velo tracks come first, so that the others can start as copies of theirs.
  void add_velo_tracks() {
    const auto velo = result.table<VeloTracks>();
    const auto states = result.table<VeloStates>();
    const auto hits = result.table<VeloHits>();
    for (int row = 0; velo && states && row < velo->size(); ++row) {
      ReconstructedTrack& track = tracks.emplace_back(ReconstructedTrack{.type = TrackType::velo});
      set_state(track, *states, row);
      add_ids(track, velo->hit, row, hits);
    }
  }

  template <class Table>
  ReconstructedTrack& add_extended(const Table& table, int row, TrackType type) {
    ReconstructedTrack& track = tracks.emplace_back(ReconstructedTrack{tracks[table.velo_track[row]]});
    track.type = type;
    track.qop = table.qop[row];
    add_ids(track, table.ut_hit, row, ut_hits);
    return track;
  }

  void add_upstream_tracks() {
    const auto upstream = result.table<UpstreamTracks>();
    for (int row = 0; upstream && row < upstream->size(); ++row) add_extended(*upstream, row, TrackType::upstream);
  }

  void add_seeds() {
    const Conditions& conditions = result.conditions;
    for (int row = 0; seeds && row < seeds->size(); ++row) {
      ReconstructedTrack& track = tracks.emplace_back(ReconstructedTrack{.type = TrackType::seed});
      track.qop = -conditions.polarity * seeds->signed_inverse_p[row] / GeV;
      track.x = seeds->x[row];
      track.y = seeds->y[row];
      track.z = conditions.magnet.scifi.z_reference;
      track.tx = seeds->tx[row];
      track.ty = seeds->ty[row];
      add_ids(track, seeds->hit, row, scifi_hits);
    }
  }

  void add_long_tracks() {
    const auto long_tracks = result.table<LongTracks>();
    const auto fitted = table_beside<FittedTracks, LongTracks>(result);
    const auto muon_ids = result.table<MuonIds>();
    const auto electrons = result.table<ElectronIds>();
    const auto matches = result.table<CaloMatches>();
    for (int row = 0; long_tracks && row < long_tracks->size(); ++row) {
      ReconstructedTrack& track = add_extended(*long_tracks, row, TrackType::long_track);
      add_ids(track, long_tracks->scifi_hit, row, scifi_hits);
      if (fitted) set_fit(track, *fitted, row);
      track.is_muon = muon_ids && muon_ids->is_muon[row] != 0;
      if (!electrons || !matches) continue;
      track.is_in_ecal = matches->cell[row] != none;
      track.is_electron = electrons->is_electron[row] != 0;
      track.energy_over_p = electrons->energy_over_p[row];
      track.recovery = electrons->recovery[row];
    }
  }

  void add_downstream_tracks() {
    const auto downstream = result.table<DownstreamTracks>();
    const auto fitted = table_beside<FittedTracks, DownstreamTracks>(result);
    for (int row = 0; downstream && fitted && seeds && row < downstream->size(); ++row) {
      ReconstructedTrack& track = tracks.emplace_back(ReconstructedTrack{.type = TrackType::downstream});
      set_fit(track, *fitted, row);
      add_ids(track, downstream->ut_hit, row, ut_hits);
      add_ids(track, seeds->hit, downstream->seed[row], scifi_hits);
    }
  }
};

Tracks collect_velo_candidates(const EventResult& result) {
  const auto features = result.table<VeloFeatures>();
  const auto tracks = table_beside<VeloTracks, VeloFeatures>(result);
  const auto hits = result.table<VeloHits>();
  Tracks candidates(features ? features->size() : 0, {.type = TrackType::velo});
  for (int row = 0; features && tracks && row < features->size(); ++row) {
    add_ids(candidates[row], tracks->hit, features->track[row], hits);
  }
  return candidates;
}

Tracks collect_seed_candidates(const EventResult& result) {
  const auto seeds = table_beside<ScifiSeeds, SeedFeatures>(result);
  const auto hits = result.table<ScifiHits>();
  Tracks candidates(seeds ? seeds->size() : 0, {.type = TrackType::seed});
  for (int row = 0; seeds && row < seeds->size(); ++row) add_ids(candidates[row], seeds->hit, row, hits);
  return candidates;
}

void add_calorimeter(ReconstructedEvent& event, const EventResult& result) {
  const auto clusters = result.table<CaloClusters>();
  const auto cells = result.table<ClusterCells>();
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
  const auto photons = table_beside<Photons, CaloClusters>(result);
  for (int row = 0; photons && row < photons->size(); ++row) {
    event.photons.push_back({photons->cluster[row], {photons->px[row], photons->py[row], photons->pz[row]}});
  }
}

/// Where the rows of a table of tracks start in the event's list, or `none` if it was not collected.
int first_track(const Sequence& sequence, int buffer, const Tracks& tracks) {
  const auto first_of = [&](TrackType type) {
    const auto first = std::ranges::find(tracks, type, &ReconstructedTrack::type);
    return first == tracks.end() ? none : static_cast<int>(first - tracks.begin());
  };
  const auto fit_of = [&](std::string_view type) { return sequence.find_beside(FittedTracks::type_name, type); };
  if (buffer == none) return none;
  if (buffer == sequence.find_output(VeloTracks::type_name)) return first_of(TrackType::velo);
  if (buffer == fit_of(LongTracks::type_name)) return first_of(TrackType::long_track);
  return buffer == fit_of(DownstreamTracks::type_name) ? first_of(TrackType::downstream) : none;
}

void add_selected(ReconstructedEvent& event, const EventResult& result, const LineGroup& group) {
  const auto selections = result.table<Selections>(group.selections);
  if (!selections) return;
  const int first = first_track(result.sequence, group.tracks, event.tracks);
  const auto vertices = result.table<TwoTrackVertices>(group.vertices);
  const auto pairs = result.table<VertexPairs>(group.candidates);
  const auto tracks_of = [&](int candidate) -> std::vector<int> {
    if (first == none) return {};
    if (!vertices) return {first + candidate};
    std::vector<int> tracks;
    for (const int vertex :
         pairs ? std::vector{pairs->vertex[0][candidate], pairs->vertex[1][candidate]} : std::vector{candidate}) {
      tracks.insert(tracks.end(), {first + vertices->track[0][vertex], first + vertices->track[1][vertex]});
    }
    return tracks;
  };

  const int line_count = static_cast<int>(group.lines.size());
  for (LinePlace place{0, line_count}; place.index < line_count; ++place.index) {
    const int line = group.lines[place.index];
    if (!result.state.fired(line)) continue;
    for (int candidate = 0; place.row(candidate) < selections->size(); ++candidate) {
      if ((selections->bits[place.row(candidate)] & place.bit()) == 0) continue;
      event.selected.push_back({line, tracks_of(candidate)});
    }
  }
}

}  // namespace

ReconstructedEvent collect_reconstruction(const EventResult& result) {
  TrackCollector collector{result};
  collector.add_velo_tracks();
  collector.add_upstream_tracks();
  collector.add_seeds();
  collector.add_long_tracks();
  collector.add_downstream_tracks();
  ReconstructedEvent event{.tracks = std::move(collector.tracks)};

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
  for (const LineGroup& group : result.sequence.line_groups) add_selected(event, result, group);
  return event;
}

Tracks collect_candidates(const EventResult& result, const ReconstructedEvent& event, TrackType type) {
  if (type == TrackType::velo) return collect_velo_candidates(result);
  if (type == TrackType::seed) return collect_seed_candidates(result);
  const bool is_long = type == TrackType::long_track;
  const auto queries = is_long ? table_beside<UtPredictions, LongFeatures>(result)
                               : table_beside<UtPredictions, DownstreamFeatures>(result);
  const auto answers =
      is_long ? table_beside<UtMatches, LongFeatures>(result) : table_beside<UtMatches, DownstreamFeatures>(result);
  const auto matches = result.table<SeedMatches>();
  const auto exits = result.table<EndVeloStates>();
  const TrackCollector tables{result};
  Tracks candidates;
  for (int row = 0; queries && matches && exits && tables.seeds && row < queries->size(); ++row) {
    ReconstructedTrack track =
        is_long ? event.tracks[exits->velo_track[matches->velo_exit[row]]] : ReconstructedTrack{};
    track.type = type;
    track.qop = queries->signed_inverse_p[row] / GeV;
    if (answers) add_ids(track, answers->hit, row, tables.ut_hits);
    add_ids(track, tables.seeds->hit, queries->seed[row], tables.scifi_hits);
    candidates.push_back(std::move(track));
  }
  return candidates;
}

}  // namespace winnow
