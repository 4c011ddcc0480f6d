#include "host/reports/track_dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace winnow {

void append_track_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event) {
  const auto out = std::back_inserter(csv);
  for (const ReconstructedTrack& track : event.tracks) {
    fmt::format_to(out, "{},{},{},", id.run, id.event, name_of(track.type));
    if (track.type != TrackType::velo) fmt::format_to(out, "{}", track.qop);
    fmt::format_to(out, ",{},{},{},{},{},{:d},", track.x, track.y, track.z, track.tx, track.ty, track.is_muon);
    for (const char* space = ""; const std::uint32_t hit : track.lhcb_ids) {
      fmt::format_to(out, "{}{}", space, hit);
      space = " ";
    }
    fmt::format_to(out, ",{:d}\n", track.is_electron);
  }
}

void append_vertex_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event) {
  for (const ReconstructedVertex& vertex : event.primary_vertices) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{}\n", id.run, id.event, vertex.x, vertex.y, vertex.z,
                   vertex.sigma_z, vertex.track_count);
  }
}

void append_cluster_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event) {
  const auto out = std::back_inserter(csv);
  for (int row = 0; const ReconstructedCluster& cluster : event.clusters) {
    fmt::format_to(out, "{},{},{},{},{},", id.run, id.event, cluster.energy, cluster.x, cluster.y);
    for (const char* space = ""; const ReconstructedCluster::Cell& cell : cluster.cells) {
      fmt::format_to(out, "{}{}", space, cell.index);
      space = " ";
    }
    const auto& [var_x, cov_xy, var_y] = cluster.covariance;
    fmt::format_to(out, ",{},{},{},{},{}\n", cluster.seed_cell, var_x, cov_xy, var_y,
                   std::ranges::count(event.photons, row++, &ReconstructedPhoton::cluster));
  }
}

std::string_view name_of(TrackType type) {
  switch (type) {
    case TrackType::velo:
      return "velo";
    case TrackType::upstream:
      return "upstream";
    case TrackType::long_track:
      return "long";
    case TrackType::seed:
      return "seed";
    case TrackType::downstream:
      return "downstream";
  }
  return {};
}

}  // namespace winnow
