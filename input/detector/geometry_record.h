// The bank with which a simulated event records its geometry. docs/geometry.md has the layout.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "host/banks/owned_bank.h"
#include "host/geometry/geometry_files.h"

namespace winnow {

using GeometryChecksums = std::array<std::uint32_t, geometry_file_names.size()>;

/// The checksum of each geometry file, or 0 for one that is missing or cannot be read.
GeometryChecksums geometry_checksums(const GeometryFiles& files);

/// Whether the files that place the Velo, the beam, the UT and the SciFi may differ, as they do after an alignment.
enum class Placement { same, any };

/// The name of the first file that both geometries have, but with different content.
std::optional<std::string_view> first_difference(const GeometryChecksums& a, const GeometryChecksums& b,
                                                 Placement placement);

struct GeometryRecord {
  float polarity;
  GeometryChecksums checksums;
};

/// The bank that records this geometry, to be put in every event. To simulate the other polarity, call
/// `files.set_polarity` first.
OwnedBank geometry_record(const GeometryFiles& files);

/// The event's geometry record, or nothing for a real event. Throws std::runtime_error if the bank cannot be read.
std::optional<GeometryRecord> find_geometry_record(std::span<const Bank> banks);

}  // namespace winnow
