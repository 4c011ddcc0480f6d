#pragma once

#include "host/mdf/mdf_reader.h"
#include "input/detector/geometry_record.h"
#include "input/detector/readout.h"

namespace winnow {

/// The geometry of each period of a run, and the guard against events that belong to none.
class RunGeometry {
 public:
  struct Period {
    std::uint32_t first_run;
    GeometryFiles files;
    GeometryChecksums checksums;
  };

  /// Without a `folder` it is the built-in detector in both polarities, with the readout of the first events. Throws if
  /// none of those fits.
  RunGeometry(std::string folder, MdfReader& input);
  /// For events that are yet to come. The readout is that of the built-in detector.
  RunGeometry(std::string folder, Readout readout);

  /// Stands for all the files and their runs.
  std::uint32_t key() const;
  const std::vector<Period>& periods() const { return periods_; }

  /// `none` unless the event was simulated with that geometry, or is real and the user has named one. A folder
  /// may have another alignment than the simulation had.
  int period_of(const IndexedEvent& event) const;
  /// Throws with the reason why an event has no period.
  [[noreturn]] void refuse(const IndexedEvent& event, const std::string& origin) const;

 private:
  void read_folder();
  void use_built_in(Readout readout);
  int period_for(const IndexedEvent& event, const std::optional<GeometryRecord>& simulated) const;

  std::string folder_;
  std::vector<Period> periods_;
};

}  // namespace winnow
