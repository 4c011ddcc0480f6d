// All the constants that kernels read, as one block without pointers that is copied to the device at start-up.
#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/conditions/magnet_model.h"
#include "device/conditions/muon_geometry.h"
#include "device/conditions/muon_windows.h"
#include "device/conditions/networks.h"
#include "device/conditions/scattering_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/conditions/ut_geometry.h"
#include "device/conditions/velo_geometry.h"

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
