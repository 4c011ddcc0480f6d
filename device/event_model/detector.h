#pragma once

#include <array>
#include <bitset>
#include <string_view>

namespace winnow {

/// The sources of raw banks.
enum class Detector { odin, velo, ut, scifi, muon, ecal };

inline constexpr int detector_count = 6;
inline constexpr std::array<std::string_view, detector_count> detector_names{"ODIN",  "Velo", "UT",
                                                                             "SciFi", "muon", "ECAL"};

using DetectorSet = std::bitset<detector_count>;

}  // namespace winnow
