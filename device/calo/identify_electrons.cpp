// An electron leaves all its energy in a narrow shower on its path. A hadron leaves a part, and spreads it.
#include "device/calo/identify_electrons.h"

#include "device/calo/impact.h"
#include "device/kernel/kernel.h"
#include "device/primitives/network.h"

namespace winnow {
namespace {

constexpr int block_cells = 9;
using Block = CellsAround<block_cells>;
constexpr int nearest = Block::nearest;

struct ElectronIdentifier : Kernel<IdentifyElectrons> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!electron_ids.resize(tracks.size()) || !electron_scores.resize(tracks.size()) ||
        !electron_features.resize(tracks.size())) {
      return Outcome::overflow;
    }
    const auto is_candidate = [&](Lanes track) { return measure(track) > min_energy_over_p; };
    if (!electron_features.resize(team.compact_lanes(tracks.size(), is_candidate, electron_features.track))) {
      return Outcome::overflow;
    }
    team.for_each_lanes(electron_features.size(), [&](Lanes row) { classify(row); });
    return Outcome::done;
  }

  /// Stores and returns each track's E/p, and marks it as no electron for now.
  WINNOW_DEVICE Floats measure(Lanes track) const {
    const Impact impact{track.load(matches.x), track.load(matches.y), track.load(matches.cell)};
    const Floats energy = CellsAround<nearest>(*ecal_geometry, digits, impact).sum(nearest);
    const Floats energy_over_p = energy * abs(track.load(fitted.qop));
    track.store(electron_ids.energy_over_p, energy_over_p);
    track.store(electron_ids.is_electron, Ints{0});
    track.store(electron_scores.electron_score, 0.F);
    track.store(electron_ids.recovery, Floats{1.F});
    return energy_over_p;
  }

  /// The energy of a track's bremsstrahlung, or 0. What lies straight ahead of a stiff track is its own shower.
  WINNOW_DEVICE Floats radiated_energy(Ints track, Floats x, Floats cell_size) const {
    constexpr float min_cells_apart = 1.5F;
    if (bremsstrahlung.size() == 0) return 0.F;
    const Ints velo = gather(tracks.velo_track, track);
    const Mask counts = gather(bremsstrahlung.transverse_energy, velo) >= min_bremsstrahlung_et &&
                        abs(gather(bremsstrahlung.x, velo) - x) > min_cells_apart * cell_size;
    return select(counts, gather(bremsstrahlung.energy, velo), Floats{0.F});
  }

  WINNOW_DEVICE void classify(Lanes row) const {
    const Ints track = row.load_or_first(electron_features.track);
    const Impact impact{gather(matches.x, track), gather(matches.y, track), gather(matches.cell, track)};
    const Block block(*ecal_geometry, digits, impact);
    const Floats qop = gather(fitted.qop, track);
    const Floats inverse_p = abs(qop);
    const Floats core = block.sum(nearest);
    Floats moment_x = 0.F;
    Floats moment_y = 0.F;
    WINNOW_UNROLL
    for (int place = 0; place < nearest; ++place) {
      moment_x = fma(block.energy[place], block.dx[place], moment_x);
      moment_y = fma(block.energy[place], block.dy[place], moment_y);
    }
    // Signed towards the middle of the struck cell, since that is where the mean of a narrow shower lies.
    const Floats inward_x = with_sign_of(moment_x / core, block.dx[0]);
    const Floats inward_y = with_sign_of(moment_y / core, block.dy[0]);
    const Ints cluster = gather(matches.cluster, track);
    const Floats in_cluster = select(cluster != none, gather(clusters.energy, max(cluster, Ints{0})), Floats{0.F});
    const Floats radiated = radiated_energy(track, impact.x, block.size) * inverse_p;

    const auto soft = [](Floats ratio) { return ratio / (1.F + ratio); };
    const std::array<Floats, ElectronFeatures::count> features{
        log(inverse_p * GeV),
        soft(core * inverse_p),
        soft(block.energy[0] * inverse_p),
        soft((block.sum(block_cells) - core) * inverse_p),
        soft(block.energy[3] * inverse_p),
        soft(in_cluster * inverse_p),
        inward_x,
        inward_y,
        abs(block.dx[0]),
        abs(block.dy[0]),
        log(block.size),
        log(gather(ecal_noise->rms, impact.cell) * inverse_p),
        soft(radiated),
        soft(gather(fitted.chi2, track) / to_float(gather(fitted.ndf, track))),
    };
    const Floats log_odds = evaluate(*network, features, row, electron_features.value);
    const auto judge = [&](int electron, float score, float recovery) {
      electron_scores.electron_score[electron] = score;
      if (!(score >= min_probability)) return;
      electron_ids.is_electron[electron] = 1;
      electron_ids.recovery[electron] = recovery;
    };
    for_lanes_in(row.active(), judge, track, probability(log_odds), 1.F + radiated);
  }
};

}  // namespace

void IdentifyElectrons::launch(const Launch& where) const { launch_kernel<ElectronIdentifier>(*this, where); }

}  // namespace winnow
