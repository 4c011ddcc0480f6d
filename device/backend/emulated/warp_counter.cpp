#include "device/backend/emulated/warp_counter.h"

#include <algorithm>
#include <span>

namespace winnow::gpu {

void WarpCounter::touch_memory(int rank, std::uintptr_t site, const Access& access, bool is_global) {
  // A GPU moves no more at once than it knows to be aligned.
  for (std::size_t offset = 0; offset < access.bytes; offset += access.alignment) {
    trails_[rank].push_back(
        {index_of(site), is_global ? (access.address + offset) / cache_line_bytes : in_shared_memory});
  }
}

void WarpCounter::meet(int first_rank, int lanes) {
  const std::span trails = std::span{trails_}.subspan(first_rank, lanes);
  const auto ends_round = [](Step step) { return step.site == round_end; };
  std::array<std::span<const Step>, 64> rests;
  std::ranges::copy(trails, rests.begin());

  for (bool has_rounds = true; has_rounds;) {
    has_rounds = false;
    ++round_;
    for (std::span<const Step>& rest : std::span{rests}.first(lanes)) {
      const auto end = std::ranges::find_if(rest, ends_round);
      if (end == rest.end()) continue;
      has_rounds = true;
      ++lane_round_;
      for (const Step step : std::span{rest.begin(), end}) count(step);
      rest = {end + 1, rest.end()};
    }
  }
  // Lanes with fewer rounds wait for the others, and all go on together.
  for (const std::span<const Step> rest : std::span{rests}.first(lanes)) {
    ++lane_round_;
    for (const Step step : rest) count(step);
  }
  for (std::vector<Step>& trail : trails) trail.clear();
}

void WarpCounter::add_to(KernelCounts& counts) const {
  counts.accesses += accesses_;
  counts.requests += requests_;
  counts.cache_lines += cache_lines_;
  for (const Site& site : sites_) {
    if (site.visits.by_warps > 0) counts.basic_blocks[site.address] += site.visits;
  }
}

int WarpCounter::index_of(std::uintptr_t address) {
  RecentSite& recent = recent_sites_[address / 4 % recent_sites_.size()];
  if (recent.address != address) {
    const auto [entry, is_new] = site_indices_.try_emplace(address, static_cast<int>(sites_.size()));
    if (is_new) sites_.push_back({.address = address});
    recent = {address, entry->second};
  }
  return recent.index;
}

void WarpCounter::count(Step step) {
  Site& site = sites_[step.site];
  if (site.round != round_) site.warp_visits = 0;
  if (site.lane_round != lane_round_) site.lane_visits = 0;
  site.round = round_;
  site.lane_round = lane_round_;
  const int visit = site.lane_visits++;
  const bool is_first_lane = visit == site.warp_visits;
  if (is_first_lane) ++site.warp_visits;

  (step.line == no_access ? site.visits : accesses_) += {.by_warps = is_first_lane ? 1 : 0, .by_lanes = 1};
  if (step.line == no_access || step.line == in_shared_memory) return;

  if (visit == std::ssize(site.lines)) site.lines.emplace_back();
  std::vector<std::uintptr_t>& lines = site.lines[visit];
  if (is_first_lane) {
    lines.clear();
    ++requests_;
  }
  if (std::find(lines.rbegin(), lines.rend(), step.line) == lines.rend()) {
    lines.push_back(step.line);
    ++cache_lines_;
  }
}

}  // namespace winnow::gpu
