#include "device/backend/kernel_profile.h"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace winnow::gpu {
namespace {

/// The innermost type, without its namespaces.
std::string short_name(const std::type_info& body) {
  const std::string name = boost::core::demangle(body.name());
  const std::size_t end = name.find('>');
  const std::size_t begin = name.rfind(':', end) + 1;
  return name.substr(begin, end - begin);
}

struct Profile {
  std::mutex mutex;
  std::map<std::pair<std::string, int>, KernelCounts> kernels;

  ~Profile() {
    if (kernels.empty()) return;
    std::fprintf(stderr, "%-44s%8s%18s%16s%9s\n", "kernel", "threads", "barriers/block", "rounds/block", "working");
    for (const auto& [kernel, counts] : kernels) {
      const auto ratio = [](std::int64_t a, std::int64_t b) {
        return static_cast<double>(a) / static_cast<double>(std::max<std::int64_t>(b, 1));
      };
      std::fprintf(stderr, "%-44s%8d%18.0f%16.0f%8.0f%%\n", kernel.first.c_str(), kernel.second,
                   ratio(counts.barriers, counts.blocks), ratio(counts.turns, counts.blocks * kernel.second),
                   100 * ratio(counts.items, counts.turns));
    }
  }
};

}  // namespace

void add_to_profile(const std::type_info& body, int block_size, const KernelCounts& counts) {
  static const bool is_wanted = std::getenv("WINNOW_EMULATED_PROFILE") != nullptr;
  if (!is_wanted) return;
  static Profile profile;
  const std::scoped_lock lock(profile.mutex);
  KernelCounts& sums = profile.kernels[{short_name(body), block_size}];
  sums.blocks += counts.blocks;
  sums.barriers += counts.barriers;
  sums.items += counts.items;
  sums.turns += counts.turns;
}

}  // namespace winnow::gpu
