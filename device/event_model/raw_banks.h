// One detector's raw banks in one event, as the host packs them: a directory, then the bodies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/backend/portability.h"
#include "device/event_model/detector.h"

namespace winnow {

struct BankEntry {
  std::uint32_t offset;  // of the body from the start of the directory; a multiple of 4
  std::uint16_t bytes;
  std::uint16_t source;
  std::uint16_t type;
  std::uint16_t version;
};

/// A bank's content is untrusted: a decoder compares every count that it reads with the size.
class RawBank {
 public:
  WINNOW_HOST_DEVICE RawBank(const std::byte* directory, BankEntry entry)
      : body_(directory + entry.offset), entry_(entry) {}

  WINNOW_HOST_DEVICE int type() const { return entry_.type; }
  WINNOW_HOST_DEVICE int version() const { return entry_.version; }
  WINNOW_HOST_DEVICE int source() const { return entry_.source; }
  WINNOW_HOST_DEVICE int bytes() const { return entry_.bytes; }

  /// The number of whole words of type `Word` in the body, and one of them.
  template <class Word>
  WINNOW_HOST_DEVICE int count() const {
    return bytes() / static_cast<int>(sizeof(Word));
  }
  template <class Word>
  WINNOW_HOST_DEVICE Word word(int index) const {
    WINNOW_ASSERT(index >= 0 && index < count<Word>());
    return reinterpret_cast<const Word*>(body_)[index];
  }

 private:
  const std::byte* body_;
  BankEntry entry_;
};

/// The banks are sorted by type, then source ID, whatever their order in the file. A source may come twice.
template <Detector Which>
struct RawBanks {
  static constexpr Detector detector = Which;

  const std::byte* directory = nullptr;
  int count = 0;

  WINNOW_HOST_DEVICE int size() const { return count; }
  WINNOW_HOST_DEVICE RawBank operator[](int index) const {
    WINNOW_ASSERT(index >= 0 && index < count);
    return {directory, reinterpret_cast<const BankEntry*>(directory)[index]};
  }
};

template <Detector Which>
WINNOW_HOST_DEVICE void attach(RawBanks<Which>& banks, std::byte* memory, int /*capacity*/, int size) {
  banks = {memory, size};
}

template <class T>
concept IsRawBanks = requires {
  T::detector;
};

using OdinBanks = RawBanks<Detector::odin>;
using VeloBanks = RawBanks<Detector::velo>;
using UtBanks = RawBanks<Detector::ut>;
using ScifiBanks = RawBanks<Detector::scifi>;
using MuonBanks = RawBanks<Detector::muon>;
using EcalBanks = RawBanks<Detector::ecal>;

}  // namespace winnow
