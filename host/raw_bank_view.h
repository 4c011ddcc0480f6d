#pragma once

#include "device/event_model/raw_banks.h"
#include "host/bank.h"

namespace winnow {

/// Lets the host read a bank with the code that kernels use.
inline RawBank raw_bank_view(const Bank& bank) {
  return {bank.body.data(),
          {.offset = 0,
           .bytes = static_cast<std::uint16_t>(bank.body.size()),
           .source = static_cast<std::uint16_t>(bank.source),
           .type = static_cast<std::uint16_t>(bank.type),
           .version = static_cast<std::uint16_t>(bank.version)}};
}

}  // namespace winnow
