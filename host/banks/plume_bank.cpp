#include "host/banks/plume_bank.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/source_id.h"

namespace winnow {
namespace {

constexpr int bit_stream_version = 1;
constexpr int big_endian_version = 3;
constexpr int first_version_with_boards = 3;
constexpr int newest_version = 4;

constexpr int boards_of_a_kind = 2;
constexpr int first_luminosity_source = source_id::of(source_id::plume, 1);
constexpr int first_timing_source = first_luminosity_source + boards_of_a_kind;

// In the single bank of versions 1 and 2, each board has this many channels, of which the first measure the luminosity.
constexpr int channels_per_board = 32;
constexpr int single_bank_channels = boards_of_a_kind * channels_per_board;
constexpr int stream_adc_bits = 12;

// A channel's word.
constexpr int word_bytes = sizeof(std::uint32_t);
constexpr int adc_shift = 12;
constexpr int flag_shift = 31;
constexpr std::uint32_t adc_mask = (1U << (flag_shift - adc_shift)) - 1;
constexpr float steps_per_count = 128;

/// The bytes that a bank of a known version must have. A source that is not read needs none.
int needed_bytes(const Bank& bank) {
  if (bank.version < first_version_with_boards) {
    if (bank.source != first_luminosity_source) return 0;
    return bank.version == bit_stream_version
               ? single_bank_channels * (1 + stream_adc_bits) / 8
               : (channels_per_board + PlumeReadout::LuminosityBoard::channels) * word_bytes;
  }
  if (bank.source < first_luminosity_source || bank.source >= first_timing_source + boards_of_a_kind) return 0;
  return word_bytes * (bank.source < first_timing_source ? PlumeReadout::LuminosityBoard::channels
                                                         : PlumeReadout::TimingBoard::channels);
}

/// The stream starts at the top of each byte.
int bits_at(const Bank& bank, int first, int count) {
  int value = 0;
  for (int place = first; place < first + count; ++place)
    value = 2 * value + (std::to_integer<int>(bank.body[place / 8]) >> (7 - place % 8) & 1);
  return value;
}

std::uint32_t word_at(const Bank& bank, int channel) {
  std::uint32_t word = 0;
  for (int byte = 0; byte < word_bytes; ++byte) {
    const int rank = bank.version == big_endian_version ? word_bytes - 1 - byte : byte;
    word |= std::to_integer<std::uint32_t>(bank.body[channel * word_bytes + byte]) << 8 * rank;
  }
  return word;
}

template <class Board>
Board read_board(const Bank& bank, int first_channel) {
  Board board{};
  for (int place = 0; place < Board::channels; ++place) {
    const int channel = first_channel + place;
    if (bank.version == bit_stream_version) {
      board.over_threshold[place] = bits_at(bank, channel, 1) != 0;
      board.adc[place] =
          static_cast<float>(bits_at(bank, single_bank_channels + channel * stream_adc_bits, stream_adc_bits));
    } else {
      const std::uint32_t word = word_at(bank, channel);
      board.over_threshold[place] = word >> flag_shift != 0;
      board.adc[place] = static_cast<float>(word >> adc_shift & adc_mask) / steps_per_count;
    }
  }
  return board;
}

template <class Board>
void append_bank(const std::optional<Board>& board, int source, std::vector<OwnedBank>& banks) {
  if (!board) return;
  std::vector<std::uint32_t> words(Board::channels);
  for (int channel = 0; channel < Board::channels; ++channel) {
    const long steps = std::clamp<long>(std::lround(board->adc[channel] * steps_per_count), 0, adc_mask);
    words[channel] = (board->over_threshold[channel] ? 1U << flag_shift : 0) | steps << adc_shift;
  }
  banks.emplace_back(bank_type::plume, newest_version, source, words);
}

}  // namespace

bool is_unreadable_plume(const Bank& bank) {
  return bank.version < bit_stream_version || bank.version > newest_version ||
         std::ssize(bank.body) < needed_bytes(bank);
}

PlumeReadout read_plume(RawEvent event) {
  PlumeReadout readout;
  for (const Bank& bank : event) {
    if (bank.type != bank_type::plume || is_unreadable_plume(bank) || needed_bytes(bank) == 0) continue;
    if (bank.version < first_version_with_boards) {
      for (int board = 0; board < boards_of_a_kind; ++board)
        readout.luminosity[board] = read_board<PlumeReadout::LuminosityBoard>(bank, board * channels_per_board);
    } else if (bank.source < first_timing_source) {
      readout.luminosity[bank.source - first_luminosity_source] = read_board<PlumeReadout::LuminosityBoard>(bank, 0);
    } else {
      readout.timing[bank.source - first_timing_source] = read_board<PlumeReadout::TimingBoard>(bank, 0);
    }
  }
  return readout;
}

std::vector<OwnedBank> plume_banks(const PlumeReadout& readout) {
  std::vector<OwnedBank> banks;
  for (int source = first_luminosity_source; const auto& board : readout.luminosity)
    append_bank(board, source++, banks);
  for (int source = first_timing_source; const auto& board : readout.timing) append_bank(board, source++, banks);
  return banks;
}

}  // namespace winnow
