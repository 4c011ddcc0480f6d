#include "device/event_model/banks/bank_types.h"
#include "host/banks/plume_bank.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t hundred_counts = 0x03200000;
/// Over the threshold, with 4095.5 counts, and with the bits set that have no meaning.
constexpr std::uint32_t bright = 0xFFFC0FFF;

OwnedBank bank_of(int version, int source, Words words) {
  for (std::uint32_t& word : words) word = version == 3 ? __builtin_bswap32(word) : word;
  return {bank_type::plume, version, source, words};
}

PlumeReadout readout_of(const std::vector<OwnedBank>& banks) {
  std::vector<Bank> views(banks.size());
  std::ranges::transform(banks, views.begin(), &OwnedBank::view);
  return read_plume(views);
}

/// 100 counts in each channel but one, which is bright.
template <class Board>
std::optional<Board> board_with(int bright_channel) {
  Board board{};
  board.adc.fill(100);
  board.adc.at(bright_channel) = 4095.5F;
  board.over_threshold[bright_channel] = true;
  return board;
}

Words words_with(int count, std::initializer_list<int> bright_channels) {
  Words words(count, hundred_counts);
  for (const int channel : bright_channels) words.at(channel) = bright;
  return words;
}

TEST_CASE("A PLUME bank of version 2 has a word for each channel of both boards") {
  const PlumeReadout readout = readout_of({bank_of(2, 0x5001, words_with(64, {3, 22, 53}))});
  CHECK(readout.luminosity[0] == board_with<PlumeReadout::LuminosityBoard>(3));
  CHECK(readout.luminosity[1] == board_with<PlumeReadout::LuminosityBoard>(21));
  CHECK_FALSE(readout.timing[0]);
}

TEST_CASE("PLUME's versions 3 and 4 have a bank for each board, in either byte order") {
  const int version = GENERATE(3, 4);
  std::vector<OwnedBank> banks{
      bank_of(version, 0x5004, words_with(32, {31})), bank_of(version, 0x5001, words_with(22, {21})),
      bank_of(version, 0x5003, words_with(32, {1})), bank_of(version, 0x5002, words_with(32, {0, 22}))};
  PlumeReadout expected{{board_with<PlumeReadout::LuminosityBoard>(21), board_with<PlumeReadout::LuminosityBoard>(0)},
                        {board_with<PlumeReadout::TimingBoard>(1), board_with<PlumeReadout::TimingBoard>(31)}};
  CHECK(readout_of(banks) == expected);
  CHECK(readout_of(plume_banks(expected)) == expected);

  banks[0].body.resize(31 * sizeof(std::uint32_t));
  expected.timing[1].reset();
  CHECK(is_unreadable_plume(banks[0].view()));
  CHECK(readout_of(banks) == expected);
}

TEST_CASE("A PLUME bank of an unknown version gives nothing, however long it is") {
  const OwnedBank bank = bank_of(GENERATE(0, 5), 0x5001, words_with(64, {}));
  CHECK(is_unreadable_plume(bank.view()));
  CHECK(readout_of({bank}) == PlumeReadout{});
}

}  // namespace
}  // namespace winnow
