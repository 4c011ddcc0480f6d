// The values that a threshold may take, as steps from the loosest to the tightest.
#pragma once

#include <span>
#include <vector>

namespace winnow::checker {

inline constexpr int max_threshold_steps = 250;

/// Rising limits above `loosest`, for a cut that keeps the values above its limit. They are short decimals that no
/// value equals, and part the signal evenly and the background by equal factors. The tightest leaves a little of
/// either.
std::vector<float> threshold_grid(float loosest, std::vector<float> signal, std::vector<float> background);

}  // namespace winnow::checker
