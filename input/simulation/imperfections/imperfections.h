// How the simulated detector differs from what its conditions say.
#pragma once

#include "host/geometry/movements.h"
#include "input/simulation/imperfections/imperfection_settings.h"
#include "input/simulation/imperfections/readout_faults.h"

namespace winnow {

class Imperfections {
 public:
  /// None.
  Imperfections() = default;
  /// Draws what is random. Throws UsageError for settings that make no sense for these files.
  Imperfections(const ImperfectionSettings& settings, const GeometryFiles& nominal);

  /// The files with the elements and the beam where they really are.
  GeometryFiles true_geometry(const GeometryFiles& nominal) const;

  const ReadoutFaults& readout() const { return readout_; }
  bool is_velo_open() const { return is_velo_open_; }

  /// All that was done, with the random amounts as they came out. docs/simulation.md has the keys.
  std::string json() const;

 private:
  Movements movements_;
  /// What is added to the beam's x, y, tx and ty.
  std::optional<std::array<double, 4>> beam_shift_;
  ReadoutFaults readout_;
  bool is_velo_open_ = false;
};

}  // namespace winnow
