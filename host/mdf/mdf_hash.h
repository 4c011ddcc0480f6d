// Bob Jenkins's one-at-a-time hash, over signed bytes: the checksum of MDF.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace winnow::mdf {

std::uint32_t hash(std::span<const std::byte> bytes);

/// The `hash` of each text. The hash of one text is serial, so hashing many side by side in SIMD lanes is far quicker.
std::vector<std::uint32_t> hashes(std::span<const std::span<const std::byte>> texts);

}  // namespace winnow::mdf
