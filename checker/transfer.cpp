// A checker as bytes, for another process of the same build.
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "checker/checker.h"

namespace winnow {

template <class Archive>
void Checker::serialize(Archive& archive) {
  for (checker::TrackTally& tally : tracks_) archive(tally);
  archive(momentum_, muons_, electrons_, photons_, vertices_, masses_, signal_, offline_, known_velo_hits_);
  for (checker::FlowTally& tally : flows_) archive(tally);
}

std::string Checker::packed() const {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(*this);
  return std::move(bytes).str();
}

void Checker::merge_packed(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Checker other(products_);
  cereal::BinaryInputArchive{stream}(other);
  merge(other);
}

}  // namespace winnow
