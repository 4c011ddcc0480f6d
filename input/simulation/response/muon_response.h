#pragma once

#include <vector>

#include "input/random.h"
#include "input/simulation/encoders/muon_encoder.h"
#include "input/simulation/encoders/outer_links.h"
#include "input/simulation/imperfections/channel_faults.h"
#include "input/simulation/response/muon_pads.h"

namespace winnow {

/// What the muon stations see of one crossing.
class MuonResponse {
 public:
  MuonResponse(const MuonPads& pads, const ChannelFaults& faults, Random& random, std::vector<MuonLink>& links)
      : pads_(pads), faults_(faults), random_(random), links_(links) {}

  /// Carries a charged particle through the absorbers, until it stops or reaches `last_z`.
  void add_track(LeavingParticle particle, double last_z);

  /// What leaks from the shower of a hadron that interacts at `depth` (see absorbers.h) and sets `energy` free.
  void add_shower(const LeavingParticle& hadron, double energy, double depth);

  /// Adds the background, which grows with the showers so far, and returns the digits: each channel once, in order.
  std::vector<MuonDigit> finish();

 private:
  void add_shower_muon(const LeavingParticle& hadron, double energy, double depth);
  void add_background();
  LeavingParticle random_line_through(int station, int region);
  LeavingParticle shifted(LeavingParticle particle, double spread);
  void strike(int station, const LeavingParticle& particle, double time);

  const MuonPads& pads_;
  const ChannelFaults& faults_;
  Random& random_;
  std::vector<MuonLink>& links_;
  std::vector<MuonDigit> digits_;
  double shower_energy_ = 0;
};

}  // namespace winnow
