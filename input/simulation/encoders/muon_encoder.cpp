#include "input/simulation/encoders/muon_encoder.h"

#include <algorithm>

#include "device/event_model/banks/muon_bank.h"
#include "device/event_model/banks/source_id.h"

namespace winnow {
namespace {

using namespace muon_bank;

constexpr int addresses = 1 << address_bits;

/// The address at which each of a bank's four groups ends.
std::array<int, 4> group_ends(int board) {
  constexpr int first_board_of_m3 = 4;
  constexpr int first_board_of_m4 = 6;
  if (board < first_board_of_m3) return {384, 768, 1152, addresses};
  if (board < first_board_of_m4) return {768, 1536, 2304, addresses};
  return {576, 960, 1536, addresses};
}

void append_link(std::vector<std::uint8_t>& bytes, std::span<const MuonDigit> digits) {
  if (digits.empty()) return bytes.push_back(0);
  const int times = std::min(static_cast<int>(digits.size()), max_times);
  const int length = shortest_record_with_hits + times / 2;
  std::vector<int> nibbles(2 * length);
  nibbles[0] = length - 1;
  for (const MuonDigit& digit : digits) {
    const int channel = digit.channel % MuonGeometry::channels_per_link;
    nibbles[map_nibbles - channel / 4] |= 1 << channel % 4;
  }
  for (int index = 0; index < times; ++index) nibbles[1 + map_nibbles + index] = digits[index].time;
  for (int index = 0; index < length; ++index) bytes.push_back(nibbles[2 * index] << 4 | nibbles[2 * index + 1]);
}

void encode_links(std::span<const MuonDigit> digits, const MuonGeometry& geometry, std::vector<OwnedBank>& banks) {
  for (int board = 0; board < MuonGeometry::max_boards; ++board) {
    if (geometry.link_count[board] == 0) continue;
    std::vector<std::uint8_t> bytes{0};
    const auto first_of = [&](int link) {
      return std::ranges::lower_bound(digits, geometry.first_channel[board] + link * MuonGeometry::channels_per_link,
                                      {}, &MuonDigit::channel);
    };
    for (int link = 0; link < geometry.link_count[board]; ++link)
      append_link(bytes, {first_of(link), first_of(link + 1)});
    banks.emplace_back(bank_type::muon, version_with_links, source_id::of(source_id::muon_a, board), bytes);
  }
}

}  // namespace

void encode_muon(std::span<const MuonDigit> digits, const MuonGeometry& geometry, std::vector<OwnedBank>& banks) {
  if (geometry.has_links) return encode_links(digits, geometry, banks);
  auto digit = digits.begin();
  for (int board = 0; board < MuonGeometry::simulated_boards; ++board) {
    std::vector<std::uint16_t> words{0, 0};  // no ready-made pads
    for (const int end : group_ends(board)) {
      const std::size_t count = words.size();
      words.push_back(0);
      for (; digit != digits.end() && digit->channel < geometry.first_channel[board + 1]; ++digit) {
        const int address = digit->channel - geometry.first_channel[board];
        if (address >= end) break;
        words.push_back(address | digit->time << address_bits);
        ++words[count];
      }
    }
    if (words.size() % 2 != 0) words.push_back(0);
    banks.emplace_back(bank_type::muon, version_with_groups, board, words);
  }
}

}  // namespace winnow
