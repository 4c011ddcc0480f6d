#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace winnow {

/// How the detector differs from its conditions, as a user has typed it.
struct ImperfectionSettings {
  static constexpr std::int64_t max_seed = 4'000'000'000;
  static constexpr double min_velo_opening = 0.1;  // mm
  static constexpr double max_velo_opening = 30;   // mm

  std::vector<std::string> moves;
  std::vector<std::string> dead;
  std::vector<std::string> hot;
  std::string beam;
  /// By how many mm each half of the Velo is drawn back.
  std::optional<double> velo_opening;
  /// The seed of all random choices and amounts.
  std::int64_t seed = 1;

  bool is_perfect() const { return moves.empty() && dead.empty() && hot.empty() && beam.empty() && !velo_opening; }
};

}  // namespace winnow
