// A compressed payload is one or more frames of the kind that ROOT writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace winnow {

enum class Codec { plain, zlib, zstd };

bool starts_with_frame(std::span<const std::byte> bytes);

/// `expanded_size` and `expand` read zlib, xz, Zstandard and LZ4. They throw std::runtime_error with the cause.
std::size_t expanded_size(std::span<const std::byte> frames);
void expand(std::span<const std::byte> frames, std::span<std::byte> expanded);

/// The payload as one compressed frame. It is empty if that would save nothing, or if the payload is too long for a
/// frame.
std::vector<std::byte> compress(Codec codec, std::span<const std::byte> payload);

std::uint32_t crc32_of(std::span<const std::byte> bytes);

}  // namespace winnow
