#include "input/simulation/scifi_encoder.h"

#include <cmath>
#include <numeric>

#include "device/event_model/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "device/event_model/scifi_bank.h"

namespace winnow {
namespace {

using namespace scifi_bank;

constexpr int piece_cells = 4;
constexpr int words_per_link = 10;
constexpr int words_per_innermost_link = 17;
constexpr int words_per_bank = 256;

int link_limit(int channel) {
  constexpr int module_bits = 7 << (scifi_channel::mat_shift + 2);
  return (channel & module_bits) == 0 ? words_per_innermost_link : words_per_link;
}

/// Of the whole of a narrow cluster, or of the last piece of a wide one. In half cells.
int last_position(const StripCluster& cluster) {
  if (cluster.width() <= piece_cells) return static_cast<int>(std::lround(2 * cluster.centre));
  return 2 * cluster.last - (cluster.width() - 1) % piece_cells;
}

/// The channel of the merged hit that stands for a cell. A cluster of more than two pieces has a hit for each piece
/// but the first.
int merged_channel(const StripCluster& cluster, int cell) {
  if (cluster.width() <= piece_cells) return last_position(cluster) / 2;
  if (cluster.width() <= 2 * piece_cells) return (cluster.first + cluster.last) / 2;
  const int piece = std::max((cell - cluster.first) / piece_cells, 1);
  return std::min(cluster.first + 1 + piece * piece_cells, last_position(cluster) / 2);
}

}  // namespace

HitLinks encode_scifi(std::span<const StripCluster> clusters, const ScifiGeometry& scifi,
                      std::vector<OwnedBank>& banks) {
  std::array<int, ScifiGeometry::max_boards> by_channel{};
  std::iota(by_channel.begin(), by_channel.end(), 0);
  const auto first_channel = [&](int board) { return scifi.board[board].first_channel; };
  std::ranges::sort(by_channel, {}, first_channel);

  HitLinks links;
  std::vector words_of_board(ScifiGeometry::max_boards, std::vector<std::uint16_t>(header_words));
  auto* after = by_channel.begin();
  int sipm = 0;
  int sipm_words = 0;
  for (const StripCluster& cluster : clusters) {
    while (after != by_channel.end() && first_channel(*after) <= cluster.first) ++after;
    if (after == by_channel.begin()) continue;
    const ScifiGeometry::Board& board = scifi.board[after[-1]];
    std::vector<std::uint16_t>& words = words_of_board[after[-1]];
    const bool is_wide = cluster.width() > piece_cells;
    if (cluster.first >> scifi_channel::sipm_shift != sipm) sipm_words = 0;
    sipm = cluster.first >> scifi_channel::sipm_shift;
    sipm_words += is_wide ? 2 : 1;
    const bool is_read = (cluster.first - board.first_channel) >> scifi_channel::sipm_shift < board.links;
    if (!is_read || sipm_words > link_limit(cluster.first) || std::ssize(words) > words_per_bank) continue;

    const auto add_word = [&](int half_cells) {
      words.push_back((half_cells - 2 * board.first_channel) << half_cell_shift | (is_wide ? wide_flag : 0));
    };
    if (is_wide) add_word(2 * cluster.first + piece_cells - 1);
    add_word(last_position(cluster));
    const int layer = (cluster.first - scifi_channel::first) >> (scifi_channel::zone_shift + 1);
    for (const Deposit& deposit : cluster.deposits) {
      const auto id = static_cast<std::uint32_t>(lhcb_id::scifi_tag | merged_channel(cluster, deposit.channel));
      const HitLink link{deposit.particle, id, layer};
      if (links.empty() || links.back() != link) links.push_back(link);
    }
  }

  for (int board = 0; std::vector<std::uint16_t> & words : words_of_board) {
    words.resize(words.size() + words.size() % 2);
    banks.emplace_back(bank_type::scifi, version_with_pairs, board++, words);
  }
  return links;
}

}  // namespace winnow
