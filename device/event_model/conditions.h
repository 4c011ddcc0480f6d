// All the constants that kernels read, as one block without pointers that is copied to the device at start-up.
#pragma once

#include "device/event_model/ecal_geometry.h"
#include "device/event_model/magnet_model.h"
#include "device/event_model/muon_geometry.h"
#include "device/event_model/muon_windows.h"
#include "device/event_model/networks.h"
#include "device/event_model/scattering_model.h"
#include "device/event_model/scifi_geometry.h"
#include "device/event_model/ut_geometry.h"
#include "device/event_model/velo_geometry.h"

namespace winnow {

struct Conditions {
  // From the geometry folder. A detector that the sequence does not read stays zero.
  VeloGeometry velo;
  Beamline beamline;
  UtGeometry ut;
  ScifiGeometry scifi;
  MuonGeometry muon;
  EcalGeometry ecal;
  float polarity;  // −1 for magnet down, +1 for magnet up

  // From the parameter files.
  MagnetModel magnet;
  ScatteringModel scattering;
  MuonWindows muon_windows;
  EcalNoise ecal_noise;
  Networks networks;
};

}  // namespace winnow
