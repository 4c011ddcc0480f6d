#include "host/bank_packing.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>

#include "device/backend/runtime.h"
#include "device/event_model/bank_types.h"
#include "device/event_model/raw_banks.h"

namespace winnow {
namespace {

constexpr std::size_t body_alignment = 4;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::optional<Detector> detector_of(int type) {
  switch (type) {
    case bank_type::odin:
      return Detector::odin;
    case bank_type::velo_legacy:
    case bank_type::velo_superpixels:
    case bank_type::velo_retina:
      return Detector::velo;
    case bank_type::ut:
      return Detector::ut;
    case bank_type::scifi:
      return Detector::scifi;
    case bank_type::muon:
      return Detector::muon;
    case bank_type::ecal_packed:
      return Detector::ecal;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::vector<Bank> banks_of(Detector detector, std::span<const Bank> event) {
  std::vector<Bank> banks;
  std::copy_if(event.begin(), event.end(), std::back_inserter(banks),
               [&](const Bank& bank) { return detector_of(bank.type) == detector; });
  const auto before = [](const Bank& a, const Bank& b) {
    return std::tie(a.type, a.source) < std::tie(b.type, b.source);
  };
  if (!std::is_sorted(banks.begin(), banks.end(), before)) std::stable_sort(banks.begin(), banks.end(), before);
  return banks;
}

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
