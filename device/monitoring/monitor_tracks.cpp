#include "device/monitoring/monitor_tracks.h"

#include "device/event_model/pdg.h"
#include "device/kernel/kernel.h"
#include "device/particles/vertex_quantities.h"

namespace winnow {
namespace {

using namespace quantity;

constexpr float pion_mass = pdg::track_mass(pdg::pion);
constexpr float kaon_mass = pdg::track_mass(pdg::kaon);
constexpr float muon_mass = pdg::track_mass(pdg::muon);

/// Fills only the masses within the histogram's range, since the rest say nothing about the peak.
WINNOW_DEVICE void fill_peak(EventHistogram& histogram, Mask wanted, Floats masses) {
  fill(histogram, wanted && masses >= histogram.binning.low && masses < histogram.binning.high, masses);
}

struct TrackMonitor : Kernel<MonitorTracks> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    TrackHistograms& out = track_histograms;
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      const Ints row = min(track.index(), Ints{tracks.size() - 1});
      fill(out.track_pt_mev, track.active(), pt(momentum(tracks, row)));
      fill(out.track_eta, track.active(), eta(direction(tracks, row)));
    });
    team.for_each_lanes(vertices.size(), [&](Lanes vertex) { fill_peaks(vertex); });
    return Outcome::done;
  }

  WINNOW_DEVICE void fill_peaks(Lanes vertex) const {
    TrackHistograms& out = track_histograms;
    const Ints row = min(vertex.index(), Ints{vertices.size() - 1});
    const Vector3 a = track_momentum(vertices, tracks, row, 0);
    const Vector3 b = track_momentum(vertices, tracks, row, 1);
    const Mask is_neutral = vertex.active() && opposite_charges(vertices, tracks, row);

    const Mask is_dimuon = is_neutral && both(vertices.track, row, [&](Ints track) { return is_muon(muons, track); });
    if (any(is_dimuon)) fill_peak(out.jpsi_mass_mev, is_dimuon, pair_mass(a, b, muon_mass, muon_mass));

    const Flight from_primary = flight(vertices, primaries, row);
    const Mask flies = is_neutral && flight_chi2(from_primary) > min_flight_chi2 &&
                       direction_cosine(from_primary, a + b) > min_direction_cosine;
    if (!any(flies)) return;
    fill_peak(out.ks_mass_mev, flies, pair_mass(a, b, pion_mass, pion_mass));
    const Mask is_hard = flies && transverse_length(a + b) > min_charm_pt;
    fill_peak(out.d0_mass_mev, is_hard, pair_mass(a, b, kaon_mass, pion_mass));
    fill_peak(out.d0_mass_mev, is_hard, pair_mass(a, b, pion_mass, kaon_mass));
  }
};

}  // namespace

void MonitorTracks::launch(const Launch& where) const { launch_kernel<TrackMonitor>(*this, where); }

}  // namespace winnow
