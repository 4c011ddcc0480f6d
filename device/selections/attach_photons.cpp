#include "device/selections/attach_photons.h"

#include "device/kernel/kernel.h"
#include "device/particles/photon_quantities.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

struct PhotonAttacher : Kernel<AttachPhotons> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!vertex_photons.resize(vertices.size())) return Outcome::overflow;
    const bool has_hard_photon = any_of(team, photons.size(), [&](int photon) { return is_hard(photon); });
    team.for_each_lanes(vertices.size(), [&](Lanes vertex) {
      const Ints row = min(vertex.index(), Ints{vertices.size() - 1});
      vertex.store(vertex_photons.photon, has_hard_photon ? best_photon(row) : Ints{none});
    });
    return Outcome::done;
  }

  WINNOW_DEVICE bool is_hard(int photon) const {
    return square(photons.px[photon]) + square(photons.py[photon]) >= square(min_et);
  }

  WINNOW_DEVICE Ints best_photon(Ints row) const {
    const quantity::Flight flight = quantity::flight(vertices, primaries, row);
    const Vector3 charged = quantity::momentum(vertices, tracks, row);
    Ints best = none;
    Floats best_miss2 = infinity;
    for (int photon = 0; photon < photons.size(); ++photon) {
      if (!is_hard(photon)) continue;
      const Vector3 total = charged + Vector3{photons.px[photon], photons.py[photon], photons.pz[photon]};
      const Floats miss2 = length_squared(cross(total, flight.path())) / length_squared(total);
      best = select(flight.exists && miss2 < best_miss2, Ints{photon}, best);
      best_miss2 = min(miss2, best_miss2);
    }
    return best;
  }
};

}  // namespace

void AttachPhotons::launch(const Launch& where) const { launch_kernel<PhotonAttacher>(*this, where); }

}  // namespace winnow
