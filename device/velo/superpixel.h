// A super-pixel is a block of 2 × 4 pixels: a pattern of 8 bits, below its row and its column. Sorting the words
// therefore sorts by column, then by row.
#pragma once

#include "device/backend/lanes.h"

namespace winnow::superpixel {

inline constexpr int row_step = 1 << 8;
inline constexpr int column_step = 1 << 14;
/// The bits that say which pixels are hit. The flag for "isolated" is not among them: clustering does not need it.
inline constexpr int word_mask = (1 << 23) - 1;

// `Word` is int or Ints.
template <class Word>
WINNOW_DEVICE Word pattern(Word word) {
  return word & (row_step - 1);
}
template <class Word>
WINNOW_DEVICE Word position(Word word) {
  return word & -row_step;
}
template <class Word>
WINNOW_DEVICE Word row(Word word) {
  return (word & (column_step - 1)) >> 8;
}
template <class Word>
WINNOW_DEVICE Word column(Word word) {
  return word >> 14;
}

/// One bit for each of the four rows, set if either of its pixels is hit.
template <class Word>
WINNOW_DEVICE Word rows_hit(Word word) {
  return (word | word >> 4) & 0xF;
}

/// The pattern of the lowest connected piece. In two columns, any pixels in adjacent rows touch, so a piece is a run
/// of rows, and what is left is at most one more piece.
WINNOW_DEVICE inline int first_piece(int word) {
  const int rows = rows_hit(word);
  const int lowest_run = rows & ~(rows + (rows & -rows));
  return word & lowest_run * 0x11;
}

WINNOW_DEVICE inline Mask is_one_piece(Ints word) {
  const Ints rows = rows_hit(word);
  return rows != 0 && (rows & (rows + (rows & -rows))) == 0;
}

/// No piece whose word is at or above this one can touch `piece`.
template <class Word>
WINNOW_DEVICE Word end_of_neighbours(Word piece) {
  return position(piece) + (column_step + 2 * row_step);
}

/// Whether two pieces touch by a side or a corner. `earlier` sorts before `later`, at most one column before.
template <class Word>
WINNOW_DEVICE decltype(Word{} == 0) touch(Word earlier, Word later) {
  const Word rows_up = row(later) - row(earlier);
  const auto same_column = column(earlier) == column(later);
  // Both go on a scale of 12 rows, with the earlier piece in the middle. Across columns, only the facing pixels count.
  const Word theirs = select(same_column, rows_hit(earlier) << 4, earlier & 0xF0);
  const Word rows = select(same_column, rows_hit(later), later & 0xF);
  const Word ours = select(rows_up < 0, rows, select(rows_up > 0, rows << 8, rows << 4));
  return abs(rows_up) < 2 && ((theirs | theirs << 1 | theirs >> 1) & ours) != 0;
}

struct Sums {
  Ints pixels;
  Ints columns;
  Ints rows;
};

/// The number of pixels in a word, and the sums of their columns and rows on the sensor.
WINNOW_DEVICE inline Sums sums(Ints word) {
  // Each pair of bits comes to count its two pixels, and then each half of the byte its four.
  const Ints odd_rows = word >> 1 & 0x55;
  const Ints in_pairs = (word & 0x55) + odd_rows;
  const Ints upper_rows = in_pairs >> 2 & 0x33;
  const Ints in_columns = (in_pairs & 0x33) + upper_rows;
  const Ints row_sums = (odd_rows & 0x11) + (odd_rows >> 2 & 0x11) + (upper_rows << 1);
  const Ints pixels = (in_columns & 0xF) + (in_columns >> 4);
  return {.pixels = pixels,
          .columns = (column(word) << 1) * pixels + (in_columns >> 4),
          .rows = (row(word) << 2) * pixels + (row_sums & 0xF) + (row_sums >> 4)};
}

}  // namespace winnow::superpixel
