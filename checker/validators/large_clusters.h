// A large SciFi cluster can be read word by word or merged. The readings give different LHCbIDs, and nothing records
// which one the truth used. So the checker takes all the IDs that a cluster could have as one hit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/banks/bank.h"

namespace winnow {
struct ScifiGeometry;
}

namespace winnow::checker {

/// The range of LHCbIDs that a cluster could have, both ends included.
struct LargeCluster {
  std::uint32_t first;
  std::uint32_t last;
};

std::vector<LargeCluster> find_large_clusters(std::span<const Bank> banks, const ScifiGeometry& geometry);

}  // namespace winnow::checker
