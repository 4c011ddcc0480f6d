#pragma once

#include "device/event_model/axis.h"

namespace winnow {

/// The layout of the array in which a table of hits says where the detector was dead in this event. All is 0 if every
/// board gave data. device/tracking/dead_map.h writes and reads it.
template <int Layers, class X, class Y>
struct DeadGrid {
  using XAxis = X;
  using YAxis = Y;
  static constexpr int bits_per_word = 32;
  static constexpr int max_boards = 256;
  static_assert(Layers < bits_per_word && X::bins % bits_per_word == 0);

  /// One word has a bit for each layer with a dead cell. A bit for each board that gave no data follows, and then one
  /// for each cell, by layer, y and x.
  static constexpr int layers_word = 0;
  static constexpr int first_board_word = 1;
  static constexpr int first_cell_word = first_board_word + max_boards / bits_per_word;
  static constexpr int words_per_row = X::bins / bits_per_word;
  static constexpr int words = first_cell_word + Layers * Y::bins * words_per_row;
};

}  // namespace winnow
