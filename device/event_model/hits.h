// The decoded hits of each detector.
#pragma once

#include <array>

#include "device/event_model/axis.h"
#include "device/event_model/dead_grid.h"
#include "device/event_model/table.h"

namespace winnow {

/// A plane is a pair of modules, one on each side of the beam.
inline constexpr int velo_planes = 26;
inline constexpr int ut_layers = 4;
inline constexpr int scifi_layers = 12;
/// A zone is half a layer: 2·layer for the lower half, and one more for the upper.
inline constexpr int scifi_zones = 2 * scifi_layers;
inline constexpr int muon_stations = 4;
inline constexpr int muon_regions = 4;

/// The muon stations by their usual names.
namespace muon_station {
inline constexpr int m2 = 0;
inline constexpr int m3 = 1;
inline constexpr int m4 = 2;
inline constexpr int m5 = 3;
}  // namespace muon_station

/// Sorted by plane, then by bin of `pseudo_phi`.
struct VeloHits : Table {
  static constexpr TableInfo info{.product = "velo_hits",
                                  .histogram = "velo_hits",
                                  .histogram_help = "Velo hits in an event",
                                  .histogram_high = 8000,
                                  .is_internal = true};
  using PseudoPhiAxis = Axis<0, 4, 128>;
  /// A search reads all four values of a hit together, so they lie side by side.
  struct alignas(16) Point {
    float x;
    float y;
    float z;
    float pseudo_phi;  // a cheap stand-in for the azimuth, from 0 to 4
  };

  WINNOW_TABLE(VeloHits, Capacity{.fixed = 64, .per_velo_byte = 0.25F});
  WINNOW_COLUMN(int, id);
  WINNOW_COLUMN(Point, point, .unit = "mm", .alias = "x y z pseudo_phi");
  WINNOW_ARRAY(int, bin_begin, velo_planes* PseudoPhiAxis::bins + 1);
  WINNOW_ARRAY(int, dead_sensors, velo_planes);    // a bit for each sensor of the plane that was dead in this event
  WINNOW_ARRAY(int, planes_with_dead_sensors, 1);  // a bit for each plane
};

/// Sorted by layer, then by bin of `x0`. A strip follows x = x0 + dxdy·y, with the dxdy of its layer.
struct UtHits : Table {
  static constexpr TableInfo info{.product = "ut_hits",
                                  .histogram = "ut_hits",
                                  .histogram_help = "UT hits in an event",
                                  .histogram_high = 8000,
                                  .is_internal = true};
  using XAxis = Axis<-1024, 1024, 1024>;
  using Dead = DeadGrid<ut_layers, Axis<-1024, 1024, 128>, Axis<-704, 704, 64>>;
  /// What a search needs of a hit, side by side for `gather_records`.
  struct alignas(16) Strip {
    float x0;
    float z0;
    float y_low;
    float y_high;
  };

  WINNOW_TABLE(UtHits, Capacity{.fixed = 64, .per_ut_byte = 0.5F});
  WINNOW_COLUMN(int, id);
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(float, z0);
  WINNOW_COLUMN(float, y_begin);
  WINNOW_COLUMN(float, y_end);  // not always above y_begin
  WINNOW_COLUMN(Strip, strip, .unit = "mm", .alias = "strip_x0 strip_z0 y_low y_high");
  WINNOW_COLUMN(int, key, .is_internal = true);  // see ut_key.h
  WINNOW_ARRAY(int, bin_begin, ut_layers* XAxis::bins + 1);
  WINNOW_ARRAY(int, dead, Dead::words);
};

/// Sorted by zone, then by `x0`. A fibre follows x = x0 + dxdy·y and z = z0 + dzdy·y, with its layer's slopes.
struct ScifiHits : Table {
  static constexpr TableInfo info{.product = "scifi_hits",
                                  .histogram = "scifi_hits",
                                  .histogram_help = "SciFi hits in an event",
                                  .histogram_high = 20000,
                                  .is_internal = true};
  using XAxis = Axis<-3328, 3328, 832>;
  using Dead = DeadGrid<scifi_layers, XAxis, Axis<0, 2, 2>>;  // its y is the half, 0 or 1
  /// What a wide cluster adds to the variance of x0, in mm². One of more than four cells often holds two particles, and
  /// lies between them.
  static constexpr float wide_variance = 0.1F;
  /// Search windows are this much wider on each side for a wide cluster, in mm.
  static constexpr float wide_margin = 0.5F;

  WINNOW_TABLE(ScifiHits, Capacity{.fixed = 64, .per_scifi_byte = 0.6F});
  WINNOW_COLUMN(int, id);
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(float, z0);
  WINNOW_COLUMN(int, key);  // see scifi_key.h
  WINNOW_ARRAY(int, bin_begin, scifi_zones* XAxis::bins + 1);
  WINNOW_ARRAY(int, dead, Dead::words);
};

/// Sorted by station, then by region. `dx` and `dy` are half-sizes.
struct MuonHits : Table {
  static constexpr TableInfo info{.product = "muon_hits",
                                  .histogram = "muon_hits",
                                  .histogram_help = "Muon hits in an event",
                                  .histogram_high = 2000,
                                  .is_internal = true};
  using Dead = DeadGrid<muon_stations, Axis<-5120, 5120, 128>, Axis<-4096, 4096, 64>>;

  WINNOW_TABLE(MuonHits, Capacity{.fixed = 256, .per_muon_byte = 1.F});
  WINNOW_COLUMN(int, tile);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, dx);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, dy);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(int, time);
  WINNOW_COLUMN(int, uncrossed);
  WINNOW_ARRAY(int, region_begin, muon_stations* muon_regions + 1);
  WINNOW_ARRAY(int, digit_count, muon_stations* muon_regions);  // the channels that fired
  WINNOW_ARRAY(int, dead, Dead::words);
};

}  // namespace winnow
