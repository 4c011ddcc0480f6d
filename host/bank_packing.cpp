#include "host/bank_packing.h"

#include <algorithm>
#include <cstring>

#include "device/backend/runtime.h"
#include "device/event_model/raw_banks.h"

namespace winnow {
namespace {

constexpr std::size_t body_alignment = 4;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace

std::size_t packed_bytes(std::span<const Bank> banks) {
  std::size_t bytes = banks.size() * sizeof(BankEntry);
  for (const Bank& bank : banks) bytes += round_up(bank.body.size(), body_alignment);
  return round_up(bytes, memory_alignment);
}

void pack_banks(std::span<const Bank> banks, std::byte* destination) {
  std::byte* next_entry = destination;
  std::size_t offset = banks.size() * sizeof(BankEntry);
  for (const Bank& bank : banks) {
    const BankEntry entry{.offset = static_cast<std::uint32_t>(offset),
                          .bytes = static_cast<std::uint16_t>(bank.body.size()),
                          .source = static_cast<std::uint16_t>(bank.source),
                          .type = static_cast<std::uint16_t>(bank.type),
                          .version = static_cast<std::uint16_t>(bank.version)};
    std::memcpy(next_entry, &entry, sizeof entry);
    std::copy(bank.body.begin(), bank.body.end(), destination + offset);
    next_entry += sizeof entry;
    offset += round_up(bank.body.size(), body_alignment);
  }
}

}  // namespace winnow
