#include "integration/trigger/geometry_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/system/file.h"
#include "input/detector/geometry_record.h"
#include "input/detector/ut_field_tables.h"
#include "input/field/field_grid.h"
#include "input/simulation/imperfections/imperfections.h"

namespace winnow {
namespace {

using Dumps = std::map<std::string, std::string>;

/// Whether the folder's ut_tables.bin may be for another field than the one that was asked for.
bool changes_field(const DetectorChoice& detector) {
  if (!detector.field_file.empty() || detector.folder.empty()) return true;
  return std::ranges::any_of(geometry_by_run(detector.folder), [&](const auto& period) {
    const GeometryFiles& own = period.second;
    return !own.has("polarity.bin") || own.bytes("polarity.bin") != detector.files(period.first).bytes("polarity.bin");
  });
}

/// All dumps that hold from `run` on.
Dumps dumps_of(const DetectorChoice& detector, const Imperfections& imperfections, std::uint32_t run,
               bool renews_tables) {
  const GeometryFiles files = imperfections.true_geometry(detector.files(run));
  const float polarity = files.polarity();
  Dumps dumps;
  for (const std::string& name : files.names()) dumps[name] = files.bytes(name);
  if (renews_tables || !files.has(ut_tables_file))
    dumps[std::string(ut_tables_file)] = ut_field_tables(files, detector.field(files, polarity));
  if (!detector.polarity.empty() && files.has(field_map_file) &&
      FieldGrid(files.path_of(field_map_file)).opposes(polarity)) {
    reverse_field_map(dumps[std::string(field_map_file)]);
  }
  return dumps;
}

/// Events are of no use without the geometry that goes with them.
void refuse_to_replace(const std::string& folder, const Dumps& dumps) {
  if (path_kind(folder) == PathKind::missing) return;
  const GeometryFiles present(folder);
  for (const auto& [name, bytes] : dumps) {
    if (present.has(name) && present.bytes(name) != bytes) {
      throw UsageError(fmt::format("{} holds another {}, which would be overwritten", folder, name));
    }
  }
}

}  // namespace

WrittenGeometry write_geometry_folder(const DetectorChoice& detector, const ImperfectionSettings& settings,
                                      const std::string& folder, const Notices::Line& note) {
  const float polarity = detector.files().polarity();
  const Imperfections imperfections(settings, detector.files());
  const bool renews_tables = changes_field(detector);
  std::map<std::string, Dumps> folders{{folder, dumps_of(detector, imperfections, 0, renews_tables)}};
  if (!settings.is_perfect()) folders[folder]["imperfections.json"] = imperfections.json();
  if (!detector.folder.empty()) {
    // A period gets the files that differ from those of the one before.
    Dumps before = folders[folder];
    for (const auto& period : geometry_by_run(detector.folder)) {
      if (period.first == 0) continue;
      Dumps changed = dumps_of(detector, imperfections, period.first, renews_tables);
      std::erase_if(changed,
                    [&](const auto& dump) { return std::exchange(before[dump.first], dump.second) == dump.second; });
      if (!changed.empty()) folders[fmt::format("{}/run-{}", folder, period.first)] = std::move(changed);
    }
  }
  for (const auto& [path, dumps] : folders) refuse_to_replace(path, dumps);
  detector.check({}, note);
  std::size_t count = 0;
  for (const auto& [path, dumps] : folders) {
    create_folder(path);
    for (const auto& [name, bytes] : dumps) write_text(fmt::format("{}/{}", path, name), bytes);
    count += dumps.size();
  }
  return {count, polarity};
}

}  // namespace winnow
