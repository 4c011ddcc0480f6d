// An event as it lies in its record, with what one walk over its bank headers found. A simulated event has 870 banks
// but only a dozen runs of them, so everything after the walk goes by runs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/banks/bank.h"
#include "host/system/pooled_array.h"

namespace winnow {

/// Adjacent banks of one type and version, whose source IDs rise and share their upper byte.
struct BankRun {
  int first;  // the index of its first bank
  int count;
  std::uint32_t end;  // the offset just past its last body
  std::uint32_t body_bytes;
};

struct IndexedEvent {
  std::span<const std::byte> bytes;
  /// The offset of each bank's header in `bytes`.
  std::span<const std::uint32_t> offsets;
  std::span<const BankRun> runs;
  /// Whether its record had a checksum, and that was found to be right.
  bool is_verified = false;

  Bank operator[](int index) const;
  /// The first bank of this type.
  std::optional<Bank> find(int type) const;
  std::vector<Bank> banks() const;
};

/// The index of the banks in each crossing of one record.
class BankIndex {
 public:
  BankIndex() = default;
  /// Each crossing is a sequence of banks. Throws std::runtime_error with the cause if one is broken.
  BankIndex(std::span<const std::span<const std::byte>> crossings, std::pmr::memory_resource* memory,
            bool is_verified = false);

  std::span<const IndexedEvent> events() const { return events_.values(); }

 private:
  PooledArray<IndexedEvent> events_;
  PooledArray<std::uint32_t> offsets_;
  PooledArray<BankRun> runs_;
};

/// Takes the first bank off `rest`, or gives nothing at its end. Throws like `BankIndex`.
std::optional<Bank> take_first_bank(std::span<const std::byte>& rest);

/// A copy of banks that came in no record.
class OwnedEvent {
 public:
  explicit OwnedEvent(RawEvent banks);

  /// The event, which stays valid when this object is moved.
  const IndexedEvent& indexed() const { return index_.events().front(); }

 private:
  PooledArray<std::byte> record_;
  BankIndex index_;
};

}  // namespace winnow
