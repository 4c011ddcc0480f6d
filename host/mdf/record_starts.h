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

/// Reads the header at a place where a record is expected.
RecordStart start_at(const Peek& peek, std::size_t ahead);

/// Whether a record or packet convincingly starts there. Any run of equal words can pass for a header, so what follows
/// must fit it too.
bool is_convincing_at(const Peek& peek, std::size_t ahead);

/// The first convincing start from `begin` up to `end`.
std::optional<std::size_t> find_start(const Peek& peek, std::size_t begin, std::size_t end);

/// A `Peek` over bytes in memory. The span object itself must outlive it, which spares an allocation.
Peek peek_into(const std::span<const std::byte>& bytes);

}  // namespace winnow
