#include "stream/results/reports.h"

#include <algorithm>
#include <map>

#include "device/event_model/reports.h"
#include "device/event_model/selections.h"

namespace winnow {
namespace {

using Part = SelectionReport::Part;

/// Adds candidates to a selection report, and each of their parts only once.
struct SelectionReportBuilder {
  /// The tables of one kernel of lines.
  struct Source {
    const LineGroup& group;
    ReportedCandidates candidates;
    ReportedTracks tracks;
    ReportedHits hits;
  };

  SelectionReport report;
  /// The parts so far, by the buffer that each came from and its row or rows there.
  std::map<std::array<int, 3>, Part> known;

  void add_line(const Source& source, int place, std::vector<Part>& parts) {
    constexpr std::size_t max_parts = 2 * ReportedCandidates::max_vertices;
    for (int row = 0; row < source.candidates.size(); ++row) {
      const int bit = place - source.candidates.first_line[row];
      if (bit < 0 || bit >= LinePlace::lines_per_row || (source.candidates.bits[row] >> bit & 1) == 0) continue;
      if (parts.size() == SelectionReport::max_candidates_per_line ||
          report.tracks.size() + max_parts > SelectionReport::max_tracks ||
          report.vertices.size() + max_parts > SelectionReport::max_vertices) {
        return;
      }
      parts.push_back(candidate(source, row));
    }
  }

  Part candidate(const Source& source, int row) {
    const int first = source.candidates.vertex[0][row];
    const int second = source.candidates.vertex[1][row];
    if (first == none) return track(source, source.candidates.track[0][row]);
    if (second == none) return vertex(source, row, 0);
    return once({source.group.candidates, first, second}, report.vertices,
                {{}, {vertex(source, row, 0), vertex(source, row, 1)}});
  }

  Part vertex(const Source& source, int row, int part) {
    SelectionReport::Vertex made{};
    for (int i = 0; i < std::ssize(made.values); ++i)
      made.values[i] = source.candidates.vertex_value[part * ReportedCandidates::vertex_values + i][row];
    for (int leg = 0; leg < 2; ++leg) made.parts.push_back(track(source, source.candidates.track[2 * part + leg][row]));
    return once({source.group.vertices, source.candidates.vertex[part][row], none}, report.vertices, std::move(made));
  }

  Part track(const Source& source, int fitted_row) {
    const std::span rows(source.tracks.track.data(), source.tracks.size());
    const int row = static_cast<int>(std::ranges::lower_bound(rows, fitted_row) - rows.begin());
    const int* const ids = source.hits.id.data();
    const int end = row + 1 < source.tracks.size() ? source.tracks.first_hit[row + 1] : source.hits.size();
    SelectionReport::Track made{{}, {ids + source.tracks.first_hit[row], ids + end}};
    for (int i = 0; i < ReportedTracks::values; ++i) made.values[i] = source.tracks.value[i][row];
    return once({source.group.tracks, fitted_row, none}, report.tracks, std::move(made));
  }

  template <class Object>
  Part once(std::array<int, 3> origin, std::vector<Object>& objects, std::type_identity_t<Object> object) {
    const auto [entry, is_new] = known.try_emplace(
        origin, Part{std::is_same_v<Object, SelectionReport::Vertex>, static_cast<int>(objects.size())});
    if (is_new) objects.push_back(std::move(object));
    return entry->second;
  }
};

SelectionReport collect_selections(const EventResult& result) {
  SelectionReportBuilder builder;
  for (int line = 0; line < std::ssize(result.sequence.lines); ++line) {
    if (!result.bits.fired(line)) continue;
    std::vector<Part> parts;
    for (const LineGroup& group : result.sequence.line_groups) {
      const auto place = std::ranges::find(group.lines, line);
      if (place == group.lines.end() || group.reported_candidates == none) continue;
      const auto candidates = result.table<ReportedCandidates>(group.reported_candidates);
      const auto tracks = result.table<ReportedTracks>(group.reported_tracks);
      const auto hits = result.table<ReportedHits>(group.reported_hits);
      if (candidates && tracks && hits)
        builder.add_line({group, *candidates, *tracks, *hits}, static_cast<int>(place - group.lines.begin()), parts);
    }
    builder.report.lines.push_back({line + 1, std::move(parts)});
  }
  return std::move(builder.report);
}

}  // namespace

AcceptedEvent judged_event(RawEvent banks, const EventResult& result) {
  return {banks,
          result.state,
          result.bits,
          collect_selections(result),
          result.table<LuminosityCounters>(),
          result.event.is_verified};
}

}  // namespace winnow
