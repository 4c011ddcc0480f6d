#include "checker/large_clusters.h"

#include <algorithm>

#include "device/event_model/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "device/event_model/scifi_bank.h"
#include "host/raw_bank_view.h"

namespace winnow::checker {
namespace {

using namespace scifi_bank;

void add_clusters(const RawBank& bank, ScifiGeometry::Board board, std::vector<LargeCluster>& clusters) {
  const auto id = [&](int channel) -> std::uint32_t { return lhcb_id::scifi_tag | (board.first_channel + channel); };
  const int end = header_words + word_count(bank);
  for (int i = header_words; i + 1 < end; ++i) {
    const int first = bank.word<std::uint16_t>(i);
    const int second = bank.word<std::uint16_t>(i + 1);
    const int link = first >> link_shift;
    if ((first & second & wide_flag) == 0 || link != second >> link_shift || link >= board.links) continue;
    // The first word points at the cluster's second cell.
    const int first_cell = std::max((first >> cell_shift) - 1, link << scifi_channel::sipm_shift);
    clusters.push_back({id(first_cell), id(second >> cell_shift)});
    ++i;
  }
}

}  // namespace

std::vector<LargeCluster> find_large_clusters(std::span<const Bank> banks, const ScifiGeometry& geometry) {
  std::vector<LargeCluster> clusters;
  for (const Bank& bank : banks) {
    if (bank.type != bank_type::scifi || bank.version != version_with_pairs) continue;
    if (bank.source < ScifiGeometry::max_boards)
      add_clusters(raw_bank_view(bank), geometry.board[bank.source], clusters);
  }
  return clusters;
}

}  // namespace winnow::checker
