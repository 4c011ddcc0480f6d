// How far a true particle's hits lie from a smooth path: the resolution of the detectors, and the scattering.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/truth/truth.h"
#include "device/conditions/conditions.h"

namespace winnow::checker {

/// A hit's position in mm. A strip or a fibre has its x and z at y = 0.
struct HitPlace {
  int layer;
  double x;
  double y;
  double z;
};

/// The positions of an event's hits, by LHCbID.
using HitPlaces = std::unordered_map<std::uint32_t, HitPlace>;

/// The x and y at some z of a particle that meets no material.
using Extrapolator = std::function<std::array<double, 2>(const TrueParticle& particle, double z)>;

/// A particle's hits in one tracker, by rising z. The UT and the SciFi give only the layers in which it has exactly one
/// hit.
std::vector<HitPlace> hits_of(const TrueParticle& particle, Tracker tracker, const HitPlaces& places);

// The residuals of unweighted fits, in mm, scaled for the degrees of freedom. They are empty if there are too few hits.
std::vector<double> velo_residuals(std::span<const HitPlace> hits);
std::vector<double> ut_residuals(std::span<const HitPlace> hits, const TrueParticle& particle, const UtGeometry& ut);
std::vector<double> scifi_residuals(std::span<const HitPlace> hits, const ScifiGeometry& scifi);

/// The changes of slope, in x and in y, over three successive hits that are 25 mm apart.
std::vector<double> velo_kinks(std::span<const HitPlace> hits);

}  // namespace winnow::checker
