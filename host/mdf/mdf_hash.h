// Bob Jenkins's one-at-a-time hash, over signed bytes: the checksum of MDF.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace winnow::mdf {

std::uint32_t hash(std::span<const std::byte> bytes);

/// The same for each text. Every byte of one waits for the byte before, so many side by side are far quicker.
std::vector<std::uint32_t> hashes(std::span<const std::span<const std::byte>> texts);

}  // namespace winnow::mdf
