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

  /// Sets `count` windows from `window_of(Lanes)`. Returns false if they do not fit.
  template <class WindowOf>
  WINNOW_DEVICE bool open_windows(int count, WindowOf&& window_of) const {
    if (!searches.resize(count)) return false;
    team.for_each_lanes(count, [&](Lanes owner) {
      const auto [begin, end] = window_of(owner);
      owner.store(searches.first_hit, begin);
      owner.store(searches.end_hit, end);
    });
    return true;
  }

  WINNOW_DEVICE ScifiSearch search() const { return {hits, *magnet_model, *scifi_geometry, scifi_alignment_error}; }
  WINNOW_DEVICE const PathModel& model() const { return magnet_model->scifi; }
};

}  // namespace winnow
