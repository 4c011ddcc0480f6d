// Where the UT, the SciFi or the muon system was dead in one event. A board sends a bank even when it has no hits, so
// one without a readable bank is dead. `Hits` is the detector's table of hits, which carries the map.
#pragma once

#include "device/event_model/hits.h"
#include "device/primitives/bins.h"
#include "device/primitives/bits.h"
#include "device/primitives/loops.h"

namespace winnow {

/// What a search charges for a dead layer. It is a little more than a hit adds on average, so that a candidate gains
/// nothing by passing through one.
inline constexpr float dead_layer_chi2 = 2;

/// Marks the cells that a rectangle touches. Its sides may come in either order.
template <class Hits>
WINNOW_DEVICE void mark_dead(Hits& hits, int layer, std::array<float, 2> x, std::array<float, 2> y) {
  using Grid = typename Hits::Dead;
  constexpr int bits = Grid::bits_per_word;
  const int first = bin_of<typename Grid::XAxis>(min(x[0], x[1]));
  const int last = bin_of<typename Grid::XAxis>(max(x[0], x[1]));
  const int last_row = bin_of<typename Grid::YAxis>(max(y[0], y[1]));
  set_bits(hits.dead[Grid::layers_word], 1U << layer);
  for (int row = bin_of<typename Grid::YAxis>(min(y[0], y[1])); row <= last_row; ++row) {
    const int first_word = Grid::first_cell_word + (layer * Grid::YAxis::bins + row) * Grid::words_per_row;
    for (int word = first / bits; word <= last / bits; ++word) {
      const std::uint32_t from_first = ~0U << max(first - word * bits, 0);
      const std::uint32_t to_last = ~0U >> max(word * bits + bits - 1 - last, 0);
      set_bits(hits.dead[first_word + word], from_first & to_last);
    }
  }
}

/// Fills the map. `board_of(bank)` is the board whose data a bank holds, or `none`. `mark_board(board)` is called for
/// each other board below `boards` that `is_listed`, and calls `mark_dead`.
template <class Hits, class BoardOf, class IsListed, class MarkBoard>
WINNOW_DEVICE void map_dead_boards(const Team& team, Hits& hits, int banks, BoardOf&& board_of, int boards,
                                   IsListed&& is_listed, MarkBoard&& mark_board) {
  using Grid = typename Hits::Dead;
  constexpr int bits = Grid::bits_per_word;
  team.for_each_lanes(Grid::words, [&](Lanes word) { word.store(hits.dead, 0); });
  // The boards' bits are first those that gave data.
  team.for_each(banks, [&](int bank) {
    const int board = board_of(bank);
    if (board >= 0 && board < boards) set_bits(hits.dead[Grid::first_board_word + board / bits], 1U << board % bits);
  });
  team.for_each((boards + bits - 1) / bits, [&](int word) {
    std::uint32_t dead = 0;
    for (auto silent = ~static_cast<std::uint32_t>(hits.dead[Grid::first_board_word + word]); silent != 0;
         silent &= silent - 1) {
      const int place = count_bits(static_cast<int>(~silent & (silent - 1)));
      if (word * bits + place < boards && is_listed(word * bits + place)) dead |= 1U << place;
    }
    hits.dead[Grid::first_board_word + word] = static_cast<int>(dead);
  });
  int any_dead = 0;
  for (int word = Grid::first_board_word; word < Grid::first_cell_word; ++word) any_dead |= hits.dead[word];
  team.for_each(any_dead != 0 ? boards : 0, [&](int board) {
    if ((hits.dead[Grid::first_board_word + board / bits] >> board % bits & 1) != 0) mark_board(board);
  });
}

template <class Hits>
WINNOW_DEVICE bool has_dead_cells(const Hits& hits) {
  return hits.dead[Hits::Dead::layers_word] != 0;
}

template <class Hits>
WINNOW_DEVICE bool has_dead_cells(const Hits& hits, int layer) {
  return (hits.dead[Hits::Dead::layers_word] >> layer & 1) != 0;
}

/// Whether a layer is dead at a place. In the UT and the SciFi, `x` is the x0 of the strip or the fibre.
template <class Hits>
WINNOW_DEVICE Mask is_dead_at(const Hits& hits, int layer, Floats x, Floats y) {
  using Grid = typename Hits::Dead;
  constexpr int word_shift = 5;
  static_assert(Grid::bits_per_word == 1 << word_shift);
  if (!has_dead_cells(hits, layer)) return false;
  const Ints column = bin_of<typename Grid::XAxis>(x);
  const Ints row = bin_of<typename Grid::YAxis>(y) + layer * Grid::YAxis::bins;
  const Ints word = row * Grid::words_per_row + (column >> word_shift) + Grid::first_cell_word;
  return has_bit(gather(hits.dead, word), column & (Grid::bits_per_word - 1));
}

}  // namespace winnow
