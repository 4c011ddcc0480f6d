// The options that choose a detector and its field.
#pragma once

#include "integration/trigger/detector_choice.h"
#include "main/options.h"

namespace winnow {

inline void declare_detector_options(Options& options, DetectorChoice& detector) {
  options.text("geometry,g", "DIR", detector.folder, "folder of geometry dumps (default the built-in detector)");
  options.text("polarity", "P", detector.polarity, "polarity of the magnet: down or up (default down, or that of -g)");
  options.text("readout", "R", detector.readout_name, "bank versions and cabling: simulation (default) or run3");
  options.text("field", "FILE", detector.field_file,
               "a field grid, magfield.bin or dipole model, of either polarity (default that of -g, or built in)");
}

}  // namespace winnow
