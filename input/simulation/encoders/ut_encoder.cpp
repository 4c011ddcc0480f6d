#include "input/simulation/encoders/ut_encoder.h"

#include <cmath>
#include <map>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/ut_bank.h"

namespace winnow {
namespace {

using Words = std::vector<std::uint16_t>;

constexpr int strips = UtGeometry::strips_per_sector;

/// The inverse of `UtBank::board_of`.
int source_of(int board) { return source_id::of(source_id::ut_a, board % 2 << 10 | (board / 2 + 1)); }

HitLinks encode_clusters(std::span<const StripCluster> clusters, const UtGeometry& ut, std::vector<OwnedBank>& banks) {
  constexpr std::uint16_t header_flags = 0x80;
  constexpr int input_shift = 11;
  constexpr int wide_flag = 1 << 14;
  HitLinks links;
  std::vector<Words> words_of_board(UtGeometry::max_boards, {0, header_flags});
  for (const StripCluster& cluster : clusters) {
    const int slot = cluster.first / strips;
    const int quarters = static_cast<int>(std::lround(4 * (cluster.centre - slot * strips)));
    Words& words = words_of_board[slot / UtBank::inputs];
    words.push_back((cluster.width() >= 3 ? wide_flag : 0) | slot % UtBank::inputs << input_shift | quarters);
    ++words[0];
    const auto id = static_cast<std::uint32_t>(ut.sector[slot].id + quarters / 4);
    for (const Deposit& deposit : cluster.deposits) links.push_back({deposit.particle, id, ut.layer_of_slot[slot]});
  }

  // The charges, which no trigger reads, are left out.
  for (int board = 0; board < UtGeometry::max_boards; ++board) {
    Words& words = words_of_board[board];
    words.resize(words.size() + words.size() % 2);
    if (ut.connected_inputs[board] != 0) banks.emplace_back(bank_type::ut, UtBank::version_with_clusters, board, words);
  }
  return links;
}

/// A particle is linked to each of its strips, so that the truth holds whether or not they are merged.
HitLinks encode_strips(std::span<const StripCluster> clusters, const UtGeometry& ut, std::vector<OwnedBank>& banks) {
  constexpr double counts_per_particle = 16;
  constexpr long largest_adc = (1 << UtBank::adc_bits) - 1;
  HitLinks links;
  std::vector<std::map<int, double>> charges(ut.sector.size());
  for (const StripCluster& cluster : clusters) {
    const int slot = cluster.first / strips;
    const bool is_backward = (ut.backward_inputs[slot / UtBank::inputs] >> slot % UtBank::inputs & 1) != 0;
    if (std::ssize(charges[slot]) + cluster.width() > UtBank::max_strips) continue;
    for (const Deposit& deposit : cluster.deposits) {
      const int strip = is_backward ? strips - 1 - deposit.channel % strips : deposit.channel % strips;
      charges[slot][strip] += deposit.charge;
      links.push_back(
          {deposit.particle, static_cast<std::uint32_t>(ut.sector[slot].id + strip), ut.layer_of_slot[slot]});
    }
  }

  for (int board = 0; board < UtGeometry::max_boards; ++board) {
    if (ut.connected_inputs[board] == 0) continue;
    Words words(UtBank::words_per_row);
    for (int input = 0; input < UtBank::inputs; ++input) {
      int count = 0;
      for (const auto& [strip, charge] : charges[board * UtBank::inputs + input]) {
        words.resize(std::max<std::size_t>(words.size(), UtBank::words_per_row * (count / 2 + 1)));
        words[UtBank::strip_word(input, count++)] =
            strip << UtBank::adc_bits | std::clamp(std::lround(counts_per_particle * charge), 1L, largest_adc);
      }
      words[UtBank::count_byte(input) / 2] |= count << 8 * (UtBank::count_byte(input) % 2);
    }
    banks.emplace_back(bank_type::ut, UtBank::version_with_strips, source_of(board), words);
  }
  return links;
}

}  // namespace

HitLinks encode_ut(std::span<const StripCluster> clusters, const UtGeometry& ut, Readout readout,
                   std::vector<OwnedBank>& banks) {
  return readout == Readout::run3 ? encode_strips(clusters, ut, banks) : encode_clusters(clusters, ut, banks);
}

}  // namespace winnow
