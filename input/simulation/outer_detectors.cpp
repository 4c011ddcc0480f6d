#include "input/simulation/outer_detectors.h"

namespace winnow {

struct OuterDetectors::Parts {};

OuterDetectors::OuterDetectors(const GeometryFiles& /*files*/) {}

OuterDetectors::~OuterDetectors() = default;

OuterLinks OuterDetectors::simulate(std::span<const LeavingParticle> /*particles*/, Random& /*random*/,
                                    std::vector<OwnedBank>& /*banks*/) const {
  return {};
}

}  // namespace winnow
