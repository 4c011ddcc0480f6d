#include "input/detector/built_in_detector.h"

#include "input/detector/designs.h"

namespace winnow {

GeometryFiles built_in_detector(float polarity, Readout readout) {
  GeometryFiles files;
  add_velo(files);
  add_ut(files, readout);
  add_scifi(files, readout);
  add_ecal(files, readout);
  add_muon_stations(files, readout);
  files.set_polarity(polarity);
  return files;
}

}  // namespace winnow
