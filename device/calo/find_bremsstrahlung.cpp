// An electron radiates along its path, and before the magnet that path is straight.
#include "device/calo/find_bremsstrahlung.h"

#include "device/calo/impact.h"
#include "device/kernel/kernel.h"

namespace winnow {
namespace {

using Block = CellsAround<4>;

struct BremsstrahlungFinder : Kernel<FindBremsstrahlung> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!bremsstrahlung.resize(tracks.size())) return Outcome::overflow;
    team.for_each(tracks.size(), [&](int track) { store(track, 0, 0, 0); });
    team.for_each_lanes(exits.size(), [&](Lanes exit) { look_ahead(exit); });
    return Outcome::done;
  }

  WINNOW_DEVICE void store(int track, float x, float energy, float transverse_energy) const {
    bremsstrahlung.x[track] = x;
    bremsstrahlung.energy[track] = energy;
    bremsstrahlung.transverse_energy[track] = transverse_energy;
  }

  WINNOW_DEVICE void look_ahead(Lanes exit) const {
    const Floats tx = exit.load(exits.tx);
    const Floats ty = exit.load(exits.ty);
    const Impact impact = impact_of(*ecal_geometry, exit.load(exits.x0), exit.load(exits.y0), tx, ty);
    const Floats energy = Block(*ecal_geometry, digits, impact).sum(Block::nearest);
    const Floats slope2 = square(tx) + square(ty);
    for_lanes_in(
        exit.active(), [&](int track, float x, float sum, float transverse) { store(track, x, sum, transverse); },
        exit.load(exits.velo_track), impact.x, energy, energy * sqrt(slope2 / (1.F + slope2)));
  }
};

}  // namespace

void FindBremsstrahlung::launch(const Launch& where) const { launch_kernel<BremsstrahlungFinder>(*this, where); }

}  // namespace winnow
