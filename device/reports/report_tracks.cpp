#include "device/reports/report_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

struct TrackReporter : Kernel<ReportTracks> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    const auto has_fired = [&](int word) { return event_bits.decisions()[word] != 0; };
    if (!any_of(team, event_bits.layout.line_words, has_fired)) return Outcome::done;
    if (!reported_tracks.resize(fitted.size())) return Outcome::overflow;

    const auto hit_count = [&](int track) {
      int count = 0;
      for_ids_of(track, [&](int /*id*/) { ++count; });
      return count;
    };
    if (!reported_hits.resize(team.scan(reported_tracks.size(), hit_count, reported_tracks.first_hit)))
      return Outcome::overflow;
    team.for_each(reported_tracks.size(), [&](int track) { write_track(track); });
    return Outcome::done;
  }

  WINNOW_DEVICE void write_track(int track) const {
    const float ndf = to_float(fitted.ndf[track]);
    const std::array<float, ReportedTracks::values> values{fitted.z[track],
                                                           fitted.x[track],
                                                           fitted.y[track],
                                                           fitted.tx[track],
                                                           fitted.ty[track],
                                                           fitted.qop[track],
                                                           fitted.chi2[track] / max(ndf, 1.F),
                                                           ndf};
    WINNOW_UNROLL
    for (int value = 0; value < ReportedTracks::values; ++value) reported_tracks.value[value][track] = values[value];
    int hit = reported_tracks.first_hit[track];
    for_ids_of(track, [&](int id) { reported_hits.id[hit++] = id; });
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

void ReportTracks::launch(const Launch& where) const { launch_kernel<TrackReporter>(*this, where); }

}  // namespace winnow
