// Error-bounded compression of arrays of 32-bit values, on the device. docs/compression.md has the format.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/arrays/codec/chunks.h"

namespace winnow {

/// `absolute_bound` and `relative_bound` throw std::invalid_argument unless the bound is finite and not negative. One
/// too tight for floats is lossless.
codec::Quantiser absolute_bound(double error);
codec::Quantiser relative_bound(double share);

struct DecodedArray {
  /// The length of each of its one to three axes.
  std::vector<std::uint64_t> shape;
  std::vector<std::uint32_t> bits;
};

/// Compresses and decompresses arrays. It keeps its memory from one array to the next, and belongs to one thread.
class ArrayCodec {
 public:
  static constexpr int format_version = 1;

  explicit ArrayCodec(int device = 0);

  std::vector<std::byte> compress(std::span<const std::uint32_t> bits, const std::vector<std::uint64_t>& shape,
                                  codec::Quantiser quantiser, codec::Books books = codec::Books::best);
  /// Throws std::runtime_error if the bytes are damaged.
  DecodedArray decompress(std::span<const std::byte> bytes);

  /// Like `compress` for one dimension, but without a header or a checksum, for a container that has its own.
  void append_bare(std::span<const std::uint32_t> bits, codec::Quantiser quantiser, std::vector<std::uint32_t>& words);
  /// Decodes what `append_bare` wrote, and takes it off the front of `words`.
  std::vector<std::uint32_t> read_bare(std::span<const std::uint32_t>& words, std::uint64_t count,
                                       codec::Quantiser quantiser);

 private:
  class Grid;
  /// The codec's buffers on the host or on the device. Both have the same layout.
  struct Side {
    Memory memory;
    codec::ChunkBatch batch;
  };

  void encode(std::span<const std::uint32_t> bits, const Grid& grid, codec::Quantiser quantiser, codec::Books books,
              std::vector<std::uint32_t>& words);
  std::vector<std::uint32_t> decode(std::span<const std::uint32_t>& words, const Grid& grid,
                                    codec::Quantiser quantiser);
  Side make_side(Memory (*allocate)(std::size_t)) const;

  int chunks_per_batch_;
  Side host_;
  Side device_;
  Queue queue_;
};

}  // namespace winnow
