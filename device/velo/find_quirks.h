#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/hits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Chains of pairs of hits, as two heavy particles would leave that swing about the beam on a string.
struct Quirks : Table {
  static constexpr TableInfo info{.product = "quirks", .candidate = "quirk"};
  WINNOW_TABLE(Quirks, Capacity{.fixed = 64, .per_velo_byte = 0.002F, .power = 2});
  WINNOW_COLUMN(float, phi);
  WINNOW_COLUMN(int, pair_count);
};

/// Two hits of one plane on opposite sides of the beam, in the order of the planes.
struct OppositeHits : Table {
  WINNOW_TABLE(OppositeHits, VeloHits::planned_capacity);
  // These two have a row for each hit.
  WINNOW_COLUMN(int, partner);  // or `none`
  WINNOW_COLUMN(int, plane_of_hit);
  WINNOW_COLUMN(int, hit);
  WINNOW_COLUMN(int, plane);
  WINNOW_COLUMN(float, phi);
  WINNOW_COLUMN(float, radius);
  WINNOW_COLUMN(int, chain_length);  // of the chain that starts here, or 0 unless its radius both rises and falls
};

struct FindQuirks {
  WINNOW_ALGORITHM(FindQuirks, "Finds chains of opposite Velo hits in one plane through the beam, whose radius swings");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_OUTPUT(Quirks, quirks, own_rows);
  WINNOW_WORKSPACE(OppositeHits, pairs);
  WINNOW_CONDITION(Beamline, beamline);
  WINNOW_PROPERTY(int, max_plane_hits, 200, "", "A plane with so many hits is left out");
  WINNOW_PROPERTY(float, max_opening, 1.22F * mrad, "rad", "Maximum angle by which two hits are not opposite", 0, 0.1F);
  WINNOW_PROPERTY(float, max_radius_difference, 5 * mm, "mm", "Maximum difference of two opposite hits' radii");
  WINNOW_PROPERTY(float, max_turn, 1.05F * mrad, "rad", "Maximum angle between a pair and the first of its chain");
};

}  // namespace winnow
