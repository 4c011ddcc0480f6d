#include "input/simulation/muon_encoder.h"

#include "device/event_model/bank_types.h"

namespace winnow {
namespace {

constexpr int bank_version = 2;
constexpr int address_bits = 12;  // below the time
constexpr int addresses = 1 << address_bits;

/// The address at which each of a bank's four groups ends.
std::array<int, 4> group_ends(int board) {
  constexpr int first_board_of_m3 = 4;
  constexpr int first_board_of_m4 = 6;
  if (board < first_board_of_m3) return {384, 768, 1152, addresses};
  if (board < first_board_of_m4) return {768, 1536, 2304, addresses};
  return {576, 960, 1536, addresses};
}

}  // namespace

void encode_muon(std::span<const MuonDigit> digits, const MuonGeometry& geometry, std::vector<OwnedBank>& banks) {
  auto digit = digits.begin();
  for (int board = 0; board < MuonGeometry::boards; ++board) {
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
    banks.emplace_back(bank_type::muon, bank_version, board, words);
  }
}

}  // namespace winnow
