#pragma once

#include <map>
#include <set>
#include <vector>

#include "input/random.h"

namespace winnow {

/// The dead and the hot channels of one detector. docs/simulation.md says how its channels are numbered.
struct ChannelFaults {
  /// Channels die in aligned groups of this many: those of a chip, a sector or a SiPM.
  int group_size = 1;
  /// By group. It is empty if nothing is dead.
  std::vector<bool> dead_groups;
  /// The boards without a live channel.
  std::set<int> silent_boards;
  /// The share of events in which each hot channel fires.
  std::map<int, double> hot;

  bool is_dead(int channel) const {
    return !dead_groups.empty() && channel / group_size < std::ssize(dead_groups) && dead_groups[channel / group_size];
  }

  /// The hot channels that fire in one event. Some may be dead.
  std::vector<int> draw_hot(Random& random) const {
    std::vector<int> firing;
    for (const auto& [channel, rate] : hot) {
      if (random.chance(rate)) firing.push_back(channel);
    }
    return firing;
  }
};

}  // namespace winnow
