// Makes the collisions of a bunch crossing, and decays what is short-lived.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

struct GeneratorSettings {
  std::string process = "minbias";
  /// The mean number of proton-proton collisions besides the signal's, elastic ones included. If absent, that of LHCb's
  /// samples, or none for the gun.
  std::optional<double> pile_up;
  /// The mean number of collisions of the beam with the gas in the SMOG2 cell.
  double gas_collisions = 0;
  /// What the process "gun" fires, such as "particle=mu+,p=5:100".
  std::string gun;
  /// A file to take the proton-proton collisions from.
  std::string hepmc;
  /// Where the beams are, in mm.
  double beam_x = 0;
  double beam_y = 0;
  std::uint64_t seed = 0;
};

std::vector<std::string> process_names();

class Generator {
 public:
  /// Throws UsageError for settings that make no sense.
  explicit Generator(const GeneratorSettings& settings);
  ~Generator();

  /// Any thread may call this, once for each `index` from 0 on, in roughly rising order. `random` is that event's own
  /// stream. Throws if the HepMC file is damaged or has run out.
  SimulatedCrossing generate(std::uint64_t index, Random& random) const;

 private:
  struct Sources;
  std::unique_ptr<Sources> sources_;
};

}  // namespace winnow
