#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/ecal_digits.h"
#include "device/event_model/odin.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/reports.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct CountLuminosity {
  WINNOW_FILTER(CountLuminosity, "Passes the luminosity events, and counts what the luminosity summary holds");
  WINNOW_INPUT(Odin, odin);
  WINNOW_INPUT(VeloStates, states);
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_INPUT(ScifiHits, scifi_hits);
  WINNOW_INPUT(MuonHits, muon_hits);
  WINNOW_INPUT(MuonStubs, muon_stubs);
  WINNOW_INPUT(EcalDigits, ecal_digits);
  WINNOW_INPUT(EndVeloStates, exits, links(velo_track, states));
  WINNOW_INPUT(VeloHits, velo_hits);
  WINNOW_OUTPUT(LuminosityCounters, luminosity_counters, own_rows);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_PROPERTY(float, fiducial_z, 300 * mm, "mm", "Half the length of the fiducial volume");
  WINNOW_PROPERTY(float, fiducial_radius, 3 * mm, "mm", "Radius of the fiducial volume about the beam");
};

}  // namespace winnow
