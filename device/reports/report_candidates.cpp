#include "device/reports/report_candidates.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

struct CandidateReporter : Kernel<ReportCandidates> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!lists.resize(max(selections.size(), fitted.size()))) return Outcome::overflow;
    const auto has_fired = [&](int row) { return selections.bits[row] != 0; };
    if (!candidates.resize(team.compact(selections.size(), has_fired, lists.row))) return Outcome::overflow;
    if (candidates.size() == 0) return Outcome::done;

    fill(team, fitted.size(), lists.is_used, 0U);
    team.for_each(candidates.size(), [&](int candidate) { write_candidate(candidate); });
    const auto is_used = [&](int track) { return lists.is_used[track] != 0; };
    if (!tracks.resize(team.compact(fitted.size(), is_used, lists.row))) return Outcome::overflow;

    const auto hit_count = [&](int track) {
      int count = 0;
      for_ids_of(lists.row[track], [&](int /*id*/) { ++count; });
      return count;
    };
    if (!hits.resize(team.scan(tracks.size(), hit_count, tracks.first_hit))) return Outcome::overflow;
    team.for_each(tracks.size(), [&](int track) { write_track(track); });
    return Outcome::done;
  }

  /// The candidates are the rows of the most composite table that is connected.
  WINNOW_DEVICE void write_candidate(int place) const {
    const int vertex_count = pairs.size() > 0 ? 2 : vertices.size() > 0 ? 1 : 0;
    const int all = vertex_count == 2 ? pairs.size() : vertex_count == 1 ? vertices.size() : fitted.size();
    const int rows_per_candidate = selections.size() / all;
    const int row = lists.row[place];
    const int candidate = row / rows_per_candidate;
    candidates.first_line[place] = row % rows_per_candidate * LinePlace::lines_per_row;
    candidates.bits[place] = selections.bits[row];

    for (int part = 0; part < ReportedCandidates::max_vertices; ++part) {
      const int vertex = part >= vertex_count ? none : vertex_count == 2 ? pairs.vertex[part][candidate] : candidate;
      candidates.vertex[part][place] = vertex;
      int value = part * ReportedCandidates::vertex_values;
      const auto write = [&](const Column<float>& column) {
        candidates.vertex_value[value++][place] = vertex != none ? column[vertex] : 0.F;
      };
      write(vertices.x);
      write(vertices.y);
      write(vertices.z);
      write(vertices.chi2);
      for (int leg = 0; leg < 2; ++leg) {
        const bool is_the_candidate = vertex_count == 0 && part + leg == 0;
        const int track = vertex != none ? vertices.track[leg][vertex] : is_the_candidate ? candidate : none;
        candidates.track[2 * part + leg][place] = track;
        if (track != none) atomic_or(lists.is_used[track], 1U);
      }
    }
  }

  WINNOW_DEVICE void write_track(int place) const {
    const int track = lists.row[place];
    const float ndf = to_float(fitted.ndf[track]);
    const std::array<float, ReportedTracks::values> values{fitted.z[track],
                                                           fitted.x[track],
                                                           fitted.y[track],
                                                           fitted.tx[track],
                                                           fitted.ty[track],
                                                           fitted.qop[track],
                                                           fitted.chi2[track] / max(ndf, 1.F),
                                                           ndf};
    tracks.track[place] = track;
    WINNOW_UNROLL
    for (int value = 0; value < ReportedTracks::values; ++value) tracks.value[value][place] = values[value];
    int hit = tracks.first_hit[place];
    for_ids_of(track, [&](int id) { hits.id[hit++] = id; });
  }

  template <class Visit>
  WINNOW_DEVICE void for_ids_of(int track, Visit&& visit) const {
    if (downstream_tracks.size() == fitted.size()) {
      for_ids_in(downstream_tracks.ut_hit, track, ut_hits, visit);
      for_ids_in(seeds.hit, downstream_tracks.seed[track], scifi_hits, visit);
    } else if (long_tracks.size() == fitted.size()) {
      for_ids_in(velo_tracks.hit, long_tracks.velo_track[track], velo_hits, visit);
      for_ids_in(long_tracks.ut_hit, track, ut_hits, visit);
      for_ids_in(long_tracks.scifi_hit, track, scifi_hits, visit);
    }
  }

  template <int Layers, class Hits, class Visit>
  WINNOW_DEVICE static void for_ids_in(const Columns<int, Layers>& hit, int row, const Hits& all, Visit& visit) {
    for (int layer = 0; layer < Layers && all.size() > 0; ++layer) {
      if (hit[layer][row] != none) visit(all.id[hit[layer][row]]);
    }
  }
};

}  // namespace

void ReportCandidates::launch(const Launch& where) const { launch_kernel<CandidateReporter>(*this, where); }

}  // namespace winnow
