// Tells from the bytes alone where an MDF record or a Run 3 packet starts.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace winnow {

/// Gives the `bytes` that lie `ahead` of some place, or fewer where the input ends. They last until the next call.
using Peek = std::function<std::span<const std::byte>(std::size_t ahead, std::size_t bytes)>;

struct RecordStart {
  std::size_t bytes;
  bool is_run3_packet;
  /// Why none starts there; empty if one does.
  std::string fault;
};

/// For a place at which a record is expected.
RecordStart start_at(const Peek& peek, std::size_t ahead);

/// The first start from `begin` up to `end`. Amid other data a sound header is not enough: what follows must fit it.
std::optional<std::size_t> find_start(const Peek& peek, std::size_t begin, std::size_t end);

}  // namespace winnow
