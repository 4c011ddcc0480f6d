// A super-pixel is a block of 2 × 4 pixels: a pattern of 8 bits, below its row and its column. Sorting the words
// therefore sorts by column, then by row.
#pragma once

#include "device/backend/scalar_math.h"

namespace winnow::superpixel {

inline constexpr int row_step = 1 << 8;
inline constexpr int column_step = 1 << 14;
/// The bits that say which pixels are hit. The flag for "isolated" is not among them: clustering does not need it.
inline constexpr int word_mask = (1 << 23) - 1;

WINNOW_DEVICE constexpr int pattern(int word) { return word & (row_step - 1); }
WINNOW_DEVICE constexpr int position(int word) { return word - pattern(word); }
WINNOW_DEVICE constexpr int row(int word) { return (word & (column_step - 1)) >> 8; }
WINNOW_DEVICE constexpr int column(int word) { return word >> 14; }

/// One bit for each of the four rows.
WINNOW_DEVICE constexpr int left_pixels(int word) { return word & 0xF; }
WINNOW_DEVICE constexpr int right_pixels(int word) { return word >> 4 & 0xF; }
WINNOW_DEVICE constexpr int rows_hit(int word) { return left_pixels(word) | right_pixels(word); }

/// The pattern of the lowest connected piece. In two columns, any pixels in adjacent rows touch, so a piece is a run
/// of rows, and what is left is at most one more piece.
WINNOW_DEVICE constexpr int first_piece(int word) {
  const int rows = rows_hit(word);
  const int lowest_run = rows & ~(rows + (rows & -rows));
  return word & lowest_run * 0x11;
}

/// Whether two pieces touch by a side or a corner. `earlier` sorts before `later`, at most one column before.
WINNOW_DEVICE constexpr bool touch(int earlier, int later) {
  const int rows_up = row(later) - row(earlier);
  if (abs(rows_up) > 1) return false;
  const bool same_column = column(earlier) == column(later);
  // Both go on a scale of 12 rows, with the earlier piece in the middle.
  const int theirs = (same_column ? rows_hit(earlier) : right_pixels(earlier)) << 4;
  const int ours = (same_column ? rows_hit(later) : left_pixels(later)) << 4 * (rows_up + 1);
  return ((theirs | theirs << 1 | theirs >> 1) & ours) != 0;
}

struct Sums {
  int pixels;
  int columns;
  int rows;
};

/// The number of pixels in a word, and the sums of their columns and rows on the sensor.
WINNOW_DEVICE inline Sums sums(int word) {
  const int pixels = count_bits(pattern(word));
  return {.pixels = pixels,
          .columns = 2 * column(word) * pixels + count_bits(word & 0xF0),
          .rows = 4 * row(word) * pixels + count_bits(word & 0xAA) + 2 * count_bits(word & 0xCC)};
}

}  // namespace winnow::superpixel
