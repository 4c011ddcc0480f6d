#include "input/detector/geometry_record.h"

namespace winnow {

OwnedBank geometry_record(const GeometryFiles& files) { return {201, 1, 0, std::vector<float>{files.polarity()}}; }

}  // namespace winnow
