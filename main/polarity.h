// The option --polarity.
#pragma once

#include <string>
#include <string_view>

#include "host/usage_error.h"

namespace winnow {

inline constexpr float magnet_down = -1;
inline constexpr float magnet_up = 1;

inline std::string_view polarity_name(float polarity) { return polarity == magnet_down ? "down" : "up"; }

inline float parse_polarity(const std::string& name) {
  for (const float polarity : {magnet_down, magnet_up}) {
    if (name == polarity_name(polarity)) return polarity;
  }
  throw UsageError("--polarity takes down or up, not '" + name + "'");
}

}  // namespace winnow
