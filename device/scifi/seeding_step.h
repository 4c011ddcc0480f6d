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

struct SeedingStep : Kernel<FindScifiSeeds> {
  using XAxis = ScifiHits::XAxis;

  /// Lists as pairs the hits in `count` windows that pass `is_wanted(Lanes hit)`. `window_of(Lanes)` gives the windows.
  template <class WindowOf, class IsWanted>
  WINNOW_DEVICE Outcome list_pairs(int count, WindowOf&& window_of, IsWanted&& is_wanted) const {
    if (!searches.resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes owner) {
      const auto [begin, end] = window_of(owner);
      owner.store(searches.first_hit, begin);
      owner.store(searches.end_hit, end);
    });
    const auto keep = [&](int /*owner*/, Lanes hit) { return is_wanted(hit); };
    return overflow_unless(
        pairs.resize(team.compact_windows(count, searches.first_hit, searches.end_hit, keep, searches.spare,
                                          pairs.capacity(), pairs.owner, pairs.hit[0])));
  }

  WINNOW_DEVICE ScifiSearch search() const { return {hits, conditions}; }
  WINNOW_DEVICE const PathModel& model() const { return conditions.magnet.scifi; }
};

}  // namespace winnow
