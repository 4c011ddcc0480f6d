// The rows of the efficiency tables. Their names and cuts are LHCb's, so that figures can be compared.
#pragma once

#include <span>
#include <string_view>

#include "checker/truth/truth.h"
#include "host/reports/reconstructed_event.h"

namespace winnow::checker {

/// A set of the cuts that categories are made of.
using Traits = unsigned;

/// 2 < η < 5.
bool is_in_acceptance(const TrueParticle& particle);

Traits traits_of(const TrueParticle& particle);

struct Category {
  std::string_view name;
  Traits required;
  /// If not empty, the efficiency is also a headline figure, under the track type's name and this.
  std::string_view headline;

  /// Every category also requires 2 < η < 5.
  bool holds(Traits particle) const;
};

std::span<const Category> categories(TrackType type);

/// The particles that a type of track is meant to find. It is the first with a headline.
const Category& main_category(TrackType type);

}  // namespace winnow::checker
