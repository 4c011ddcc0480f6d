// The lead and iron in front of each muon station.
#pragma once

#include <array>

#include "device/event_model/hits.h"
#include "input/random.h"
#include "input/simulation/transport/leaving_particle.h"

namespace winnow {

struct Absorber {
  double z_begin;  // mm
  double z_end;
  double interaction_lengths;
  double radiation_lengths;
  double energy_loss;  // MeV, for a muon of 1 GeV
};

/// The ECAL, the HCAL, and then the three iron filters between the stations.
inline constexpr std::array<Absorber, muon_stations + 1> absorbers{{{12603, 13035, 1.1, 25, 250},
                                                                    {13400, 15000, 5.6, 53, 1160},
                                                                    {15470, 16270, 4.8, 45.5, 990},
                                                                    {16670, 17470, 4.8, 45.5, 990},
                                                                    {17870, 18670, 4.8, 45.5, 990}}};
inline constexpr const Absorber& ecal_absorber = absorbers[0];

constexpr const Absorber& absorber_before(int station) { return absorbers[station + 1]; }

/// The depth at `z`, in interaction lengths from the ECAL's front.
double depth_at(double z);
/// The inverse of `depth_at`. It is infinite for a depth beyond the last absorber.
double z_at_depth(double depth);

/// Carries a charged particle to the back of the absorber, with scattering and energy loss. False if it stops.
bool cross(const Absorber& absorber, LeavingParticle& particle, Random& random);

}  // namespace winnow
