#pragma once

#include "device/alignment/alignment_terms.h"
#include "device/conditions/magnet_model.h"
#include "device/conditions/scattering_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/conditions/ut_geometry.h"
#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each long track: where its path crosses the UT's layers and then the SciFi's.
struct LayerCrossings : Table {
  static constexpr int layers = ut_layers + scifi_layers;
  WINNOW_TABLE(LayerCrossings, long_track_capacity);
  WINNOW_COLUMNS(float, x, layers);
  WINNOW_COLUMNS(float, y, layers);
  WINNOW_COLUMNS(float, z, layers);
  WINNOW_COLUMNS(float, tx, layers);
  WINNOW_COLUMNS(float, residual, layers);
  WINNOW_COLUMNS(float, variance, layers);
  WINNOW_COLUMN(float, scifi_ty);
  WINNOW_COLUMN(float, signed_inverse_p);
};

/// The matrices of the tracks' fits. Their priors are weak and their hits precise, which takes double precision.
struct FitMatrices : Table {
  WINNOW_TABLE(FitMatrices, Capacity{.fixed = 8192, .per_velo_byte = 30});
  WINNOW_COLUMN(double, entry);
};

/// One row for each Velo track.
struct FitPlaces : Table {
  WINNOW_TABLE(FitPlaces, velo_track_capacity);
  WINNOW_COLUMN(int, first_entry);
};

struct LineariseTracks {
  WINNOW_ALGORITHM(LineariseTracks,
                   "Fits long and Velo tracks, and gives how their χ² depends on where their hits are");
  WINNOW_INPUT(VeloHits, velo_hits);
  WINNOW_INPUT(VeloTracks, velo_tracks, links(hit, velo_hits));
  WINNOW_INPUT(VeloStates, velo_states, follows(velo_tracks));
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_INPUT(UtHits, ut_hits);
  WINNOW_INPUT(ScifiHits, scifi_hits);
  WINNOW_INPUT(LongTracks, long_tracks, links(velo_track, velo_tracks), links(ut_hit, ut_hits),
               links(scifi_hit, scifi_hits));
  WINNOW_OUTPUT(AlignmentTracks, alignment_tracks, follows(velo_tracks), links(long_track, long_tracks),
                links(vertex, vertices));
  WINNOW_OUTPUT(AlignmentTerms, alignment_terms, own_rows);
  WINNOW_OUTPUT(AlignmentWeights, alignment_weights, own_rows);
  WINNOW_WORKSPACE(LayerCrossings, crossings);
  WINNOW_WORKSPACE(FitPlaces, places);
  WINNOW_WORKSPACE(FitMatrices, matrices);
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_CONDITION(ScatteringModel, scattering_model);
  WINNOW_PROPERTY(float, velo_error, 13.5F * um, "mm", "Error of a Velo hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, ut_error, 55 * um, "mm", "Error of a UT hit across its strip", 1 * um, 10 * mm);
  WINNOW_PROPERTY(float, scifi_error, 90 * um, "mm", "Error of a SciFi hit across its fibre", 1 * um, 10 * mm);
  WINNOW_PROPERTY(float, vertex_error, 10 * um, "mm", "Error of a primary vertex across a track", 1 * um, 10 * mm);
  WINNOW_PROPERTY(float, min_p, 5 * GeV, "MeV", "A softer long track is used as a Velo track");
  WINNOW_PROPERTY(float, typical_pt, 400 * MeV, "MeV", "The pT that sets the scattering of a Velo track", 1 * MeV);
  WINNOW_PROPERTY(float, outlier_sigmas, 4, "", "A measurement that is further from the rest of its track is dropped",
                  1);
  WINNOW_PROPERTY(float, max_chi2_per_ndf, 4, "", "Maximum χ² for each degree of freedom, without the outliers");
};

}  // namespace winnow
