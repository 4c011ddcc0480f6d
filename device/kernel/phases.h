// A long algorithm is a list of small phases:
//
//     struct PairFitter : Kernel<FitPairs> {
//       static void list_phases(Phases<PairFitter>& phases) {
//         phases.over_events<&PairFitter::list_pairs>();
//         phases.over_rows<&PairFitter::pairs, &PairFitter::fit>();
//       }
//       WINNOW_DEVICE Outcome list_pairs() { ... pairs.resize(...) ... }
//       WINNOW_DEVICE void fit(Lanes pair) { ... }
//     };
//
// A CPU runs them back to back for one event. A GPU gives each its own launch, registers and team size, so only tables
// and their sizes pass from one to the next. The list may have loops, but never sees an event.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "device/kernel/kernel_bodies.h"

namespace winnow {

namespace detail {

/// Runs each phase at once, on one event.
template <class SomeKernel>
class PhasesInTurn {
 public:
  explicit PhasesInTurn(SomeKernel& kernel) : kernel_(kernel) {}

  /// `Phase([argument])` is a team's work on an event, like `run`. Unless it gives `Outcome::done`, the event skips the
  /// later phases. The first phase is of this kind.
  template <auto Phase, TeamShape Shape = TeamShape{SomeKernel::team_size, SomeKernel::max_registers},
            class Argument = NoArgument>
  void over_events(Argument argument = {}) {
    if (outcome_ == Outcome::done) outcome_ = Call<Phase, Argument>{argument}(kernel_);
  }

  /// `Phase([argument,] Lanes)` is the work on some rows of a table, or of the `RowRange` that a member function gives.
  /// Several teams share a busy event's rows, so it may neither call a collective nor resize a table.
  template <auto Rows, auto Phase, TeamShape Shape = TeamShape{SomeKernel::team_size, SomeKernel::max_registers},
            class Argument = NoArgument>
  void over_rows(Argument argument = {}) {
    if (outcome_ == Outcome::done) work_on_rows(kernel_, RowsOf<Rows>::in(kernel_), Call<Phase, Argument>{argument});
  }

  Outcome outcome() const { return outcome_; }

 private:
  SomeKernel& kernel_;
  Outcome outcome_ = Outcome::done;
};

/// Queues each phase for the whole batch.
template <class SomeKernel>
class PhasesAsLaunches {
 public:
  using Algorithm = typename SomeKernel::Algorithm;

  PhasesAsLaunches(const Algorithm& algorithm, const Launch& where) : algorithm_(algorithm), where_(where) {}

  template <auto Phase, TeamShape Shape = TeamShape{SomeKernel::team_size, SomeKernel::max_registers},
            class Argument = NoArgument>
  void over_events(Argument argument = {}) {
    launch_over_events<SomeKernel, Shape.size, Shape.registers>(algorithm_, where_, Call<Phase, Argument>{argument});
    where_.gate = nullptr;
  }

  template <auto Rows, auto Phase, TeamShape Shape = TeamShape{SomeKernel::team_size, SomeKernel::max_registers},
            class Argument = NoArgument>
  void over_rows(Argument argument = {}) {
    if (where_.gate != nullptr) throw std::logic_error("an algorithm's first phase must be over events");
    launch_over_rows<SomeKernel, Shape.size, Shape.registers, RowsOf<Rows>>(algorithm_, where_,
                                                                            Call<Phase, Argument>{argument});
  }

 private:
  const Algorithm& algorithm_;
  Launch where_;
};

struct CallAllPhases {
  template <class SomeKernel>
  Outcome operator()(SomeKernel& kernel) const {
    PhasesInTurn<SomeKernel> phases(kernel);
    SomeKernel::list_phases(phases);
    return phases.outcome();
  }
};

}  // namespace detail

template <class SomeKernel>
using Phases = std::conditional_t<Team::launches_each_phase, detail::PhasesAsLaunches<SomeKernel>,
                                  detail::PhasesInTurn<SomeKernel>>;

}  // namespace winnow
