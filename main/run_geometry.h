#pragma once

#include "host/mdf_reader.h"
#include "input/detector/geometry_record.h"

namespace winnow {

/// The geometry of a run, and the guard against events that belong to another.
class RunGeometry {
 public:
  /// Without a `folder` it is the built-in detector, with the polarity of the first event. That event is checked.
  RunGeometry(std::string folder, MdfReader& input);

  const GeometryFiles& files() const { return files_; }

  /// Throws unless the unpacked `record` was simulated with this geometry, or is real and the user has named one.
  void check(const MdfRecord& record) const;

 private:
  std::string folder_;
  GeometryFiles files_;
  GeometryChecksums checksums_;
};

}  // namespace winnow
