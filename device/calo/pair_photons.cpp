#include "device/calo/pair_photons.h"

#include "device/kernel/kernel.h"
#include "device/primitives/math.h"

namespace winnow {
namespace {

struct PhotonPairer : Kernel<PairPhotons> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!partners.resize(photons.size())) return Outcome::overflow;
    team.for_each(photons.size(), [&](int photon) {
      partners.begin[photon] = photon + 1;
      partners.end[photon] = photons.seed_share[photon] >= min_seed_share ? photons.size() : photon + 1;
    });
    const auto make_a_pair = [&](int first) {
      return [&, first](Lanes second) {
        const Floats pt2 =
            square(second.load(photons.px) + photons.px[first]) + square(second.load(photons.py) + photons.py[first]);
        return pt2 >= square(min_pt) && second.load(photons.seed_share) >= min_seed_share;
      };
    };
    const int count = team.compact_windows(photons.size(), partners.begin, partners.end, make_a_pair,
                                           diphotons.capacity(), diphotons.photon[0], diphotons.photon[1]);
    return diphotons.resize(count) ? Outcome::done : Outcome::overflow;
  }
};

}  // namespace

void PairPhotons::launch(const Launch& where) const { launch_kernel<PhotonPairer>(*this, where); }

}  // namespace winnow
