// A decay as LHCb's physicists write it, such as "[B+ -> (D~0 -> K+ pi-) pi+]cc".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/generator/line_shape.h"

namespace winnow {

struct DescribedParticle {
  std::string name;
  int pid;
  LineShape shape;
  double decay_length;  // cτ in mm
  /// Empty if the descriptor does not say how it decays.
  std::vector<DescribedParticle> daughters;
};

struct DecayDescriptor {
  /// Throws UsageError for a text that is no decay, or one that breaks charge or energy.
  explicit DecayDescriptor(std::string_view text);

  DescribedParticle head;
  /// Whether half of the decays are the charge conjugate.
  bool has_conjugate = false;
};

}  // namespace winnow
