// Tracks, and what is known about them. A state is a point (x, y, z) and the slopes tx = dx/dz and ty = dy/dz.
#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/hits.h"

namespace winnow {

// An ordinary event has one Velo track for every 45 bytes of Velo banks, and one long track for every 170.
inline constexpr Capacity velo_track_capacity{.fixed = 64, .per_velo_byte = 0.05F};
inline constexpr Capacity long_track_capacity{.fixed = 64, .per_velo_byte = 0.02F};
inline constexpr Capacity seed_capacity{.fixed = 64, .per_scifi_byte = 0.06F, .power = 2};
inline constexpr Capacity match_capacity{.fixed = 128, .per_velo_byte = 0.08F, .per_scifi_byte = 0.04F, .power = 2};

inline constexpr int beam_values = sizeof(Beamline) / sizeof(float);

struct VeloTracks : Table {
  static constexpr TableInfo info{.product = "velo_tracks",
                                  .candidate = "velo_track",
                                  .histogram = "velo_tracks",
                                  .histogram_help = "Velo tracks in an event",
                                  .histogram_high = 1000};
  WINNOW_TABLE(VeloTracks, velo_track_capacity);
  WINNOW_COLUMN(int, hit_count);
  WINNOW_COLUMNS(int, hit, velo_planes);  // in order of rising z, then `none`
  /// The planes without a hit in which the track crossed a dead sensor. `SelectVeloTracks` counts them.
  WINNOW_COLUMN(int, dead_planes, .is_internal = true);
  WINNOW_ARRAY(float, beam, beam_values);  // see `beam_of`
};

/// One row for each Velo track: its state nearest the beam. x and y have the same covariance.
struct VeloStates : Table {
  WINNOW_TABLE(VeloStates, velo_track_capacity);
  WINNOW_COLUMN(float, x, .unit = "mm", .error = 0.004);
  WINNOW_COLUMN(float, y, .unit = "mm", .error = 0.004);
  WINNOW_COLUMN(float, z, .unit = "mm", .error = 0.032);
  WINNOW_COLUMN(float, tx, .error = 4e-5);
  WINNOW_COLUMN(float, ty, .error = 4e-5);
  WINNOW_COLUMN(float, var_position, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, cov_position_slope, .unit = "mm", .percent_error = 1);
  WINNOW_COLUMN(float, var_slope, .percent_error = 1);
  WINNOW_ARRAY(float, beam, beam_values);
};

/// Where the beam is in this event, from `VeloTracks` or `VeloStates`. It is that of the conditions unless the tracks
/// show that it is elsewhere.
template <class Tracks>
WINNOW_HOST_DEVICE Beamline beam_of(const Tracks& tracks) {
  return {tracks.beam[0], tracks.beam[1], tracks.beam[2], tracks.beam[3], tracks.beam[4], tracks.beam[beam_values - 1]};
}

template <class Tracks>
WINNOW_HOST_DEVICE void set_beam(Tracks& tracks, Beamline beam) {
  const std::array<float, beam_values> values{beam.x, beam.y, beam.tx, beam.ty, beam.crossing_tx, beam.crossing_ty};
  for (int index = 0; index < beam_values; ++index) tracks.beam[index] = values[index];
}

/// One row for each Velo track that flies towards the magnet: the line x = x0 + tx·z, y = y0 + ty·z on which it leaves.
struct EndVeloStates : Table {
  WINNOW_TABLE(EndVeloStates, velo_track_capacity);
  WINNOW_COLUMN(int, velo_track);
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(float, y0);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, first_z, .is_internal = true);  // of its hits
  WINNOW_COLUMN(float, last_z, .is_internal = true);
  WINNOW_COLUMN(float, chi2_per_ndf, .is_internal = true);  // for a typical pT
};

/// Velo tracks with hits in the UT.
struct UpstreamTracks : Table {
  static constexpr TableInfo info{.product = "upstream_tracks", .is_internal = true};
  WINNOW_TABLE(UpstreamTracks, velo_track_capacity);
  WINNOW_COLUMN(int, velo_track);
  WINNOW_COLUMN(int, velo_exit);
  WINNOW_COLUMNS(int, ut_hit, ut_layers);  // or `none`
  WINNOW_COLUMN(float, qop);               // charge over momentum, 1/MeV
  WINNOW_COLUMN(float, offset);            // in x from the Velo line, in the middle of the UT
  WINNOW_COLUMN(float, chi2);
};

/// Tracks from the Velo to the SciFi.
struct LongTracks : Table {
  static constexpr TableInfo info{.product = "long_tracks",
                                  .histogram = "long_tracks",
                                  .histogram_help = "Long tracks in an event",
                                  .histogram_high = 400,
                                  .is_internal = true};
  WINNOW_TABLE(LongTracks, long_track_capacity);
  WINNOW_COLUMN(int, velo_track);
  WINNOW_COLUMN(int, seed);                      // or `none`
  WINNOW_COLUMNS(int, ut_hit, ut_layers);        // or `none`
  WINNOW_COLUMNS(int, scifi_hit, scifi_layers);  // or `none`
  WINNOW_COLUMN(float, qop);
  // The state at the last SciFi layer.
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
};

/// Tracks from the UT to the SciFi.
struct DownstreamTracks : Table {
  static constexpr TableInfo info{.product = "downstream_tracks",
                                  .bounds = "x=0.008 y=0.008 z=0.064 qop=0.06% field_offset=0.008",
                                  .histogram = "downstream_tracks",
                                  .histogram_help = "Downstream tracks in an event",
                                  .histogram_high = 80,
                                  .is_internal = true};
  WINNOW_TABLE(DownstreamTracks, long_track_capacity);
  WINNOW_COLUMN(int, seed);
  WINNOW_COLUMNS(int, ut_hit, ut_layers);  // or `none`
};

/// One row for each long or downstream track: its line before the field, as a state nearest the beam or in the UT. The
/// x and y projections are uncorrelated.
struct FittedTracks : Table {
  static constexpr TableInfo info{.candidate = "track"};
  WINNOW_TABLE(FittedTracks, long_track_capacity);
  WINNOW_COLUMN(float, x, .unit = "mm", .error = 0.002);
  WINNOW_COLUMN(float, y, .unit = "mm", .error = 0.002);
  WINNOW_COLUMN(float, z, .unit = "mm", .error = 0.016);
  WINNOW_COLUMN(float, tx, .error = 2e-5);
  WINNOW_COLUMN(float, ty, .error = 2e-5);
  WINNOW_COLUMN(float, qop, .unit = "1/MeV", .percent_error = 0.04);
  WINNOW_COLUMN(float, var_x, .unit = "mm²", .percent_error = 0.1);
  WINNOW_COLUMN(float, cov_x_tx, .unit = "mm", .percent_error = 0.1);
  WINNOW_COLUMN(float, var_tx, .percent_error = 0.1);
  WINNOW_COLUMN(float, var_y, .unit = "mm²", .percent_error = 0.1);
  WINNOW_COLUMN(float, cov_y_ty, .unit = "mm", .percent_error = 0.1);
  WINNOW_COLUMN(float, var_ty, .percent_error = 0.1);
  WINNOW_COLUMN(float, var_qop, .unit = "1/MeV²", .percent_error = 1);
  /// For a downstream track, how far in x the field has moved it from this line by the middle of the UT; else 0.
  WINNOW_COLUMN(float, field_offset, .unit = "mm", .error = 0.002);
  WINNOW_COLUMN(float, chi2, .percent_error = 1);
  WINNOW_COLUMN(int, ndf);
};

/// One row for each long or downstream track.
struct MuonIds : Table {
  WINNOW_TABLE(MuonIds, long_track_capacity);
  WINNOW_COLUMN(int, is_muon);
};

/// One row for each long or downstream track. The score is 0 unless it passes IsMuon.
struct MuonScores : Table {
  WINNOW_TABLE(MuonScores, long_track_capacity);
  WINNOW_COLUMN(float, muon_score, .error = 0.002);
};

/// One row for each long or downstream track.
struct GhostProbabilities : Table {
  WINNOW_TABLE(GhostProbabilities, long_track_capacity);
  WINNOW_COLUMN(float, ghost_probability, .error = 0.002);
};

/// Tracks in the muon stations alone.
struct MuonStubs : Table {
  static constexpr TableInfo info{.product = "muon_stubs", .candidate = "muon_stub"};
  WINNOW_TABLE(MuonStubs, Capacity{.fixed = 32, .per_muon_byte = 0.05F});
  WINNOW_COLUMNS(int, hit, muon_stations);
  WINNOW_COLUMN(float, x_chi2_per_ndf, .percent_error = 1);
  WINNOW_COLUMN(float, y_chi2_per_ndf, .percent_error = 1);
};

}  // namespace winnow
