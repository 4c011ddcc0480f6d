#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/banks/bank.h"

namespace winnow {

/// A raw bank that owns its body.
struct OwnedBank {
  template <class Word>
  OwnedBank(int bank_type, int bank_version, int bank_source, const std::vector<Word>& words)
      : type(bank_type), version(bank_version), source(bank_source) {
    const auto bytes = std::as_bytes(std::span{words});
    body.assign(bytes.begin(), bytes.end());
  }

  Bank view() const { return {type, version, source, body}; }

  int type;
  int version;
  int source;
  std::vector<std::byte> body;
};

}  // namespace winnow
