#pragma once

#include "device/backend/team.h"
#include "device/event_model/event_state.h"

namespace winnow {

/// The gravest `Outcome` that `check(index)` gives for one detector's banks, which are of one type. It is damage too
/// if there are more than `max_banks`, if a source comes twice, or if the versions differ.
template <class Banks, class Check>
WINNOW_DEVICE Outcome check_banks(const Team& team, const Banks& banks, int max_banks, Check&& check) {
  if (banks.size() > max_banks) return Outcome::damaged_bank;
  const auto gravity = [&](int index) {
    const bool clashes = index > 0 && (banks[index].source() == banks[index - 1].source() ||
                                       banks[index].version() != banks[0].version());
    return max(static_cast<int>(check(index)), clashes ? static_cast<int>(Outcome::damaged_bank) : 0);
  };
  return static_cast<Outcome>(team.reduce(banks.size(), 0, gravity, [](int a, int b) { return max(a, b); }));
}

}  // namespace winnow
