// What a seed says about its particle, one seed in each lane.
#pragma once

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/seeds.h"
#include "device/tracking/scifi_path.h"

namespace winnow {

/// The line from the origin, and the offset from it, that lead to a given state at the SciFi's reference plane.
struct Pointing {
  WINNOW_DEVICE Pointing(const PathModel& model, Floats x, Floats y, Floats tx, int refinements)
      : slope(model.slope[0]), y_lever(model.z_reference) {
    for (int round = 0;; ++round) {
      offset = (tx - x * (1 / model.z_reference)) / (slope - 1 / model.z_reference);
      line = {0.F, 0.F, (x - offset) * (1 / model.z_reference), y / y_lever};
      if (round == refinements) return;
      const EvenTerms<Floats> terms(line.tx, line.ty, offset * (1 / model.typical_offset));
      // Far outside the fitted range, the polynomials mean nothing.
      slope = clamp(terms.sum(load_aligned(model.slope)), 0.8F * model.slope[0], 1.25F * model.slope[0]);
      y_lever = clamp(terms.sum(load_aligned(model.y_shift)), -0.2F * model.z_reference, 0.2F * model.z_reference) +
                model.z_reference;
    }
  }

  ExitLine line;
  Floats offset;
  /// The lines before and after the magnet cross 1 / slope in front of the reference plane.
  Floats slope;
  /// y at the reference plane is that of `line` at this z.
  Floats y_lever;
};

/// The `Pointing` of seeds, whose columns are read as `read(column)`.
template <class Read>
WINNOW_DEVICE Pointing pointing_of(const PathModel& model, const ScifiSeeds& seeds, Read&& read) {
  constexpr int refinements = 2;
  return {model, read(seeds.x), read(seeds.y), read(seeds.tx), refinements};
}

WINNOW_DEVICE inline ScifiPath path_of_seed(const PathModel& model, const ScifiSeeds& seeds, Ints seed) {
  ScifiPath path;
  path.z_reference = model.z_reference;
  path.signed_inverse_p = gather(seeds.signed_inverse_p, seed);
  path.x = gather(seeds.x, seed);
  path.tx = gather(seeds.tx, seed);
  path.curvature = gather(seeds.curvature, seed);
  path.cubic = gather(seeds.cubic, seed);
  path.y = gather(seeds.y, seed);
  path.ty = gather(seeds.ty, seed);
  return path;
}

/// q/p in 1/MeV at the Velo, from the signed 1/p in the magnet and the energy that was lost before it.
WINNOW_DEVICE inline Floats qop_of(Floats signed_inverse_p, const MagnetModel& magnet, float polarity) {
  const Floats inverse_p = abs(signed_inverse_p) / fma(abs(signed_inverse_p), magnet.energy_loss, GeV);
  return with_sign_of(inverse_p, -polarity * signed_inverse_p);
}

/// The inverse of `qop_of`.
WINNOW_DEVICE inline Floats signed_inverse_p_of(Floats qop, const MagnetModel& magnet, float polarity) {
  return -polarity * GeV * qop / fma(abs(qop), -magnet.energy_loss, 1.F);
}

/// Gives tracks their state at the last SciFi layer, from which they go on to the ECAL and the muon stations.
WINNOW_DEVICE inline void store_end_state(LongTracks& tracks, Lanes rows, Floats qop, const ScifiPath& path,
                                          const ScifiGeometry& scifi) {
  const float z = scifi.layer[scifi_layers - 1].z;
  const float t = z - path.z_reference;
  rows.store(tracks.qop, qop);
  rows.store(tracks.x, path.x_at(t));
  rows.store(tracks.y, path.y_at(t));
  rows.store(tracks.z, z);
  rows.store(tracks.tx, path.tx_at(t));
  rows.store(tracks.ty, path.ty);
}

}  // namespace winnow
