// How often each channel of the trackers had a hit, and which are dead or hot by that.
#pragma once

#include <cstdint>
#include <map>

#include "device/conditions/conditions.h"
#include "host/geometry/elements.h"

namespace winnow {

/// Finds the Velo module, UT stave or SciFi module of a hit.
class ModuleMap {
 public:
  /// Channels with consecutive IDs that are read out together: a Velo sensor, a UT sector or a SiPM.
  struct Block {
    Element module;
    int channels;
  };

  explicit ModuleMap(const Conditions& conditions);

  /// The block of a hit, under the ID of its first channel.
  const std::pair<const int, Block>& block_of(int id) const { return *std::prev(blocks_.upper_bound(channel_of(id))); }
  const std::map<int, Block>& blocks() const { return blocks_; }

  /// An ID without the bits that only refine a Velo hit's position.
  static int channel_of(int id);

 private:
  std::map<int, Block> blocks_;
};

/// A run of consecutive channels.
struct OddChannels {
  Element module;
  int first_id;
  int channels;
  std::int64_t hits;
};

class ChannelCounts {
 public:
  explicit ChannelCounts(const ModuleMap& map);

  void add(int id);

  /// Those without a hit, where so many were expected that chance is no explanation.
  std::vector<OddChannels> dead() const;
  /// Those with many times the hits of their neighbours.
  std::vector<OddChannels> hot() const;

 private:
  /// They stop at the largest value. The Velo has 41 million.
  using Counts = std::vector<std::uint16_t>;

  double quiet_block_hits(Detector tracker) const;

  const ModuleMap& map_;
  std::map<int, Counts> counts_;
};

}  // namespace winnow
