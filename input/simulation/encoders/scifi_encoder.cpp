#include "input/simulation/encoders/scifi_encoder.h"

#include <cmath>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/scifi_bank.h"
#include "device/event_model/lhcb_id.h"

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

/// The position, in half cells, of the whole of a narrow cluster or of the last piece of a wide one.
int last_position(const StripCluster& cluster) {
  if (cluster.width() <= piece_cells) return static_cast<int>(std::lround(2 * cluster.centre));
  return 2 * cluster.last - (cluster.width() - 1) % piece_cells;
}

/// The channel of the merged hit that stands for a cell. A cluster of more than two pieces has a hit for each piece.
int merged_channel(const StripCluster& cluster, int cell) {
  if (cluster.width() <= piece_cells) return last_position(cluster) / 2;
  if (cluster.width() <= 2 * piece_cells) return (cluster.first + cluster.last) / 2;
  const int piece = (cell - cluster.first) / piece_cells;
  return std::min(cluster.first + 1 + piece * piece_cells, last_position(cluster) / 2);
}

int sipm_of(int channel) { return (channel - scifi_channel::first) >> scifi_channel::sipm_shift; }

}  // namespace

std::vector<ScifiLink> links_by_sipm(const ScifiGeometry& scifi) {
  std::vector<ScifiLink> links(ScifiGeometry::mats << (scifi_channel::mat_shift - scifi_channel::sipm_shift));
  for (int board = 0; board < scifi.board_count; ++board) {
    for (int number = 0; number < (scifi.has_link_map ? ScifiGeometry::max_links : scifi.board[board].links);
         ++number) {
      const int channel = scifi.has_link_map ? scifi.link_channel[board][number]
                                             : scifi.board[board].first_channel + (number << scifi_channel::sipm_shift);
      if (channel == 0) continue;
      ScifiLink& link = links[sipm_of(channel)];
      if (link.board == none || number < link.number) link = {board, number};
    }
  }
  return links;
}

HitLinks encode_scifi(std::span<const StripCluster> clusters, const ScifiGeometry& scifi,
                      std::vector<OwnedBank>& banks) {
  const int version = scifi.has_link_map ? newest_version : version_with_edges;
  const std::vector<ScifiLink> link_of_sipm = links_by_sipm(scifi);

  HitLinks links;
  std::vector words_of_board(scifi.board_count, std::vector<std::uint16_t>(header_words));
  int sipm = none;
  int sipm_words = 0;
  for (const StripCluster& cluster : clusters) {
    const bool is_wide = cluster.width() > piece_cells;
    if (sipm_of(cluster.first) != sipm) sipm_words = 0;
    sipm = sipm_of(cluster.first);
    sipm_words += is_wide ? 2 : 1;
    const ScifiLink read_by = link_of_sipm[sipm];
    if (read_by.board == none || sipm_words > link_limit(cluster.first)) continue;
    std::vector<std::uint16_t>& words = words_of_board[read_by.board];
    if (std::ssize(words) > words_per_bank) continue;

    const auto add_word = [&](int half_cells) {
      words.push_back(read_by.number << link_shift | (half_cells << half_cell_shift) % (1 << link_shift) |
                      (is_wide ? wide_flag : 0));
    };
    if (is_wide) add_word(2 * cluster.first + piece_cells - 1);
    add_word(is_wide ? 2 * cluster.last : last_position(cluster));
    const int layer = (cluster.first - scifi_channel::first) >> (scifi_channel::zone_shift + 1);
    for (const Deposit& deposit : cluster.deposits) {
      const auto id = static_cast<std::uint32_t>(lhcb_id::scifi_tag | merged_channel(cluster, deposit.channel));
      const HitLink link{deposit.particle, id, layer};
      if (links.empty() || links.back() != link) links.push_back(link);
    }
  }

  for (int source = 0; source < (scifi.has_link_map ? std::ssize(scifi.board_of_source) : scifi.board_count);
       ++source) {
    const int board = scifi.has_link_map ? scifi.board_of_source[source] - 1 : source;
    if (board == none) continue;
    std::vector<std::uint16_t>& words = words_of_board[board];
    // Allen drops a word whose link is lower than that of the word before it.
    std::ranges::stable_sort(words, {}, [](int word) { return word >> link_shift; });
    words.resize(words.size() + words.size() % 2);
    banks.emplace_back(bank_type::scifi, version, source, words);
  }
  return links;
}

}  // namespace winnow
