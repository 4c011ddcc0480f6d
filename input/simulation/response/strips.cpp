#include "input/simulation/response/strips.h"

#include "input/simulation/response/radix_sort.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

void apply_faults(const ChannelFaults& faults, Random& random, Deposits& deposits) {
  for (const int channel : faults.draw_hot(random)) deposits.push_back({channel, no_particle, 1});
  std::erase_if(deposits, [&](const Deposit& deposit) { return faults.is_dead(deposit.channel); });
}

std::vector<StripCluster> find_clusters(Deposits& deposits, const ClusterRules& rules) {
  constexpr int largest_channel = (1 << 20) - 1;
  radix_sort(deposits, largest_channel, [](const Deposit& deposit) { return deposit.channel; });
  std::vector<StripCluster> clusters;
  double cluster_charge = 0;
  for (auto next = deposits.begin(); next != deposits.end();) {
    const auto begin = next;
    const int channel = begin->channel;
    double charge = 0;
    for (; next != deposits.end() && next->channel == channel; ++next) charge += next->charge;
    if (charge < rules.threshold) continue;

    const bool continues = !clusters.empty() && clusters.back().last == channel - 1 &&
                           channel % rules.group_size != 0 && clusters.back().width() < rules.widest;
    if (!continues) {
      clusters.push_back({channel, channel, static_cast<double>(channel), {begin, next}});
      cluster_charge = 0;
    }
    StripCluster& cluster = clusters.back();
    cluster_charge += charge;
    cluster.last = channel;
    cluster.centre += (channel - cluster.centre) * charge / cluster_charge;
    cluster.deposits = {cluster.deposits.data(), std::to_address(next)};
  }
  return clusters;
}

}  // namespace winnow
