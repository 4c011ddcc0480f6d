#include "host/track_dumps.h"

#include <fmt/core.h>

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
    csv += '\n';
  }
}

void append_vertex_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event) {
  for (const ReconstructedVertex& vertex : event.primary_vertices) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{}\n", id.run, id.event, vertex.x, vertex.y, vertex.z,
                   vertex.sigma_z, vertex.track_count);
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
