#include "integration/job/sinks/event_display.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "device/event_model/hits.h"
#include "host/reports/track_dumps.h"
#include "stream/results/tally.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;
using Point = std::array<double, 2>;
/// By LHCbID.
using Points = std::map<std::uint32_t, Point>;

/// To 10 µm, which keeps the page small.
Point point_at(double z, double x) { return {std::round(100 * z) / 100, std::round(100 * x) / 100}; }

/// Only an upright strip or fibre is a point from above.
template <class Hits, class Layers>
void add_upright_hits(Points& points, const std::optional<Hits>& hits, const Layers& layers) {
  if (!hits) return;
  constexpr float largest_lean = 0.01F;
  const int bins_per_layer = hits->bin_begin.size() / static_cast<int>(layers.size());
  for (int layer = 0; layer < std::ssize(layers); ++layer) {
    if (std::abs(layers.at(layer).dxdy) > largest_lean) continue;
    const int end = hits->bin_begin[(layer + 1) * bins_per_layer];
    for (int hit = hits->bin_begin[layer * bins_per_layer]; hit < end; ++hit) {
      points[hits->id[hit]] = point_at(hits->z0[hit], hits->x0[hit]);
    }
  }
}

Points tracker_points(const EventResult& result, const Conditions& conditions) {
  Points points;
  const auto velo = result.table<VeloHits>();
  for (int hit = 0; velo && hit < velo->size(); ++hit) {
    points[velo->id[hit]] = point_at(velo->point[hit].z, velo->point[hit].x);
  }
  add_upright_hits(points, result.table<UtHits>(), conditions.ut.layer);
  add_upright_hits(points, result.table<ScifiHits>(), conditions.scifi.layer);
  return points;
}

Json track_json(const ReconstructedTrack& track, bool is_selected, const Points& points) {
  std::vector<Point> path;
  if (track.type != TrackType::downstream) path.push_back(point_at(track.z, track.x));
  for (const std::uint32_t id : track.lhcb_ids) {
    if (const auto found = points.find(id); found != points.end()) path.push_back(found->second);
  }
  std::ranges::sort(path);
  return {{"type", name_of(track.type)}, {"is_selected", is_selected}, {"tx", track.tx}, {"path", path}};
}

/// Each cell is its centre, its side and its transverse energy, in whole mm and MeV.
Json cluster_json(const ReconstructedEvent& event, int row, const EcalGeometry& ecal) {
  const ReconstructedCluster& cluster = event.clusters[row];
  Json cells = Json::array();
  for (const auto& [index, energy] : cluster.cells) {
    const EcalGeometry::Cell& cell = ecal.cell[index];
    cells.push_back(
        {std::lround(cell.x), std::lround(cell.y), std::lround(cell.size), std::lround(energy * cell.sin_theta)});
  }
  return {{"x", std::lround(cluster.x)},
          {"y", std::lround(cluster.y)},
          {"energy", std::lround(cluster.energy)},
          {"is_photon", std::ranges::count(event.photons, row, &ReconstructedPhoton::cluster) != 0},
          {"cells", cells}};
}

}  // namespace

std::string event_display(const EventResult& result, const ReconstructedEvent& event) {
  const EventState& state = result.state;
  Json display{{"run", state.id.run}, {"event", state.id.event}};
  for (const char* const list : {"lines", "hits", "tracks", "vertices", "clusters"}) display[list] = Json::array();
  for (int line = 0; line < std::ssize(result.sequence.lines); ++line) {
    if (result.bits.fired(line)) display["lines"].push_back(result.sequence.lines[line]);
  }

  const Points points = tracker_points(result, result.conditions);
  for (const auto& [id, point] : points) display["hits"].push_back(point);
  const auto muon = result.table<MuonHits>();
  for (int hit = 0; muon && hit < muon->size(); ++hit) display["hits"].push_back(point_at(muon->z[hit], muon->x[hit]));

  std::vector<bool> is_selected(event.tracks.size());
  for (const SelectedCandidate& candidate : event.selected) {
    for (const int track : candidate.tracks) is_selected[track] = true;
  }
  for (std::size_t index = 0; index < event.tracks.size(); ++index) {
    const ReconstructedTrack& track = event.tracks[index];
    if (track.type == TrackType::upstream || track.type == TrackType::seed) continue;
    display["tracks"].push_back(track_json(track, is_selected[index], points));
  }
  for (const ReconstructedVertex& vertex : event.primary_vertices) {
    display["vertices"].push_back(point_at(vertex.z, vertex.x));
  }
  for (int row = 0; row < std::ssize(event.clusters); ++row) {
    display["clusters"].push_back(cluster_json(event, row, result.conditions.ecal));
  }
  return display.dump();
}

}  // namespace winnow
