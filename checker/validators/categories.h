// The rows of the efficiency tables. Their names and cuts are LHCb's, so that figures can be compared.
#pragma once

#include <span>
#include <string_view>

#include "checker/truth/truth.h"
#include "host/reports/reconstructed_event.h"

namespace winnow::checker {

/// A set of the cuts that categories are made of.
using Traits = unsigned;

/// Whether the particle has 2 < η < 5.
bool is_in_acceptance(const TrueParticle& particle);

Traits traits_of(const TrueParticle& particle);

struct Category {
  std::string_view name;
  Traits required;
  /// If not empty, the efficiency is also a headline figure, named TRACKTYPE_HEADLINE.
  std::string_view headline;

  /// Whether a particle with these traits is in the category. Every category also requires 2 < η < 5.
  bool holds(Traits particle) const;
};

std::span<const Category> categories(TrackType type);

/// The particles that a type of track is meant to find: its first category with a headline.
const Category& main_category(TrackType type);

}  // namespace winnow::checker
