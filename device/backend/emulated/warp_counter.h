// Works out what the warps of a GPU would run, from what each emulated thread ran alone.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "device/backend/emulated/access_checker.h"
#include "device/backend/emulated/kernel_profile.h"

namespace winnow::gpu {

/// Watches one launch. A site is a place in the code: the start of a basic block, or an access. The lanes of a warp
/// take their n-th visits to a site within a round together, and a round ends wherever they are sure to meet again.
class WarpCounter {
 public:
  explicit WarpCounter(int block_size) : trails_(block_size) {}

  void enter_basic_block(int rank, std::uintptr_t site) { trails_[rank].push_back({index_of(site), no_access}); }
  void touch_memory(int rank, std::uintptr_t site, const Access& access, bool is_global);
  void end_round(int rank) { trails_[rank].push_back({round_end, no_access}); }

  /// Counts what these threads, which are one warp, did since they last met.
  void meet(int first_rank, int lanes);
  void add_to(KernelCounts& counts) const;

 private:
  static constexpr int round_end = -1;
  static constexpr std::uintptr_t cache_line_bytes = 128;

  static constexpr std::uintptr_t no_access = 0;
  static constexpr std::uintptr_t in_shared_memory = 1;

  struct Step {
    int site;
    std::uintptr_t line;  // the cache line, or `no_access` or `in_shared_memory`
  };

  struct Site {
    std::uintptr_t address = 0;
    Visits visits;
    std::uint64_t round = 0;       // the round of the last visit
    std::uint64_t lane_round = 0;  // that round, with each lane's share of it counted apart
    int lane_visits = 0;
    int warp_visits = 0;
    /// The cache lines of each of the warp's visits in that round.
    std::vector<std::vector<std::uintptr_t>> lines;
  };

  struct RecentSite {
    std::uintptr_t address = 0;
    int index = 0;
  };

  int index_of(std::uintptr_t address);
  void count(Step step);

  std::vector<std::vector<Step>> trails_;  // one for each thread
  std::vector<Site> sites_;
  std::unordered_map<std::uintptr_t, int> site_indices_;
  std::array<RecentSite, 4096> recent_sites_{};
  std::uint64_t round_ = 0;
  std::uint64_t lane_round_ = 0;
  Visits accesses_;
  std::int64_t requests_ = 0;
  std::int64_t cache_lines_ = 0;
};

}  // namespace winnow::gpu
