// How an algorithm's source file defines its work on one event:
//
//     struct HitMeasurer : Kernel<MeasureHits> {
//       WINNOW_DEVICE Outcome run() const { ... team.for_each(hits.size(), ...) ... }
//     };
//
//     void MeasureHits::launch(const Launch& where) const { launch_kernel<HitMeasurer>(*this, where); }
//
// A long kernel has a list of phases in place of `run`: see phases.h.
#pragma once

#include "device/backend/team.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/kernel/algorithm.h"
#include "device/kernel/histograms.h"
#include "device/kernel/launch.h"
#include "device/kernel/phases.h"

namespace winnow {

struct NoScratch {};

/// The algorithm's tables and properties, and its surroundings. `run` must give all members the same `Outcome`.
template <class SomeAlgorithm, class SomeScratch = NoScratch>
struct Kernel : SomeAlgorithm {
  using Algorithm = SomeAlgorithm;
  using Scratch = SomeScratch;

  /// A kernel may hide these with its own. See `TeamShape`.
  static constexpr int team_size = TeamShape{}.size;
  static constexpr int max_registers = TeamShape{}.registers;

  const Team& team;
  EventState& event;
  EventBits event_bits;
  /// Shared memory on a GPU. It does not outlive a phase.
  Scratch& scratch;
};

/// For the end of a phase that resizes tables.
WINNOW_DEVICE constexpr Outcome overflow_unless(bool fits) { return fits ? Outcome::done : Outcome::overflow; }

/// Queues the kernel's `run`, or its phases, for every event.
template <class SomeKernel>
void launch_kernel(const typename SomeKernel::Algorithm& algorithm, const Launch& where) {
  if constexpr (!requires { &SomeKernel::list_phases; }) {
    detail::launch_over_events<SomeKernel, SomeKernel::team_size, SomeKernel::max_registers>(algorithm, where,
                                                                                             detail::CallRun{});
  } else if constexpr (Team::launches_each_phase) {
    Phases<SomeKernel> phases(algorithm, where);
    SomeKernel::list_phases(phases);
  } else {
    detail::launch_over_events<SomeKernel, SomeKernel::team_size, SomeKernel::max_registers>(algorithm, where,
                                                                                             detail::CallAllPhases{});
  }
}

}  // namespace winnow
