// A bit for each millimetre of the SciFi, which says whether it has a hit or is dead. One load then tells whether a
// window is empty, so a search spends its look-ups and its fits only on likely tracks.
#pragma once

#include <bit>

#include "device/primitives/bits.h"
#include "device/tracking/dead_map.h"
#include "device/tracking/scifi_key.h"

namespace winnow {

struct ScifiOccupancy : Table {
  using XAxis = ScifiHits::XAxis;
  /// A word starts with these cells, and goes on with those of the next. So any short window lies within one word.
  static constexpr int word_shift = 4;
  static constexpr int cells_per_word = 1 << word_shift;
  static constexpr int cells_per_zone = static_cast<int>(XAxis::high - XAxis::low);
  static constexpr int words_per_zone = cells_per_zone / cells_per_word;
  /// A layer has a map for each half, and then one for the seam, in which both count.
  static constexpr int seam = 2;
  static constexpr int maps_per_layer = 3;
  static constexpr int used_words = scifi_layers * maps_per_layer * words_per_zone;
  /// A place beyond the maps wraps around, which is cheaper than a check and can only find hits that are not there.
  static constexpr int words = std::bit_ceil(unsigned{used_words});

  WINNOW_TABLE(ScifiOccupancy, Capacity{});
  WINNOW_ARRAY(int, own_cells, scifi_zones* words_per_zone + 1);
  WINNOW_ARRAY(int, word, words);
};

/// Only the hits count that are 0 in `is_used`.
WINNOW_DEVICE inline void map_occupancy(const Team& team, const ScifiHits& hits, const Column<int>& is_used,
                                        ScifiOccupancy& map) {
  constexpr int cell_shift = 10;
  constexpr int per_word = ScifiOccupancy::cells_per_word;
  constexpr int per_zone = ScifiOccupancy::words_per_zone;
  static_assert(scifi_key::per_mm == 1 << cell_shift && per_zone % lane_count == 0);

  team.for_each_lanes(map.own_cells.size(), [&](Lanes word) { word.store(map.own_cells, 0); });
  team.for_each(ScifiOccupancy::words - ScifiOccupancy::used_words,
                [&](int spare) { map.word[ScifiOccupancy::used_words + spare] = 0; });
  team.for_each(has_dead_cells(hits) ? scifi_zones * per_zone : 0, [&](int word) {
    constexpr int per_bin = static_cast<int>(ScifiHits::XAxis::width);
    const int zone = word / per_zone;
    for (int cell = 0; cell < per_word; cell += per_bin) {
      const float x0 = ScifiHits::XAxis::low + to_float(word % per_zone * per_word + cell);
      if (any(is_dead_at(hits, zone / 2, x0, to_float(zone % 2)))) map.own_cells[word] |= ((1 << per_bin) - 1) << cell;
    }
  });
  team.for_each_lanes(hits.size(), [&](Lanes hit) {
    const Ints cell = hit.load(hits.key) >> cell_shift;
    for_lanes_in(
        hit.active() && hit.load(is_used) == 0, [&](int word, int bit) { set_bits(map.own_cells[word], bit); },
        cell >> ScifiOccupancy::word_shift, Ints{1} << (cell & (per_word - 1)));
  });
  team.for_each_lanes(scifi_layers * per_zone, [&](Lanes item) {
    const int layer = item.first / per_zone;
    const int first = item.first - layer * per_zone;
    const auto words_of = [&](int half) {
      const int* const own = &map.own_cells[(2 * layer + half) * per_zone + first];
      return load_lanes(own) | load_lanes(own + 1) << per_word;
    };
    int* const words = &map.word[layer * ScifiOccupancy::maps_per_layer * per_zone + first];
    store_lanes(words, words_of(0));
    store_lanes(words + per_zone, words_of(1));
    store_lanes(words + ScifiOccupancy::seam * per_zone, words_of(0) | words_of(1));
  });
}

/// The cells that a window covers, as a set of bits. They are centred on it, and add a cell to its width on average.
struct CellWindow {
  WINNOW_DEVICE explicit CellWindow(Floats half_window) {
    const Ints count = to_int(fma(half_window, 2.F, 1.5F));
    is_too_wide = count > ScifiOccupancy::cells_per_word;
    cells = (Ints{1} << clamp(count, 1, ScifiOccupancy::cells_per_word)) - 1;
    half_width = 0.5F * to_float(count);
  }

  Ints cells;
  Floats half_width;
  /// The map cannot tell that such a window is empty.
  Mask is_too_wide;
};

/// The place of x0 among all maps is the sum of x0, `place_of_layer` and `place_of_part`.
WINNOW_DEVICE inline float place_of_layer(int layer) {
  return to_float(layer * ScifiOccupancy::maps_per_layer * ScifiOccupancy::cells_per_zone) - ScifiHits::XAxis::low;
}

/// `part` is a half, or the seam. The last bits of a sum with this number are the nearest whole millimetre.
WINNOW_DEVICE inline Floats place_of_part(Ints part) {
  constexpr float rounder = 0x1p23F;
  return fma(to_float(part), float{ScifiOccupancy::cells_per_zone}, rounder);
}

/// Whether any of the `cells` from a place on has a hit or a dead fibre.
WINNOW_DEVICE inline Mask is_occupied(const ScifiOccupancy& map, Floats place, Ints cells) {
  const Ints cell = bits_of(place);
  const Ints word = gather(map.word, cell >> ScifiOccupancy::word_shift & (ScifiOccupancy::words - 1));
  return (word >> (cell & (ScifiOccupancy::cells_per_word - 1)) & cells) != 0;
}

WINNOW_DEVICE inline Mask may_hold_hit(const ScifiOccupancy& map, int layer, Ints part, Floats x0, Floats half_window) {
  const CellWindow window(half_window);
  return window.is_too_wide ||
         is_occupied(map, x0 - window.half_width + place_of_layer(layer) + place_of_part(part), window.cells);
}

}  // namespace winnow
