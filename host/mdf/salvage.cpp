#include "host/mdf/salvage.h"

#include <utility>

#include "host/mdf/mdf_reader.h"

namespace winnow {

Salvage salvage(const MdfRecord& suspect) {
  // The limit on the memory of all salvaged records, after decompression.
  constexpr std::size_t max_bytes = std::size_t{2} * mdf::max_record_bytes;
  const std::span<const std::byte> stored = suspect.stored();
  Salvage found;
  if (!find_start(peek_into(stored), 1, stored.size())) return found;

  MdfReader reader(suspect, [&](Damage damage) { found.damage.push_back(std::move(damage)); });
  std::size_t bytes = 0;
  for (MdfRecord record; reader.next(record);) {
    try {
      bytes += record.memory_bytes();
      if (bytes > max_bytes) record.fail("too much lies inside a damaged record");
      record.unpack();
      found.records.push_back(std::exchange(record, MdfRecord{}));
    } catch (const DamagedRecord& error) {
      found.damage.push_back(error.damage);
    }
  }
  return found;
}

}  // namespace winnow
