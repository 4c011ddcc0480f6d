#include "input/detector/built_in_detector.h"

namespace winnow {

GeometryFiles built_in_detector(float polarity) {
  GeometryFiles files;
  files.set_polarity(polarity);
  return files;
}

}  // namespace winnow
