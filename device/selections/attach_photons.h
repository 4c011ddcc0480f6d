#pragma once

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct AttachPhotons {
  WINNOW_ALGORITHM(AttachPhotons, "Gives each vertex the hard photon with which it points best along its flight");
  WINNOW_INPUT(TwoTrackVertices, vertices, links(track, tracks), links(primary_vertex, primaries));
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(PrimaryVertices, primaries);
  WINNOW_INPUT(Photons, photons);
  WINNOW_OUTPUT(VertexPhotons, vertex_photons, follows(vertices), links(photon, photons));
  WINNOW_PROPERTY(float, min_et, 1500 * MeV, "MeV", "Minimum transverse energy of the photon");
};

}  // namespace winnow
