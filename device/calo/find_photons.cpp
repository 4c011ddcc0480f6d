// A cluster's energy includes pile-up, and its mean position leans to the middle of a cell. Two networks correct both
// from the pattern of the cells around the seed.
#include "device/calo/find_photons.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"

namespace winnow {
namespace {

constexpr int side = PhotonCandidates::side;

struct PhotonFinder : Kernel<FindPhotons> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!candidates.resize(clusters.size()) || !photon_features.resize(clusters.size())) return Outcome::overflow;
    count_tracks();
    const auto is_candidate = [&](Lanes cluster) { return could_be_photon(cluster); };
    const int count = team.compact_lanes(clusters.size(), is_candidate, photon_features.cluster);
    if (!photon_features.resize(count)) return Outcome::overflow;
    team.for_each(count, [&](int row) { fill_block(row); });

    const auto is_hard = [&](Lanes row) { return measure(row) > min_et; };
    if (!photons.resize(team.compact_lanes(count, is_hard, candidates.kept))) return Outcome::overflow;
    team.for_each(photons.size(), [&](int photon) {
      const int row = candidates.kept[photon];
      photons.cluster[photon] = photon_features.cluster[row];
      photons.px[photon] = candidates.momentum[0][row];
      photons.py[photon] = candidates.momentum[1][row];
      photons.pz[photon] = candidates.momentum[2][row];
      photons.seed_share[photon] = clusters.seed_share[photons.cluster[photon]];
    });
    return Outcome::done;
  }

  WINNOW_DEVICE void count_tracks() const {
    fill(team, clusters.size(), candidates.track_count, 0);
    team.for_each(min(matches.size(), tracks.size()), [&](int track) {
      const int cluster = matches.cluster[track];
      if (cluster == none || veto_share * clusters.energy[cluster] * abs(tracks.qop[track]) > 1) return;
      atomic_add(candidates.track_count[cluster], 1);
    });
  }

  WINNOW_DEVICE Mask could_be_photon(Lanes cluster) const {
    const Floats sin_theta = gather_records(ecal_geometry->cell, cluster.load(clusters.seed))[3];
    return cluster.load(candidates.track_count) == 0 && cluster.load(clusters.energy) * sin_theta > min_cluster_et;
  }

  /// Sums the cluster's cells on a grid of the seed's size, whatever their own.
  WINNOW_DEVICE void fill_block(int row) const {
    const int cluster = photon_features.cluster[row];
    const EcalGeometry::Cell& seed = ecal_geometry->cell[clusters.seed[cluster]];
    const float per_x = with_sign_of(1 / seed.size, seed.x);
    const float per_y = with_sign_of(1 / seed.size, seed.y);
    // A larger neighbour's centre is up to 1.5 cells away.
    constexpr float half_window = 1.6F;
    const auto strip = [](float cells_away) { return cells_away > 0.55F ? 2 : cells_away < -0.55F ? 0 : 1; };

    for (int place = 0; place < side * side; ++place) candidates.block[place][row] = 0;
    const int end = cluster + 1 < clusters.size() ? clusters.first_cell[cluster + 1] : cells.size();
    for (int part = clusters.first_cell[cluster]; part < end; ++part) {
      const EcalGeometry::Cell& cell = ecal_geometry->cell[cells.cell[part]];
      const float dx = (cell.x - seed.x) * per_x;
      const float dy = (cell.y - seed.y) * per_y;
      candidates.block[side * strip(dy) + strip(dx)][row] +=
          max(abs(dx), abs(dy)) < half_window ? cells.energy[part] : 0.F;
    }
  }

  /// Computes each candidate's corrected momentum, and returns its transverse energy.
  WINNOW_DEVICE Floats measure(Lanes row) const {
    const EcalGeometry& ecal = *ecal_geometry;
    const Ints seed = gather(clusters.seed, row.load(photon_features.cluster));
    const auto [seed_x, seed_y, size, sin_theta] = gather_records(ecal.cell, seed);
    Floats energy = 0.F;
    WINNOW_UNROLL
    for (int place = 0; place < side * side; ++place) energy += row.load(candidates.block[place]);
    row.store(photon_features.energy, energy);

    std::array<Floats, PhotonFeatures::count> features;
    std::array<Floats, PhotonFeatures::count> transposed;
    const Floats per_energy = 1.F / energy;
    int next = 0;
    WINNOW_UNROLL
    for (; next < side * side; ++next) {
      transposed[next % side * side + next / side] = features[next] =
          sqrt(row.load(candidates.block[next]) * per_energy);
    }
    const auto add = [&](Floats value, Floats exchanged) {
      features[next] = value;
      transposed[next++] = exchanged;
    };
    const auto add_to_both = [&](Floats value) { add(value, value); };
    const Floats noise = gather(ecal_noise->rms, seed);
    const Floats slope_x = abs(seed_x) * (1 / ecal.front.z_at_y0);
    const Floats slope_y = abs(seed_y) * (1 / ecal.front.z_at_y0);
    add(slope_x, slope_y);
    add(slope_y, slope_x);
    add_to_both(size * (1 / ecal.module_size));
    add_to_both(GeV / fma(energy, sin_theta, Floats{GeV}));
    add_to_both(noise / (noise + energy));

    const Floats dx = evaluate(*position_network, features, row, photon_features.value);
    const Floats dy = evaluate(*position_network, transposed, row, photon_features.transposed);
    const Floats corrected = energy * exp(evaluate(*energy_network, features, row, photon_features.value));
    const Floats x = fma(dx, with_sign_of(size, seed_x), seed_x);
    const Floats y = fma(dy, with_sign_of(size, seed_y), seed_y);
    const Floats z = ecal.shower_z(y);
    const Floats scale = (corrected + gather(ecal.seed_offset, seed)) / sqrt(x * x + y * y + z * z);
    row.store(candidates.momentum[0], scale * x);
    row.store(candidates.momentum[1], scale * y);
    row.store(candidates.momentum[2], scale * z);
    return scale * sqrt(x * x + y * y);
  }
};

}  // namespace

void FindPhotons::launch(const Launch& where) const { launch_kernel<PhotonFinder>(*this, where); }

}  // namespace winnow
