#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

struct DisplacedVeloTracks : Table {
  WINNOW_TABLE(DisplacedVeloTracks, velo_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMN(int, first_pair);
};

}  // namespace winnow
