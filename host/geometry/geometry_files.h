#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/geometry/geometry_file.h"

namespace winnow {

/// The dumps that describe a detector, by file name. They lie in a folder or in memory.
class GeometryFiles {
 public:
  /// An empty set of files in memory.
  GeometryFiles() = default;
  /// The files of a folder. Each is read only when it is asked for.
  explicit GeometryFiles(std::string folder);

  /// Adds a file in memory, which hides the folder's file of that name.
  void set(std::string_view name, std::string bytes);
  /// Takes the file of this name from `path` instead of from the folder.
  void replace(const std::string& name, std::string path) { elsewhere_[name] = std::move(path); }
  /// −1 for magnet down, +1 for magnet up.
  void set_polarity(float polarity);

  bool has(std::string_view name) const;
  GeometryFile open(std::string_view name) const;
  float polarity() const;

  /// The names of all its dumps, whether winnow knows them or not.
  std::set<std::string> names() const;
  /// A file's content, unchecked and of any size that a field map may have.
  std::string bytes(std::string_view name) const;
  /// Where a file lies that is not in memory.
  std::string path_of(std::string_view name) const;

 private:
  std::string folder_;
  std::map<std::string, std::string, std::less<>> in_memory_;
  std::map<std::string, std::string, std::less<>> elsewhere_;
};

/// The dumps that winnow reads. The record of a simulated event has their checksums in this order.
inline constexpr std::array<std::string_view, 9> geometry_file_names{
    "velo_geometry.bin", "beamline.bin",    "ut_geometry.bin",   "ut_boards.bin", "scifi_geometry.bin",
    "muon_geometry.bin", "muon_tables.bin", "ecal_geometry.bin", "polarity.bin"};

/// The trigger reads neither of these. The simulation and the tuning take the field, and Allen needs the tables.
inline constexpr std::string_view field_map_file = "magfield.bin";
inline constexpr std::string_view ut_tables_file = "ut_tables.bin";

/// The geometry by the first run for which it is valid: the folder's own files, updated by each subfolder run-N in
/// turn.
std::map<std::uint32_t, GeometryFiles> geometry_by_run(const std::string& folder);

/// A warning if dumps lie in subfolders that are not named run-N, and so are not used. `folder` may be empty.
std::vector<std::string> notes_on_geometry(const std::string& folder);

}  // namespace winnow
