// Makes the collisions of a bunch crossing, and decays what is short-lived.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/conditions/velo_geometry.h"
#include "input/generator/gun.h"
#include "input/generator/particle.h"
#include "input/generator/signals.h"

namespace winnow {

struct GeneratorSettings {
  /// The pile-up of LHCb's samples, for a luminosity of 2·10³³ / cm² / s.
  static constexpr double nominal_pile_up = 7.6;

  std::string process = "minbias";
  /// A decay descriptor, or a HepMC3 file with a decay in each event. Either takes the place of a process.
  std::string decay;
  std::string signal_file;
  /// The mean number of proton-proton collisions besides the signal's, elastic ones included. If absent, the nominal
  /// one, or none for the gun.
  std::optional<double> pile_up;
  /// The mean number of collisions of the beam with the gas in the SMOG2 cell.
  double gas_collisions = 0;
  /// What the process "gun" fires.
  std::string gun;
};

/// The names of all processes, with commas between them.
std::string process_names();

/// The event generator. Threads may share one.
class Generator {
 public:
  /// Throws UsageError for settings that make no sense.
  Generator(const GeneratorSettings& settings, Beamline beamline);

  double pile_up() const { return pile_up_; }

  /// Adds the signal and the gas to these proton-proton collisions, and spreads all along the beam. `signal` is the
  /// event of the signal's file, if there is one.
  SimulatedCrossing generate(const std::vector<SimulatedParticles>& pile_up, const RecordedParticles& signal,
                             Random& random) const;

 private:
  Vector3d draw_point(double z, Random& random) const;

  SimulatedParticles signal_collision(const RecordedParticles& recorded, Random& random) const;

  std::optional<DecayDescriptor> decay_;
  bool has_signal_file_;
  std::optional<Gun> gun_;
  double pile_up_;
  double gas_collisions_;
  Beamline beamline_;
};

}  // namespace winnow
