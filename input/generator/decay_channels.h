#pragma once

#include <span>
#include <string_view>

namespace winnow {

/// `channels` is a list like "63.6 mu+ nu_mu; 20.7 pi+ pi0", of weights and daughters. An antiparticle has the
/// conjugate channels.
///
/// A name in angle brackets is not a particle but a list of alternatives, one of which takes its place. It must be
/// defined before it is used.
struct DecayChannels {
  std::string_view parent;
  std::string_view channels;
};

std::span<const DecayChannels> decay_channels();

}  // namespace winnow
