#include "host/mdf/indexed_event.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "device/event_model/banks/bank_types.h"
#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

using Bytes = std::span<const std::byte>;

/// The readout may put a copy of the record's header among the banks.
bool is_header_copy(const BankHeader& header) {
  return header.type == bank_type::daq && header.version == mdf::header_copy_version;
}

BankHeader checked_header(Bytes rest, std::size_t banks_before) {
  const auto fail = [&](const char* cause) {
    throw std::runtime_error(fmt::format("bank {} {}", banks_before + 1, cause));
  };
  if (banks_before == mdf::max_banks) fail("is beyond the limit");
  if (rest.size() < sizeof(BankHeader)) fail("is cut short");
  const auto header = mdf::load<BankHeader>(rest);
  if (header.magic != BankHeader::expected_magic || header.bytes < sizeof header) fail("has a bad header");
  if (header.bytes > rest.size()) fail("is cut short");
  return header;
}

Bank bank_at(Bytes rest) {
  const auto header = mdf::load<BankHeader>(rest);
  return {header.type, header.version, header.source, rest.first(header.bytes).subspan(sizeof header)};
}

/// Scratch space for one walk over the bank headers of a record. It is sized for `mdf::max_banks`, but only the part
/// that is used takes physical memory.
class Walk {
 public:
  void clear() { bank_count_ = run_count_ = 0; }
  std::span<const std::uint32_t> offsets() const { return {offsets_.data(), bank_count_}; }
  std::span<const BankRun> runs() const { return {runs_.data(), run_count_}; }

  IndexedEvent add(Bytes crossing) {
    const std::size_t first_bank = bank_count_;
    const std::size_t first_run = run_count_;
    for (std::size_t offset = 0; offset < crossing.size();) {
      const BankHeader header = checked_header(crossing.subspan(offset), bank_count_);
      if (is_header_copy(header)) {
        offset += mdf::padded(header.bytes);
        continue;
      }
      BankRun& run = runs_[run_count_++] = follow_run(crossing, offset);
      run.first = static_cast<int>(bank_count_ - first_bank);
      bank_count_ += run.count;
      offset = mdf::padded(run.end);
    }
    return {crossing, offsets().subspan(first_bank), runs().subspan(first_run)};
  }

 private:
  /// The run of banks that starts with the valid header at `offset`. Each further header is tested as one word, and any
  /// mismatch ends the run.
  BankRun follow_run(Bytes crossing, std::size_t offset) {
    constexpr auto shared_bits = std::bit_cast<std::uint64_t>(BankHeader{0xFFFF, 0, 0xFF, 0xFF, 0xFF00});
    constexpr int source_shift = 8 * offsetof(BankHeader, source);
    // The headers lie too far apart for the processor to see a pattern in time.
    constexpr std::size_t prefetched_bytes = 1024;
    const std::byte* const bytes = crossing.data();
    const auto size_at = [&](std::size_t place) {
      return mdf::load<std::uint16_t>({bytes + place + offsetof(BankHeader, bytes), sizeof(std::uint16_t)});
    };

    const auto first = mdf::load<std::uint64_t>(crossing.subspan(offset));
    std::uint32_t* const begin = &offsets_[bank_count_];
    std::uint32_t* next = begin;
    std::uint64_t source = first >> source_shift;
    std::size_t size = size_at(offset);
    std::size_t sizes = 0;
    std::size_t end = 0;
    while (true) {
      *next++ = offset;
      sizes += size;
      end = offset + size;
      offset = mdf::padded(end);
      if (offset + sizeof(BankHeader) > crossing.size() || next == offsets_.end()) break;
      __builtin_prefetch(bytes + offset + prefetched_bytes);
      const auto word = mdf::load<std::uint64_t>({bytes + offset, sizeof(BankHeader)});
      size = size_at(offset);
      if (((word ^ first) & shared_bits) != 0 || word >> source_shift <= source) break;
      if (size < sizeof(BankHeader) || offset + size > crossing.size()) break;
      source = word >> source_shift;
    }
    const auto count = static_cast<int>(next - begin);
    return {.count = count,
            .end = static_cast<std::uint32_t>(end),
            .body_bytes = static_cast<std::uint32_t>(sizes - count * sizeof(BankHeader))};
  }

  std::size_t bank_count_;
  std::size_t run_count_;
  std::array<std::uint32_t, mdf::max_banks> offsets_;
  std::array<BankRun, mdf::max_banks> runs_;
};

template <class T>
PooledArray<T> copy_of(std::span<const T> values, std::pmr::memory_resource* memory) {
  PooledArray<T> copy(values.size(), memory);
  std::copy(values.begin(), values.end(), copy.values().begin());
  return copy;
}

}  // namespace

Bank IndexedEvent::operator[](int index) const { return bank_at(bytes.subspan(offsets[index])); }

std::optional<Bank> IndexedEvent::find(int type) const {
  for (const BankRun& run : runs) {
    if (const Bank bank = (*this)[run.first]; bank.type == type) return bank;
  }
  return std::nullopt;
}

std::vector<Bank> IndexedEvent::banks() const {
  std::vector<Bank> all(offsets.size());
  for (int index = 0; index < std::ssize(all); ++index) all[index] = (*this)[index];
  return all;
}

BankIndex::BankIndex(std::span<const Bytes> crossings, std::pmr::memory_resource* memory, bool is_verified)
    : events_(crossings.size(), memory) {
  thread_local const auto walk = std::make_unique_for_overwrite<Walk>();
  walk->clear();
  std::transform(crossings.begin(), crossings.end(), events_.values().begin(),
                 [](Bytes crossing) { return walk->add(crossing); });

  offsets_ = copy_of(walk->offsets(), memory);
  runs_ = copy_of(walk->runs(), memory);
  for (IndexedEvent& event : events_.values()) {
    event.is_verified = is_verified;
    event.offsets = offsets_.values().subspan(event.offsets.data() - walk->offsets().data(), event.offsets.size());
    event.runs = runs_.values().subspan(event.runs.data() - walk->runs().data(), event.runs.size());
  }
}

std::optional<Bank> take_first_bank(Bytes& rest) {
  while (!rest.empty()) {
    const BankHeader header = checked_header(rest, 0);
    const Bank bank = bank_at(rest);
    rest = rest.subspan(std::min(mdf::padded(header.bytes), rest.size()));
    if (!is_header_copy(header)) return bank;
  }
  return std::nullopt;
}

OwnedEvent::OwnedEvent(RawEvent banks) : record_(mdf::record_bytes(banks), std::pmr::get_default_resource()) {
  mdf::write_record(record_.values(), {}, banks);
  const Bytes crossing = record_.values().subspan(sizeof(mdf::RecordHeader));
  index_ = {{&crossing, 1}, std::pmr::get_default_resource()};
}

}  // namespace winnow
