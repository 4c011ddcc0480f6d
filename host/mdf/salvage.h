#pragma once

#include <vector>

#include "host/mdf/mdf_record.h"

namespace winnow {

struct Salvage {
  /// Sound, and unpacked.
  std::vector<MdfRecord> records;
  /// All the other bytes, if there are any such records.
  std::vector<Damage> damage;
};

/// Looks for sound records inside one that has been read, and whose checksum is wrong or absent. A record that was cut
/// short by just the size of those behind it seems whole to the reader, and has swallowed them.
Salvage salvage(const MdfRecord& suspect);

}  // namespace winnow
