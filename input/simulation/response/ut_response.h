#pragma once

#include <array>

#include "device/conditions/ut_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/detector/readout.h"
#include "input/random.h"
#include "input/simulation/response/strips.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

/// Turns particles' passages through the UT into raw banks. Threads may share one.
class UtResponse {
 public:
  /// `ut` and `faults` must outlive the response.
  UtResponse(const UtGeometry& ut, const ChannelFaults& faults);

  /// Appends a bank for each board. `luminosity` is 1 for the nominal one, and scales the spill-over.
  HitLinks read_out(const Passages& passages, double luminosity, Readout readout, Random& random,
                    std::vector<OwnedBank>& banks) const;

 private:
  void add_passage(const Passage& passage, Random& random, Deposits& deposits) const;
  void add_background(double luminosity, Random& random, Deposits& deposits) const;

  const UtGeometry& ut_;
  const ChannelFaults& faults_;
  /// For each square of each layer, the slots whose sectors come near it.
  std::vector<std::vector<int>> slots_near_;
};

}  // namespace winnow
