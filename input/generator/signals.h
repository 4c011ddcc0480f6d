// The decay that a sample is generated for. Every function gives its particles around the origin.
#pragma once

#include <span>
#include <string_view>

#include "input/generator/decay_descriptor.h"
#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

struct NamedProcess {
  std::string_view name;
  std::string_view descriptor;
};

std::span<const NamedProcess> named_processes();

/// The decay, and the other hadron of a quark pair. As in LHCb's samples, all the final particles that the descriptor
/// names point into the detector, and start before the UT.
SimulatedParticles generate_signal(const DecayDescriptor& decay, Random& random);

/// Throws UsageError if `generate_signal` would hardly ever end.
void check_acceptance(const DecayDescriptor& decay);

/// The heaviest decay of another generator's event is the signal. One at rest gets a momentum, as a descriptor's would.
/// Throws if the event has no decay.
SimulatedParticles place_signal(const RecordedParticles& recorded, Random& random);

}  // namespace winnow
