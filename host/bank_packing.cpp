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
  std::size_t bytes = banks.size() * (sizeof(std::uint32_t) + sizeof(BankHeader));
  for (const Bank& bank : banks) bytes += round_up(bank.body.size(), body_alignment);
  return round_up(bytes, memory_alignment);
}

void pack_banks(std::span<const Bank> banks, std::byte* destination) {
  auto* directory = reinterpret_cast<std::uint32_t*>(destination);
  std::size_t offset = banks.size() * sizeof(std::uint32_t);
  for (const Bank& bank : banks) {
    *directory++ = offset;
    *reinterpret_cast<BankHeader*>(destination + offset) = bank.header();
    std::copy(bank.body.begin(), bank.body.end(), destination + offset + sizeof(BankHeader));
    offset += sizeof(BankHeader) + round_up(bank.body.size(), body_alignment);
  }
}

}  // namespace winnow
