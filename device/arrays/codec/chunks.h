// An array is cut into boxes, each of which one team codes without the others. docs/compression.md has the layout.
#pragma once

#include <array>
#include <cstdint>

#include "device/arrays/codec/huffman.h"
#include "device/arrays/codec/quantiser.h"
#include "device/backend/runtime.h"

namespace winnow::codec {

inline constexpr int max_chunk_values = 1 << 16;
/// A run starts on a word, so that each can be coded by its own thread.
inline constexpr int run_values = 1 << 10;
inline constexpr int max_chunk_runs = max_chunk_values / run_values;
/// Room for a chunk in which every value has the longest code and the most raw bits.
inline constexpr int max_chunk_words = 3 * max_chunk_values / 2;
inline constexpr int highest_order = 2;

enum class Books { best, built, prebuilt };

/// The first word of a chunk.
struct ChunkHeader {
  static constexpr int built_book = 255;

  /// How often differences are taken along each axis. With none at all, values are relative to the chunk's second word.
  std::array<int, 3> orders;
  int book;
  /// The words that a built book's code lengths take, at four bits for each token; 0 for a prebuilt book.
  int book_words;

  WINNOW_HOST_DEVICE static ChunkHeader unpacked(std::uint32_t word) {
    const auto field = [&](int shift, int bits) { return static_cast<int>(word >> shift & ((1U << bits) - 1)); };
    return {{field(0, 2), field(2, 2), field(4, 2)}, field(8, 8), field(16, 16)};
  }
  WINNOW_HOST_DEVICE std::uint32_t packed() const {
    return orders[0] | orders[1] << 2 | orders[2] << 4 | book << 8 | book_words << 16;
  }
  /// Where the lengths of all runs but the last are, two in a word, and where the runs start.
  WINNOW_HOST_DEVICE int first_length_word() const { return 2 + book_words; }
  WINNOW_HOST_DEVICE int first_run_word(int runs) const { return first_length_word() + runs / 2; }
};

/// One chunk of a batch. Its values lie in the order of the array, with the last axis running fastest.
struct Chunk {
  std::array<int, 3> shape;
  /// The length of the coded form in 32-bit words. Decoding sets it to 0 if that is damaged.
  int words;

  WINNOW_HOST_DEVICE int size() const { return shape[0] * shape[1] * shape[2]; }
  WINNOW_HOST_DEVICE int runs() const { return (size() + run_values - 1) / run_values; }
  WINNOW_HOST_DEVICE int stride(int axis) const { return axis == 0 ? shape[1] * shape[2] : axis == 1 ? shape[2] : 1; }
};

/// Chunks in device memory. Each has `max_chunk_values` in `values` and in `spare`, and `max_chunk_words` in `coded`.
struct ChunkBatch {
  std::uint32_t* values;
  std::uint32_t* spare;
  std::uint32_t* coded;
  Chunk* chunks;
  const CodeBooks* books;
  int count;
};

/// Codes each chunk of the batch, and overwrites its values in doing so.
void encode_chunks(Queue& queue, const ChunkBatch& batch, Quantiser quantiser, Books books);
/// Restores each chunk's values from its coded form, which is untrusted.
void decode_chunks(Queue& queue, const ChunkBatch& batch, Quantiser quantiser);

}  // namespace winnow::codec
