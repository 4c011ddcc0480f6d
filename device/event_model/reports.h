// What the output banks say about an accepted event. These small tables are all that has to come back for them.
#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

/// One row for each fitted track of an event in which a line has fired.
struct ReportedTracks : Table {
  static constexpr TableInfo info{.is_internal = true, .is_for_output = true};
  static constexpr int values = 8;  // z, x, y, tx, ty, q/p, χ²/ndf and ndf

  WINNOW_TABLE(ReportedTracks, long_track_capacity);
  WINNOW_COLUMN(int, first_hit);
  WINNOW_COLUMNS(float, value, values);
};

struct ReportedHits : Table {
  static constexpr TableInfo info{.is_for_output = true};

  WINNOW_TABLE(ReportedHits, Capacity{.fixed = 1000, .per_velo_byte = 0.3F});
  WINNOW_COLUMN(int, id);
};

/// The counters of the luminosity summary. The table is made only in luminosity events.
struct LuminosityCounters : Table {
  static constexpr TableInfo info{.product = "luminosity_counters", .is_for_output = true};
  static constexpr int eta_bins = 8;
  static constexpr int scifi_stations = 3;
  static constexpr int scifi_modules = 6;
  static constexpr int ecal_areas = 3;
  static constexpr int listed_vertices = 10;
  enum Count { velo_tracks, fiducial_tracks, vertices, fiducial_vertices, muon_stubs, counts };

  WINNOW_TABLE(LuminosityCounters, Capacity{});
  WINNOW_ARRAY(int, count, counts);
  WINNOW_ARRAY(int, tracks_by_eta, eta_bins);
  WINNOW_ARRAY(float, vertex_position, 3);
  WINNOW_ARRAY(float, vertex_z, listed_vertices);                     // of as many as there are, then 0
  WINNOW_ARRAY(int, velo_hits, 2 * velo_planes);                      // by plane, and then inner and outer sensors
  WINNOW_ARRAY(int, scifi_hits, scifi_stations * 2 * scifi_modules);  // by station, side and module
  WINNOW_ARRAY(int, muon_digits, muon_stations* muon_regions);
  WINNOW_ARRAY(float, ecal_energy, 1);
  WINNOW_ARRAY(float, ecal_transverse_energy, 2 * ecal_areas);  // by area, and then bottom and top
};

}  // namespace winnow
