// The options that choose a detector and its field.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "host/geometry/geometry_files.h"
#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "input/detector/built_in_detector.h"
#include "input/field/dipole.h"
#include "main/options.h"

namespace winnow {

struct DetectorOptions {
  void declare(Options& options) {
    options.text("geometry,g", "DIR", folder, "folder of geometry dumps (default the built-in detector)");
    options.text("polarity", "P", polarity, "polarity of the magnet: down or up (default down, or that of -g)");
    options.text("readout", "R", readout_name, "bank versions and cabling: simulation (default) or run3");
    options.text("field", "FILE", field_file,
                 "a field grid or dipole model, of either polarity (default the built-in dipole)");
  }

  /// Refuses `outputs` that are among its files or the `other_inputs`, and says which of its dumps are not used.
  void check(const std::vector<std::string>& outputs, std::vector<std::string> other_inputs = {}) const {
    other_inputs.push_back(field_file);
    std::ranges::copy(files_in(folder, ".bin"), std::back_inserter(other_inputs));
    refuse_clashes(other_inputs, outputs);
    std::ranges::for_each(notes_on_geometry(folder), print_problem);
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

  Field field(float sign) const { return field_file.empty() ? built_in_field(sign) : read_field(field_file, sign); }

  std::string folder;
  std::string polarity;
  std::string readout_name = "simulation";
  std::string field_file;
};

}  // namespace winnow
