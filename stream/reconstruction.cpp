#include "stream/reconstruction.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/primary_vertices.h"
#include "device/event_model/selections.h"
#include "device/event_model/tracks.h"
#include "device/event_model/two_track_vertices.h"

namespace winnow {
namespace {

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

std::vector<ReconstructedTrack> collect_tracks(const EventResult& result) {
  const auto velo = result.table<VeloTracks>();
  const auto velo_states = result.table<VeloStates>();
  if (!velo || !velo_states) return {};

  // The Velo tracks come first, so that the others can start as copies of theirs.
  std::vector<ReconstructedTrack> tracks;
  const auto velo_hits = result.table<VeloHits>();
  for (int row = 0; row < velo->size(); ++row) {
    ReconstructedTrack track{.type = TrackType::velo};
    set_state(track, *velo_states, row);
    add_ids(track, velo->hit, row, velo_hits);
    tracks.push_back(std::move(track));
  }

  const auto ut_hits = result.table<UtHits>();
  const auto extended = [&](const auto& table, int row, TrackType type) {
    ReconstructedTrack track = tracks[table.velo_track[row]];
    track.type = type;
    track.qop = table.qop[row];
    add_ids(track, table.ut_hit, row, ut_hits);
    return track;
  };

  const auto upstream = result.table<UpstreamTracks>();
  for (int row = 0; upstream && row < upstream->size(); ++row) {
    tracks.push_back(extended(*upstream, row, TrackType::upstream));
  }

  const auto long_tracks = result.table<LongTracks>();
  const auto scifi_hits = result.table<ScifiHits>();
  const auto fitted = result.table<FittedTracks>();
  const auto muon_ids = result.table<MuonIds>();
  for (int row = 0; long_tracks && row < long_tracks->size(); ++row) {
    ReconstructedTrack track = extended(*long_tracks, row, TrackType::long_track);
    add_ids(track, long_tracks->scifi_hit, row, scifi_hits);
    if (fitted) set_state(track, *fitted, row);
    track.is_muon = muon_ids && muon_ids->is_muon[row] != 0;
    tracks.push_back(std::move(track));
  }
  return tracks;
}

/// Where the rows of a table of tracks start in the event's list, or `none` if it was not collected.
int first_track(const EventResult& result, int buffer, const std::vector<ReconstructedTrack>& tracks) {
  const auto first_of = [&](TrackType type) {
    const auto first = std::ranges::find(tracks, type, &ReconstructedTrack::type);
    return first == tracks.end() ? none : static_cast<int>(first - tracks.begin());
  };
  if (buffer == none) return none;
  if (buffer == result.sequence.find_output(VeloTracks::type_name)) return first_of(TrackType::velo);
  if (buffer == result.sequence.find_output(FittedTracks::type_name)) return first_of(TrackType::long_track);
  return none;
}

void add_selected(ReconstructedEvent& event, const EventResult& result, const LineGroup& group) {
  const auto selections = result.table<Selections>(group.selections);
  if (!selections) return;
  const int first = first_track(result, group.tracks, event.tracks);
  const auto pairs = result.table<TwoTrackVertices>(group.candidates);
  const auto tracks_of = [&](int candidate) -> std::vector<int> {
    if (first == none) return {};
    if (pairs) return {first + pairs->track[0][candidate], first + pairs->track[1][candidate]};
    return {first + candidate};
  };

  const int line_count = static_cast<int>(group.lines.size());
  for (LinePlace place{0, line_count}; place.index < line_count; ++place.index) {
    const int line = group.lines[place.index];
    if (!result.state.fired(line)) continue;
    for (int candidate = 0; place.row(candidate) < selections->size(); ++candidate) {
      if ((selections->bits[place.row(candidate)] & place.bit()) != 0)
        event.selected.push_back({line, tracks_of(candidate)});
    }
  }
}

}  // namespace

ReconstructedEvent collect_reconstruction(const EventResult& result) {
  ReconstructedEvent event{.tracks = collect_tracks(result)};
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
  for (const LineGroup& group : result.sequence.line_groups) add_selected(event, result, group);
  return event;
}

}  // namespace winnow
