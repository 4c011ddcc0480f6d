#include "host/system/compression.h"

#include <libdeflate.h>
#include <lz4.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

using Packed = std::span<const std::byte>;
using Expanded = std::span<std::byte>;

struct FrameHeader {
  using Size = std::array<std::uint8_t, 3>;
  using Tag = std::array<char, 2>;
  static constexpr std::size_t largest_size = (1 << 24) - 1;

  Tag codec;
  std::uint8_t method;
  Size compressed;
  Size expanded;
};

std::size_t bytes_of(FrameHeader::Size size) { return size[0] | size[1] << 8 | size[2] << 16; }

FrameHeader::Size size_of(std::size_t bytes) {
  return {static_cast<std::uint8_t>(bytes), static_cast<std::uint8_t>(bytes >> 8),
          static_cast<std::uint8_t>(bytes >> 16)};
}

template <class State, class Result>
auto owned(State* state, Result (*free)(State*)) {
  if (state == nullptr) throw std::bad_alloc();
  return std::unique_ptr<State, Result (*)(State*)>(state, free);
}

bool expand_zlib(Packed in, Expanded out) {
  thread_local const auto state = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return libdeflate_zlib_decompress(state.get(), in.data(), in.size(), out.data(), out.size(), nullptr) ==
         LIBDEFLATE_SUCCESS;
}

bool expand_xz(Packed in, Expanded out) {
  std::uint64_t max_memory = 128 << 20;  // twice what the highest level needs
  std::size_t read = 0;
  std::size_t written = 0;
  return lzma_stream_buffer_decode(&max_memory, 0, nullptr, reinterpret_cast<const std::uint8_t*>(in.data()), &read,
                                   in.size(), reinterpret_cast<std::uint8_t*>(out.data()), &written,
                                   out.size()) == LZMA_OK &&
         written == out.size();
}

bool expand_zstd(Packed in, Expanded out) {
  thread_local const auto state = owned(ZSTD_createDCtx(), ZSTD_freeDCtx);
  return ZSTD_decompressDCtx(state.get(), out.data(), out.size(), in.data(), in.size()) == out.size();
}

bool expand_lz4(Packed in, Expanded out) {
  constexpr std::size_t hash_bytes = 8;  // skipped, since the record's checksum covers the same bytes
  const int size = static_cast<int>(out.size());
  return in.size() > hash_bytes &&
         LZ4_decompress_safe(reinterpret_cast<const char*>(&in[hash_bytes]), reinterpret_cast<char*>(out.data()),
                             static_cast<int>(in.size() - hash_bytes), size) == size;
}

struct Decoder {
  FrameHeader::Tag tag;
  const char* name;
  bool (*expand)(Packed, Expanded);
};

constexpr Decoder zlib{{'Z', 'L'}, "zlib", expand_zlib};
constexpr Decoder zstd{{'Z', 'S'}, "Zstandard", expand_zstd};
constexpr std::array<Decoder, 4> decoders{{zlib, zstd, {{'X', 'Z'}, "xz", expand_xz}, {{'L', '4'}, "LZ4", expand_lz4}}};

const Decoder* decoder_of(Packed frame) {
  const auto* const found = std::ranges::find(decoders, mdf::load<FrameHeader::Tag>(frame), &Decoder::tag);
  return found == decoders.end() ? nullptr : found;
}

/// Calls `visit(decoder, packed, expanded size)`.
template <class Visit>
void for_frames(Packed frames, Visit visit) {
  constexpr int max_frames = 64;
  if (frames.size() < sizeof(FrameHeader)) throw std::runtime_error("too short to be compressed");
  if (decoder_of(frames) == nullptr) throw std::runtime_error("compressed with an unknown codec");
  for (int count = 0; count < max_frames && starts_with_frame(frames); ++count) {
    const auto header = mdf::load<FrameHeader>(frames);
    const std::size_t end = sizeof header + bytes_of(header.compressed);
    if (end > frames.size()) break;
    visit(*decoder_of(frames), frames.first(end).subspan(sizeof header), bytes_of(header.expanded));
    frames = frames.subspan(end);
  }
  if (!frames.empty()) throw std::runtime_error("the compressed data do not fill the record");
}

}  // namespace

bool starts_with_frame(Packed bytes) { return bytes.size() >= sizeof(FrameHeader) && decoder_of(bytes) != nullptr; }

std::size_t expanded_size(Packed frames) {
  std::size_t sum = 0;
  for_frames(frames, [&](const Decoder& /*decoder*/, Packed /*packed*/, std::size_t bytes) { sum += bytes; });
  return sum;
}

void expand(Packed frames, Expanded expanded) {
  for_frames(frames, [&](const Decoder& decoder, Packed packed, std::size_t bytes) {
    if (!decoder.expand(packed, expanded.first(bytes)))
      throw std::runtime_error(std::string("broken ") + decoder.name + " data");
    expanded = expanded.subspan(bytes);
  });
}

std::vector<std::byte> compress(Codec codec, Packed payload) {
  constexpr int level = 1;  // higher ones gain little on raw data
  constexpr std::uint8_t deflate_method = 8;
  constexpr std::uint8_t zstd_method = 1;
  if (codec == Codec::plain || payload.size() <= sizeof(FrameHeader) || payload.size() > FrameHeader::largest_size)
    return {};

  std::vector<std::byte> frame(payload.size());
  const Expanded destination = std::span(frame).subspan(sizeof(FrameHeader));
  std::size_t bytes = 0;
  if (codec == Codec::zlib) {
    thread_local const auto state = owned(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    bytes =
        libdeflate_zlib_compress(state.get(), payload.data(), payload.size(), destination.data(), destination.size());
  } else {
    bytes = ZSTD_compress(destination.data(), destination.size(), payload.data(), payload.size(), level);
  }
  if (bytes == 0 || ZSTD_isError(bytes) != 0) return {};

  const FrameHeader header{codec == Codec::zlib ? zlib.tag : zstd.tag,
                           codec == Codec::zlib ? deflate_method : zstd_method, size_of(bytes),
                           size_of(payload.size())};
  std::memcpy(frame.data(), &header, sizeof header);
  frame.resize(sizeof header + bytes);
  return frame;
}

std::uint32_t crc32_of(std::span<const std::byte> bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

}  // namespace winnow
