#include "integration/trigger/geometry_folder.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "host/system/file.h"
#include "input/detector/geometry_record.h"
#include "input/detector/ut_field_tables.h"

namespace winnow {
namespace {

using Dumps = std::map<std::string_view, std::string>;

Dumps dumps_of(const GeometryFiles& files) {
  Dumps dumps;
  for (const std::string_view name : geometry_file_names) {
    if (files.has(name)) dumps[name] = files.open(name).bytes();
  }
  return dumps;
}

/// Events are of no use without the geometry that goes with them.
void refuse_to_replace(const std::string& folder, const Dumps& dumps) {
  if (path_kind(folder) == PathKind::missing) return;
  const GeometryFiles present(folder);
  for (const auto& [name, bytes] : dumps) {
    if (present.has(name) && present.open(name).bytes() != bytes) {
      throw UsageError(fmt::format("{} holds another {}, which would be overwritten", folder, name));
    }
  }
}

}  // namespace

WrittenGeometry write_geometry_folder(const DetectorChoice& detector, const std::string& folder,
                                      const Notices::Line& note) {
  const GeometryFiles files = detector.files();
  std::map<std::string, Dumps> folders{{folder, dumps_of(files)}};
  folders[folder]["ut_tables.bin"] = ut_field_tables(files, detector.field(files.polarity()));
  if (!detector.folder.empty()) {
    // A period gets the files that differ from those of the one before.
    Dumps before = dumps_of(files);
    for (const auto& period : geometry_by_run(detector.folder)) {
      Dumps changed = dumps_of(detector.files(period.first));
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
  return {count, files.polarity()};
}

}  // namespace winnow
