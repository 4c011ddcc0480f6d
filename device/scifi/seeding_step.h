// What the steps of the seeding share. Each lists the hits in some windows, tries one in each lane, and compacts the
// survivors, so that the next step has full lanes.
#pragma once

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/kalman.h"
#include "device/primitives/loops.h"
#include "device/scifi/find_scifi_seeds.h"
#include "device/tracking/scifi_search.h"
#include "device/tracking/seed_path.h"

namespace winnow {

/// A function that gives a bool gives false if a table overflows.
struct SeedingStep : Kernel<FindScifiSeeds, ScifiScratch> {
  using XAxis = ScifiHits::XAxis;

  /// Lists the hits in `count` windows as pairs. `window_of(Lanes)` gives them.
  template <class WindowOf>
  WINNOW_DEVICE bool list_pairs(int count, WindowOf&& window_of) const {
    if (!searches.resize(count)) return false;
    team.for_each_lanes(count, [&](Lanes owner) {
      const auto [begin, end] = window_of(owner);
      owner.store(searches.first_hit, begin);
      owner.store(searches.first_pair, max(end - begin, 0));
    });
    const auto window_size = [&](int owner) { return searches.first_pair[owner]; };
    if (!pairs.resize(team.scan(count, window_size, searches.first_pair))) return false;
    expand(team, count, searches.first_pair, pairs.owner, [](int owner, Ints /*index*/) { return owner; });
    expand(team, count, searches.first_pair, pairs.hit[0],
           [&](int owner, Ints index) { return searches.first_hit[owner] + index; });
    return true;
  }

  WINNOW_DEVICE ScifiSearch search() const { return {hits, conditions}; }
  WINNOW_DEVICE const PathModel& model() const { return conditions.magnet.scifi; }
};

}  // namespace winnow
