// One detector's raw banks in one event, as the host packs them: the 32-bit offset of each, and then the banks as they
// lie in the file.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/backend/portability.h"
#include "device/event_model/detector.h"
#include "device/event_model/table.h"

namespace winnow {

/// What stands before each bank's body. Banks start at multiples of four bytes.
struct alignas(std::uint32_t) BankHeader {
  static constexpr std::uint16_t expected_magic = 0xCBCB;

  std::uint16_t magic = expected_magic;
  std::uint16_t bytes;  // with this header, without the padding
  std::uint8_t type;
  std::uint8_t version;
  std::uint16_t source;
};
static_assert(sizeof(BankHeader) == 8);

/// A bank's content is untrusted: a decoder compares every count that it reads with the size.
class RawBank {
 public:
  WINNOW_HOST_DEVICE RawBank(BankHeader header, const std::byte* body) : body_(body), header_(header) {}

  WINNOW_HOST_DEVICE int type() const { return header_.type; }
  WINNOW_HOST_DEVICE int version() const { return header_.version; }
  WINNOW_HOST_DEVICE int source() const { return header_.source; }
  WINNOW_HOST_DEVICE int bytes() const { return header_.bytes - static_cast<int>(sizeof(BankHeader)); }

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
  /// The body's 32-bit words, for `gather`.
  WINNOW_HOST_DEVICE Column<const int> words() const { return {reinterpret_cast<const int*>(body_), count<int>()}; }

 private:
  const std::byte* body_;
  BankHeader header_;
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
    const std::byte* const bank = directory + reinterpret_cast<const std::uint32_t*>(directory)[index];
    return {*reinterpret_cast<const BankHeader*>(bank), bank + sizeof(BankHeader)};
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
