#include "device/backend/emulated/kernel_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstdio>
#include <limits>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

#include "device/backend/emulated/machine_code.h"

namespace winnow::gpu {
namespace {

double ratio(std::int64_t a, std::int64_t b) {
  return static_cast<double>(a) / static_cast<double>(std::max<std::int64_t>(b, 1));
}

void print(const std::vector<KernelProfile>& kernels, std::int64_t events) {
  std::size_t width = 0;
  KernelProfile all{.name = "all", .warp_size = kernels.front().warp_size};
  for (const KernelProfile& kernel : kernels) {
    width = std::max(width, kernel.name.size());
    all.counts += kernel.counts;
    all.instructions += kernel.instructions;
  }
  fmt::print(stderr, "Counts {}:\n", events > 0 ? fmt::format("for an event, as the mean of {}", events) : "in all");
  fmt::print(stderr, "{:{}}{:>8}{:>9}{:>8}{:>19}{:>13}{:>9}{:>12}\n", "kernel", width, "threads", "barriers", "working",
             "warp instructions", "active lanes", "requests", "cache lines");
  const auto print_row = [&](const KernelProfile& kernel, const std::string& threads) {
    const KernelCounts& counts = kernel.counts;
    fmt::print(stderr, "{:{}}{:>8}{:9.0f}{:7.0f}%{:19.0f}{:12.0f}%{:9.0f}{:12.0f}\n", kernel.name, width, threads,
               ratio(counts.barriers, events), 100 * ratio(counts.items, counts.turns),
               ratio(kernel.instructions.by_warps, events),
               100 * ratio(kernel.instructions.by_lanes, kernel.instructions.by_warps * kernel.warp_size),
               ratio(counts.requests, events), ratio(counts.cache_lines, events));
  };
  for (const KernelProfile& kernel : kernels) print_row(kernel, std::to_string(kernel.block_size));
  print_row(all, "");
}

void weigh_basic_blocks(std::vector<KernelProfile>& kernels) {
  std::uintptr_t first = std::numeric_limits<std::uintptr_t>::max();
  std::uintptr_t last = 0;
  for (const KernelProfile& kernel : kernels) {
    if (kernel.counts.basic_blocks.empty()) continue;
    first = std::min(first, kernel.counts.basic_blocks.begin()->first);
    last = std::max(last, kernel.counts.basic_blocks.rbegin()->first);
  }
  if (last == 0) return;
  const MachineCode code(first, last);
  for (KernelProfile& kernel : kernels) {
    for (const auto& [address, visits] : kernel.counts.basic_blocks) {
      const int length = code.length_of_block(address);
      kernel.instructions += {visits.by_warps * length, visits.by_lanes * length};
    }
  }
}

/// "RunOnRows<Finder, Call<&Base::fit, int>, ...>" is Finder::fit, and a kernel's `run` goes by the kernel's name.
std::string phase_name(const std::string& body) {
  const std::size_t call = body.find(", Call");
  if (!body.starts_with("RunOn") || call == std::string::npos) return body;
  const std::size_t open = body.find('<');
  std::string kernel = body.substr(open + 1, call - open - 1);
  if (body.find(", CallRun") == call) return kernel;
  const std::size_t end = body.find_first_of("(,", body.find("::", call));
  const std::size_t begin = body.rfind("::", end);
  return kernel + body.substr(begin, end - begin);
}

class Profile {
 public:
  void add(std::string name, int block_size, int warp_size, const KernelCounts& counts) {
    const std::scoped_lock lock(mutex_);
    if (first_kernel_.empty() && counts.events > 0) first_kernel_ = name;
    if (name == first_kernel_) events_ += counts.events;
    sums_[{std::move(name), block_size, warp_size}] += counts;
  }

  std::vector<KernelProfile> take() {
    const std::scoped_lock lock(mutex_);
    std::vector<KernelProfile> kernels;
    for (const auto& [key, counts] : std::exchange(sums_, {})) {
      const auto& [name, block_size, warp_size] = key;
      kernels.push_back({name, block_size, warp_size, counts, counts.accesses});
    }
    events_ = 0;
    weigh_basic_blocks(kernels);
    return kernels;
  }

  ~Profile() {
    try {
      const std::int64_t events = events_;
      if (!sums_.empty()) print(take(), events);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "WINNOW_EMULATED_PROFILE: {}\n", error.what());
    }
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<std::string, int, int>, KernelCounts> sums_;
  /// A sequence's first kernel sees every event once. A later one may stand behind a filter, or serve several steps.
  std::string first_kernel_;
  std::int64_t events_ = 0;
};

Profile profile;

}  // namespace

void KernelCounts::operator+=(const KernelCounts& more) {
  events += more.events;
  blocks += more.blocks;
  barriers += more.barriers;
  items += more.items;
  turns += more.turns;
  accesses += more.accesses;
  requests += more.requests;
  cache_lines += more.cache_lines;
  for (const auto& [address, visits] : more.basic_blocks) basic_blocks[address] += visits;
}

std::string kernel_name(const std::type_info& body) {
  std::string name = boost::core::demangle(body.name());
  for (const std::string_view scope : {"winnow::", "detail::", "(anonymous namespace)::"}) {
    for (std::size_t at = name.find(scope); at != std::string::npos; at = name.find(scope))
      name.erase(at, scope.size());
  }
  if (!name.starts_with("RunTeam<")) return name;
  // The kernel is the last template argument of `RunTeam`.
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += name[at] == '<' || name[at] == '(' ? 1 : name[at] == '>' || name[at] == ')' ? -1 : 0;
    if (depth == 1 && name[at] == ',') begin = at + 2;
  }
  name = name.substr(begin, name.size() - 1 - begin);
  return phase_name(name.substr(0, name.find_last_not_of(' ') + 1));
}

void add_to_profile(const std::type_info& body, int block_size, int warp_size, const KernelCounts& counts) {
  profile.add(kernel_name(body), block_size, warp_size, counts);
}

std::vector<KernelProfile> take_profile() { return profile.take(); }

}  // namespace winnow::gpu
