// The signals in a row of channels, and their clusters. The UT's strips and the SciFi's cells are both such rows.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "input/simulation/imperfections/channel_faults.h"

namespace winnow {

struct Deposit {
  int channel;  // below 2²⁰
  int particle;
  double charge;  // 1 for a fast particle that crosses at a right angle
};

using Deposits = std::vector<Deposit>;

/// The share of an even spread around `centre` that falls into a channel. Lengths are in channels.
inline double share_in_channel(double channel_centre, double centre, double width) {
  const double overlap =
      std::min(channel_centre + 0.5, centre + width / 2) - std::max(channel_centre - 0.5, centre - width / 2);
  return std::max(overlap, 0.) / width;
}

struct StripCluster {
  int first;
  int last;
  double centre;  // the charge-weighted mean channel
  std::span<const Deposit> deposits;

  int width() const { return last - first + 1; }
};

struct ClusterRules {
  double threshold;
  /// A cluster stays within an aligned group of this many channels.
  int group_size;
  int widest;
};

/// Adds the signals of the hot channels, and removes those in the dead ones.
void apply_faults(const ChannelFaults& faults, Random& random, Deposits& deposits);

/// The runs of channels above the threshold, in order. Sorts the deposits, and points into them.
std::vector<StripCluster> find_clusters(Deposits& deposits, const ClusterRules& rules);

}  // namespace winnow
