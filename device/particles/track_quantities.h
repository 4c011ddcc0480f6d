// Quantities of Velo tracks and of fitted tracks.
#pragma once

#include "device/event_model/calo.h"
#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/particles/kinematics.h"
#include "device/particles/quantity.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Floats hit_count(const VeloTracks& tracks, Ints row) {
  return to_float(gather(tracks.hit_count, row));
}

WINNOW_DEVICE inline Floats z(const VeloStates& states, Ints row) { return gather(states.z, row); }

WINNOW_DEVICE inline Vector3 direction(const FittedTracks& tracks, Ints row) {
  return {gather(tracks.tx, row), gather(tracks.ty, row), 1.F};
}

WINNOW_DEVICE inline Vector3 momentum(const FittedTracks& tracks, Ints row) {
  const Vector3 along = direction(tracks, row);
  return 1.F / (abs(gather(tracks.qop, row)) * length(along)) * along;
}

WINNOW_DEVICE inline Floats p(const FittedTracks& tracks, Ints row) { return 1.F / abs(gather(tracks.qop, row)); }
WINNOW_DEVICE inline Floats charge(const FittedTracks& tracks, Ints row) {
  return with_sign_of(Floats{1.F}, gather(tracks.qop, row));
}
WINNOW_DEVICE inline Floats z(const FittedTracks& tracks, Ints row) { return gather(tracks.z, row); }

WINNOW_DEVICE inline Floats chi2_per_ndf(const FittedTracks& tracks, Ints row) {
  return gather(tracks.chi2, row) / to_float(gather(tracks.ndf, row));
}

WINNOW_DEVICE inline Floats ip(const ImpactParameters& impacts, Ints row) {
  const Floats distance = gather(impacts.distance, row);
  return only_where(distance >= 0.F, distance);
}

WINNOW_DEVICE inline Floats chi2_ip(const ImpactParameters& impacts, Ints row) {
  const Floats chi2 = gather(impacts.chi2, row);
  return only_where(chi2 >= 0.F, chi2);
}

/// The z of a track's or a vertex's own primary vertex.
template <class Candidates>
WINNOW_DEVICE Floats primary_z(const Candidates& candidates, const PrimaryVertices& primaries, Ints row) {
  const Ints own = gather(candidates.primary_vertex, row);
  return only_where(own != none, gather(primaries.z, max(own, Ints{0})));
}

WINNOW_DEVICE inline Mask is_muon(const MuonIds& muons, Ints row) { return gather(muons.is_muon, row) != 0; }
WINNOW_DEVICE inline Mask is_electron(const ElectronIds& electrons, Ints row) {
  return gather(electrons.is_electron, row) != 0;
}
WINNOW_DEVICE inline Floats energy_over_p(const ElectronIds& electrons, Ints row) {
  return gather(electrons.energy_over_p, row);
}
WINNOW_DEVICE inline Floats recovered_pt(const FittedTracks& tracks, const ElectronIds& electrons, Ints row) {
  return pt(momentum(tracks, row)) * gather(electrons.recovery, row);
}
WINNOW_DEVICE inline Floats muon_score(const MuonScores& scores, Ints row) { return gather(scores.muon_score, row); }
WINNOW_DEVICE inline Floats electron_score(const ElectronScores& scores, Ints row) {
  return gather(scores.electron_score, row);
}
WINNOW_DEVICE inline Floats ghost_probability(const GhostProbabilities& ghosts, Ints row) {
  return gather(ghosts.ghost_probability, row);
}

/// The number of primary vertices in the event, whatever the candidate.
WINNOW_DEVICE inline Floats primary_vertex_count(const PrimaryVertices& primaries, Ints /*row*/) {
  return to_float(primaries.size());
}

}  // namespace winnow::quantity
