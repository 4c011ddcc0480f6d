#include "host/banks/bank_packing.h"

#include <cstring>

#include "device/backend/runtime.h"
#include "host/mdf/mdf_format.h"

namespace winnow {

std::size_t packed_bytes(const SortedBanks& banks, Detector detector) {
  std::size_t bytes = 0;
  for (const BankRun& run : banks.of(detector))
    bytes += run.count * sizeof(std::uint32_t) + mdf::padded(run.end - banks.event().offsets[run.first]);
  return (bytes + memory_alignment - 1) / memory_alignment * memory_alignment;
}

void pack_banks(const SortedBanks& banks, Detector detector, std::byte* destination) {
  const IndexedEvent& event = banks.event();
  auto* __restrict directory = reinterpret_cast<std::uint32_t*>(destination);
  std::uint32_t place = banks.count_of(detector) * sizeof(std::uint32_t);
  for (const SortedBanks::Run& run : banks.of(detector)) {
    const std::uint32_t begin = event.offsets[run.first];
    for (const std::uint32_t offset : event.offsets.subspan(run.first, run.count))
      *directory++ = offset - begin + place;
    std::memcpy(destination + place, &event.bytes[begin], run.end - begin);
    reinterpret_cast<BankHeader*>(destination + place)->source = run.head.source;
    place += mdf::padded(run.end - begin);
  }
}

}  // namespace winnow
