// The geometries and models of one period, on the host. The device gets those that its algorithms declare, one by one.
#pragma once

#include <string_view>

#include "device/conditions/ecal_geometry.h"
#include "device/conditions/magnet_model.h"
#include "device/conditions/muon_geometry.h"
#include "device/conditions/muon_windows.h"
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
};

/// Whether the condition of this name comes from the geometry folder, and not from a parameter file.
constexpr bool is_from_geometry(std::string_view name) {
  return name.ends_with("_geometry") || name == "beamline" || name == "polarity";
}

/// Calls `visit(name, part)` for each part, with the name under which an algorithm declares it.
template <class SomeConditions, class Visit>
void for_each_condition(SomeConditions& conditions, Visit visit) {
  visit("velo_geometry", conditions.velo);
  visit("beamline", conditions.beamline);
  visit("ut_geometry", conditions.ut);
  visit("scifi_geometry", conditions.scifi);
  visit("muon_geometry", conditions.muon);
  visit("ecal_geometry", conditions.ecal);
  visit("polarity", conditions.polarity);
  visit("magnet_model", conditions.magnet);
  visit("scattering_model", conditions.scattering);
  visit("muon_windows", conditions.muon_windows);
  visit("ecal_noise", conditions.ecal_noise);
}

}  // namespace winnow
