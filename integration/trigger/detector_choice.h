// The detector and the field that a user has chosen to simulate or tune for.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "host/geometry/geometry_files.h"
#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "input/detector/built_in_detector.h"
#include "input/field/dipole.h"
#include "integration/job/notices.h"

namespace winnow {

struct DetectorChoice {
  /// Refuses `outputs` that are among its files or the `other_inputs`, and notes which of its dumps are not used.
  void check(const std::vector<std::string>& outputs, const Notices::Line& note,
             std::vector<std::string> other_inputs = {}) const {
    other_inputs.push_back(field_file);
    std::ranges::copy(files_in(folder, ".bin"), std::back_inserter(other_inputs));
    refuse_clashes(other_inputs, outputs);
    std::ranges::for_each(notes_on_geometry(folder), note);
  }

  Readout readout() const { return readout_named(readout_name); }

  GeometryFiles files(std::uint32_t run = 0) const {
    GeometryFiles chosen = folder.empty() ? built_in_detector(magnet_down, readout())
                                          : std::prev(geometry_by_run(folder).upper_bound(run))->second;
    if (polarity.empty()) return chosen;
    if (polarity != "down" && polarity != "up") throw UsageError("--polarity takes down or up, not '" + polarity + "'");
    chosen.set_polarity(polarity == "down" ? magnet_down : magnet_up);
    return chosen;
  }

  /// The field that was named, or else the map among the `geometry`'s files, or else the built-in one.
  Field field(const GeometryFiles& geometry, float sign) const {
    if (!field_file.empty()) return read_field(field_file, sign);
    return geometry.has(field_map_file) ? read_field(geometry.path_of(field_map_file), sign) : built_in_field(sign);
  }

  std::string folder;
  std::string polarity;
  std::string readout_name = "simulation";
  std::string field_file;
};

}  // namespace winnow
