#include "checker/validators/large_clusters.h"

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/scifi_bank.h"
#include "device/event_model/lhcb_id.h"

namespace winnow::checker {
namespace {

using namespace scifi_bank;

void add_clusters(const RawBank& bank, const Cabling& cabling, std::vector<LargeCluster>& clusters) {
  const auto id = [&](int word) -> std::uint32_t { return lhcb_id::scifi_tag | word >> cell_shift; };
  const int end = header_words + word_count(bank);
  for (int i = header_words; i + 1 < end; ++i) {
    const int first = cabling.place(bank.word<std::uint16_t>(i));
    const int second = cabling.place(bank.word<std::uint16_t>(i + 1));
    if ((first & second & wide_flag) == 0 || first >> link_shift != second >> link_shift || first == none) continue;
    // The first word points at the cluster's second cell.
    clusters.push_back({id(std::max(first - (1 << cell_shift), first >> link_shift << link_shift)), id(second)});
    ++i;
  }
}

}  // namespace

std::vector<LargeCluster> find_large_clusters(std::span<const Bank> banks, const ScifiGeometry& geometry) {
  std::vector<LargeCluster> clusters;
  for (const Bank& bank : banks) {
    if (bank.type != bank_type::scifi || bank.version < version_with_pairs) continue;
    const Cabling cabling(bank.raw(), geometry);
    if (cabling.has_board()) add_clusters(bank.raw(), cabling, clusters);
  }
  return clusters;
}

}  // namespace winnow::checker
