#pragma once

#include <vector>

#include "host/mdf/mdf_record.h"

namespace winnow {

struct Salvage {
  /// The sound records that were found, already unpacked.
  std::vector<MdfRecord> records;
  /// The bytes outside those records. It has a meaning only if any record was found.
  std::vector<Damage> damage;
};

/// Looks for sound records inside one whose checksum is wrong or absent. A record that was cut short by exactly the
/// size of the following ones seems whole to the reader, and has swallowed them.
Salvage salvage(const MdfRecord& suspect);

}  // namespace winnow
