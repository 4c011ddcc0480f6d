#include "device/reports/count_luminosity.h"

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/lhcb_id.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/primitives/math.h"

namespace winnow {
namespace {

using Counters = LuminosityCounters;

/// Energies are summed as integers, whose order does not matter.
constexpr float energy_unit = MeV / 64;

struct LuminosityCounter : Kernel<CountLuminosity> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if ((odin.event_type[0] & Odin::luminosity_event) == 0) return Outcome::rejected;
    count_tracks();
    count_vertices();
    list_vertices();
    count_velo_hits();
    count_scifi_hits();
    team.for_each(muon_stations * muon_regions,
                  [&](int region) { luminosity_counters.muon_digits[region] = muon_hits.digit_count[region]; });
    sum_energies();
    return Outcome::done;
  }

  WINNOW_DEVICE void count_tracks() const {
    const Beamline beam = beam_of(states);
    const int fiducial = sum_of(team, states.size(), [&](int track) {
      const float z = states.z[track];
      const float moment =
          (states.x[track] - beam.x_at(z)) * states.ty[track] - (states.y[track] - beam.y_at(z)) * states.tx[track];
      return abs(z) < fiducial_z && square(moment) < square(fiducial_radius) * slope2_of(track) ? 1 : 0;
    });
    team.once([&] {
      luminosity_counters.count[Counters::velo_tracks] = states.size();
      luminosity_counters.count[Counters::fiducial_tracks] = fiducial;
      luminosity_counters.count[Counters::muon_stubs] = muon_stubs.size();
    });

    // Each track is first counted as a backward one.
    Column<int>& by_eta = luminosity_counters.tracks_by_eta;
    fill(team, Counters::eta_bins, by_eta, 0);
    team.for_each(states.size(), [&](int track) { atomic_add(by_eta[eta_bin(-eta_of(track))], 1); });
    team.for_each(exits.size(), [&](int exit) {
      const float eta = eta_of(exits.velo_track[exit]);
      atomic_add(by_eta[eta_bin(-eta)], -1);
      atomic_add(by_eta[eta_bin(eta)], 1);
    });
  }

  WINNOW_DEVICE float slope2_of(int track) const { return square(states.tx[track]) + square(states.ty[track]); }

  WINNOW_DEVICE float eta_of(int track) const {
    constexpr float min_slope2 = 1e-12F;
    const float slope2 = max(slope2_of(track), min_slope2);
    return log((1 + sqrt(1 + slope2)) / sqrt(slope2));
  }

  WINNOW_DEVICE static int eta_bin(float eta) {
    const std::array<float, Counters::eta_bins - 1> edges{-4, -3, -2, 2, 3, 4, 5};
    int bin = 0;
    for (const float edge : edges) bin += eta >= edge ? 1 : 0;
    return bin;
  }

  /// The vertices are in order of z, so always taking the first would shift the luminous region.
  WINNOW_DEVICE int chosen_vertex() const { return static_cast<int>(event.id.event % max(vertices.size(), 1)); }

  WINNOW_DEVICE void count_vertices() const {
    const Beamline beam = beam_of(states);
    const int fiducial = sum_of(team, vertices.size(), [&](int vertex) {
      const float z = vertices.z[vertex];
      const float radius2 = square(vertices.x[vertex] - beam.x_at(z)) + square(vertices.y[vertex] - beam.y_at(z));
      return abs(z) < fiducial_z && radius2 < square(fiducial_radius) ? 1 : 0;
    });
    team.once([&] {
      luminosity_counters.count[Counters::vertices] = vertices.size();
      luminosity_counters.count[Counters::fiducial_vertices] = fiducial;
      const int chosen = chosen_vertex();
      luminosity_counters.vertex_position[0] = vertices.size() > 0 ? vertices.x[chosen] : 0.F;
      luminosity_counters.vertex_position[1] = vertices.size() > 0 ? vertices.y[chosen] : 0.F;
      luminosity_counters.vertex_position[2] = vertices.size() > 0 ? vertices.z[chosen] : 0.F;
    });
  }

  WINNOW_DEVICE void list_vertices() const {
    team.for_each(Counters::listed_vertices, [&](int place) {
      luminosity_counters.vertex_z[place] =
          place < vertices.size() ? vertices.z[(chosen_vertex() + place) % vertices.size()] : 0.F;
    });
  }

  /// The sensors next to the beam have even numbers.
  WINNOW_DEVICE void count_velo_hits() const {
    Column<int>& counts = luminosity_counters.velo_hits;
    fill(team, counts.size(), counts, 0);
    team.for_each(velo_hits.size(), [&](int hit) {
      const int id = velo_hits.id[hit];
      const int plane = id >> lhcb_id::velo_plane_shift & lhcb_id::velo_plane_mask;
      atomic_add(counts[2 * plane + (id >> lhcb_id::velo_sensor_shift & 1)], 1);
    });
  }

  WINNOW_DEVICE void count_scifi_hits() const {
    using namespace scifi_channel;
    Column<int>& counts = luminosity_counters.scifi_hits;
    fill(team, counts.size(), counts, 0);
    team.for_each(scifi_hits.size(), [&](int hit) {
      const int channel = (scifi_hits.id[hit] & lhcb_id::channel_mask) - first;
      const int side = channel / first * 2 + (channel >> side_shift & 1);
      const int module = min(channel >> module_shift & 7, Counters::scifi_modules - 1);
      atomic_add(counts[side * Counters::scifi_modules + module], 1);
    });
  }

  WINNOW_DEVICE void sum_energies() const {
    const float total = sum_cells(0, EcalGeometry::cells, [](const EcalGeometry::Cell& /*cell*/) { return 1.F; });
    team.once([&] { luminosity_counters.ecal_energy[0] = total; });
    for (int part = 0; part < 2 * Counters::ecal_areas; ++part) {
      const int area = part / 2;
      const int end =
          area + 1 < Counters::ecal_areas ? EcalGeometry::areas()[area + 1].first_cell : EcalGeometry::cells;
      const float sum = sum_cells(EcalGeometry::areas()[area].first_cell, end, [&](const EcalGeometry::Cell& cell) {
        return (cell.y > 0) == (part % 2 == 1) ? cell.sin_theta : 0.F;
      });
      team.once([&] { luminosity_counters.ecal_transverse_energy[part] = sum; });
    }
  }

  template <class Weight>
  WINNOW_DEVICE float sum_cells(int begin, int end, Weight&& weight) const {
    const auto units_in = [&](int index) -> std::int64_t {
      const int adc = ecal_digits.adc[begin + index];
      const EcalGeometry::Cell& cell = ecal_geometry->cell[begin + index];
      const float energy =
          ecal_geometry->gain[begin + index] * (to_float(adc) - ecal_geometry->pedestal) * weight(cell);
      return adc == EcalDigits::absent ? 0 : to_int(floor(energy / energy_unit + 0.5F));
    };
    const auto add = [](std::int64_t a, std::int64_t b) { return a + b; };
    return energy_unit * static_cast<float>(team.reduce(end - begin, std::int64_t{0}, units_in, add));
  }
};

}  // namespace

void CountLuminosity::launch(const Launch& where) const { launch_kernel<LuminosityCounter>(*this, where); }

}  // namespace winnow
