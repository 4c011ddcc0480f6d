// Long particles carried through the field and thin layers of material: the sample that the magnet model is fitted to.
#pragma once

#include <cstdint>
#include <vector>

#include "device/conditions/conditions.h"
#include "input/field/propagation.h"

namespace winnow {

struct ToyPath {
  /// The line that a Velo fit would give, as a state at z = 0.
  TrackState velo;
  /// The state at each layer of the UT, and of the SciFi.
  std::vector<TrackState> ut;
  std::vector<TrackState> scifi;
};

struct ToyTrack {
  double signed_inverse_p;  // as in MagnetModel
  /// The same particle twice: alone in the field, and with scattering and the errors of measurement.
  ToyPath ideal;
  ToyPath measured;
};

/// The mean energy loss before the magnet, which the toy tracks leave out. It is the one that shifts 2.6 GeV and
/// 3.9 GeV particles by 11 mm and 3.6 mm in the SciFi, as in LHCb's simulation.
inline constexpr float energy_loss_mev = 15;

/// Tracks that stay inside the SciFi, at the layers of `detector`. Throws if the field is not that of a spectrometer
/// like LHCb's.
std::vector<ToyTrack> make_toy_tracks(const Field& field, const Conditions& detector, int count,
                                      std::uint64_t random_seed);

}  // namespace winnow
