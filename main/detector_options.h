// The options that choose a detector and its field.
#pragma once

#include "input/simulation/imperfections/imperfection_settings.h"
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

inline void declare_imperfection_options(Options& options, ImperfectionSettings& settings) {
  options.texts("move", "SPEC", settings.moves,
                "shift (mm) and turn (rad) parts, as in velo_half:1:x=0.12 or scifi_module:all:x=~0.6,rz=~0.0002, "
                "where ~ gives the RMS of a random amount; may be repeated");
  options.texts("dead", "SPEC", settings.dead,
                "kill parts, as in velo_module:23,46-49 or scifi_link:2%; may be repeated");
  options.texts("hot", "SPEC", settings.hot,
                "make channels fire by themselves, as in ut_strip:0.1%:rate=0.5; may be repeated");
  options.text("beam", "LIST", settings.beam, "move (mm) and tilt the beam, as in x=1.1,y=-0.2,tx=0.0003,ty=0");
  options.real("open-velo", "MM", settings.velo_opening, ImperfectionSettings::min_velo_opening,
               ImperfectionSettings::max_velo_opening, "draw each half of the Velo back; 27 is fully open");
  options.number("detector-seed", "S", settings.seed, 0, ImperfectionSettings::max_seed,
                 "random seed of --move, --dead, --hot and --beam (default 1)");
}

}  // namespace winnow
