#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace winnow {

/// Bytes of the input that gave no event.
struct Damage {
  std::string file;
  std::uint64_t begin;
  std::uint64_t end;
  std::string cause;
  /// The number of bytes skipped, if that is only a part of the range.
  std::optional<std::uint64_t> part;

  std::uint64_t bytes() const { return part.value_or(end - begin); }

  std::string message() const {
    if (begin == end) return "a whole input skipped: " + cause;
    return file + ", " + (part ? std::to_string(*part) + " of " : "") + "bytes " + std::to_string(begin) + " to " +
           std::to_string(end) + " skipped: " + cause;
  }
};

/// One record cannot be unpacked; its neighbours can.
struct DamagedRecord : std::runtime_error {
  explicit DamagedRecord(Damage what) : std::runtime_error(what.message()), damage(std::move(what)) {}

  Damage damage;
};

}  // namespace winnow
