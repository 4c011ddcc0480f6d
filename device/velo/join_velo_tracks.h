#pragma once

#include <cstdint>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct VeloTrackStarts : Table {
  WINNOW_TABLE(VeloTrackStarts, VeloHits::planned_capacity);
  WINNOW_COLUMN(int, track);  // the one whose first hit this is, or `none`
};

struct VeloJoins : Table {
  WINNOW_TABLE(VeloJoins, velo_track_capacity);
  WINNOW_COLUMN(int, upper);            // the track that goes on where this one ends, or `none`
  WINNOW_COLUMN(std::uint64_t, claim);  // of the tracks that end where this one starts
  WINNOW_COLUMN(int, kept);
};

struct JoinVeloTracks {
  WINNOW_ALGORITHM(JoinVeloTracks, "Joins the two pieces of a Velo track that a hard scatter has broken");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, pieces, links(hit, hits));
  WINNOW_OUTPUT(VeloTracks, joined_velo_candidates, links(hit, hits));
  WINNOW_WORKSPACE(VeloTrackStarts, starts);
  WINNOW_WORKSPACE(VeloJoins, joins);
  WINNOW_CONDITION(VeloGeometry, velo_geometry);
  WINNOW_CONDITION(Beamline, beamline);
  WINNOW_PROPERTY(float, least_kink, 8 * mrad, "rad", "Maximum angle between two pieces that run along the beam", 0, 1);
  WINNOW_PROPERTY(float, kink_per_slope, 0.1F, "rad", "What each unit of their slope adds to that, in quadrature", 0,
                  1);
  WINNOW_PROPERTY(float, hit_error, 16 * um, "mm", "Error of a hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, max_miss_chi2, 16.F, "", "Maximum χ² of the distance at which two pieces pass each other");
};

}  // namespace winnow
