#include "input/detector/geometry_record.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"

namespace winnow {
namespace {

constexpr int record_version = 1;
constexpr std::uint32_t no_file = 0;
constexpr std::array<std::string_view, 4> placing_files{"velo_geometry.bin", "beamline.bin", "ut_geometry.bin",
                                                        "scifi_geometry.bin"};

std::uint32_t checksum(const GeometryFiles& files, std::string_view name) {
  try {
    const GeometryFile file = files.open(name);
    return std::max(libdeflate_crc32(0, file.bytes().data(), file.size()), no_file + 1);
  } catch (const std::runtime_error&) {
    return no_file;  // if the file is needed, its reader will say what is wrong
  }
}

}  // namespace

GeometryChecksums geometry_checksums(const GeometryFiles& files) {
  GeometryChecksums checksums{};
  std::ranges::transform(geometry_file_names, checksums.begin(), [&](auto name) { return checksum(files, name); });
  return checksums;
}

std::optional<std::string_view> first_difference(const GeometryChecksums& a, const GeometryChecksums& b,
                                                 Placement placement) {
  for (std::size_t file = 0; file < a.size(); ++file) {
    if (placement == Placement::any && std::ranges::count(placing_files, geometry_file_names[file]) != 0) continue;
    if (a[file] != b[file] && a[file] != no_file && b[file] != no_file) return geometry_file_names[file];
  }
  return std::nullopt;
}

OwnedBank geometry_record(const GeometryFiles& files) {
  const GeometryRecord record{files.polarity(), geometry_checksums(files)};
  return {bank_type::geometry_record, record_version, 0, std::vector{record}};
}

std::optional<GeometryRecord> find_geometry_record(std::span<const Bank> banks) {
  const auto found =
      std::ranges::find(banks, bank_type::geometry_record, [](const Bank& it) { return unwrapped(it).type; });
  if (found == banks.end()) return std::nullopt;
  const Bank bank = unwrapped(*found);
  if (bank.version != record_version) {
    throw std::runtime_error(fmt::format("its geometry record has version {}, and this release reads version {}",
                                         bank.version, record_version));
  }
  GeometryRecord record{};
  if (bank.body.size() == sizeof record) std::memcpy(&record, bank.body.data(), sizeof record);
  if (record.polarity != -1 && record.polarity != 1) throw std::runtime_error("its geometry record is damaged");
  return record;
}

}  // namespace winnow
