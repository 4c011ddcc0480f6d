#include "input/detector/built_in_detector.h"

#include "input/detector/designs.h"

namespace winnow {

GeometryFiles built_in_detector(float polarity) {
  GeometryFiles files;
  add_velo(files);
  add_ut(files);
  add_scifi(files);
  add_ecal(files);
  add_muon_stations(files);
  files.set_polarity(polarity);
  return files;
}

}  // namespace winnow
