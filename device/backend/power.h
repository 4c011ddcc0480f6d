// What a card consumes.
#pragma once

#include <optional>

namespace winnow {

/// The card's energy counter, of which only differences have a meaning. It moves on every 0.1 s or so. Nothing on the
/// CPU and emulated back ends, nor where the vendor's library is missing or the card has no counter.
std::optional<double> consumed_joules(int device);

}  // namespace winnow
