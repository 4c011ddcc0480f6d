// What a run's counters say about the trackers' modules.
#pragma once

#include <optional>

#include "host/geometry/elements.h"
#include "stream/results/histograms.h"

namespace winnow {

/// The residuals of one element along one axis, in mm.
struct ModuleResiduals {
  Element element;
  char axis;
  std::int64_t hits;
  std::int64_t misses;
  double mean;
  /// The error of the mean.
  double error;
};

/// Those with hits. There are none if the sequence does not monitor them.
std::vector<ModuleResiduals> module_residuals(const Histograms& histograms);

/// The RMS over the hits of the mean residual of their element, without its statistical part, in mm.
double mean_offset(const std::vector<ModuleResiduals>& residuals, ElementKind kind);

/// A line for the user, if some kind of element is clearly not where the geometry puts it.
std::optional<std::string> alignment_warning(const Histograms& histograms);

}  // namespace winnow
