#pragma once

#include <cstddef>
#include <span>

#include "device/event_model/banks/raw_banks.h"

namespace winnow {

/// A raw bank on the host. The body belongs to the record that it came from.
struct Bank {
  int type;
  int version;
  int source;
  std::span<const std::byte> body;

  BankHeader header() const {
    return {.bytes = static_cast<std::uint16_t>(sizeof(BankHeader) + body.size()),
            .type = static_cast<std::uint8_t>(type),
            .version = static_cast<std::uint8_t>(version),
            .source = static_cast<std::uint16_t>(source)};
  }
  /// The same bank as kernels see it, so that the host can share their decoding code.
  RawBank raw() const { return {header(), body.data()}; }
};

/// The banks of one event.
using RawEvent = std::span<const Bank>;

}  // namespace winnow
