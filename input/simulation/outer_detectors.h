#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/banks/owned_bank.h"
#include "host/geometry/geometry_files.h"
#include "input/random.h"
#include "input/simulation/encoders/outer_links.h"
#include "input/simulation/imperfections/channel_faults.h"
#include "input/simulation/transport/leaving_particle.h"

namespace winnow {

/// The calorimeters and the muon system. Threads may share one.
class OuterDetectors {
 public:
  /// A detector whose geometry files are absent makes no banks.
  explicit OuterDetectors(const GeometryFiles& files);
  ~OuterDetectors();

  /// Appends the ECAL and muon banks of one crossing. `particles` may hold anything: neutrinos, and those that miss.
  OuterLinks simulate(std::span<const LeavingParticle> particles, const ChannelFaults& muon_faults, Random& random,
                      std::vector<OwnedBank>& banks) const;

  /// What each cell would read, in MeV. There must be an ECAL.
  std::vector<float> ecal_energies(std::span<const LeavingParticle> particles, Random& random) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace winnow
