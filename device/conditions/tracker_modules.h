// The pieces of the trackers whose places are monitored and fitted: Velo modules, UT staves and SciFi modules.
#pragma once

#include "device/backend/scalar_math.h"
#include "device/conditions/scifi_geometry.h"
#include "device/conditions/velo_geometry.h"
#include "device/event_model/lhcb_id.h"

namespace winnow {

WINNOW_HOST_DEVICE constexpr int velo_module_of(int id) {
  constexpr int module_shift = lhcb_id::velo_plane_shift - 1;
  return id >> module_shift & (2 * lhcb_id::velo_plane_mask + 1);
}

/// Staves count layer by layer, from −x to +x.
inline constexpr int ut_staves = 68;
WINNOW_HOST_DEVICE constexpr int ut_staves_in(int layer) { return layer < 2 ? 16 : 18; }
WINNOW_HOST_DEVICE constexpr int first_ut_stave(int layer) { return layer <= 2 ? 16 * layer : 18 * layer - 4; }

/// The stave of a strip that meets y = 0 at `x0`, or `none`. Where two overlap it may be the neighbour.
WINNOW_HOST_DEVICE inline int ut_stave_at(int layer, float x0) {
  constexpr float stave_spacing = 96.2F * mm;
  const float place = x0 / stave_spacing + static_cast<float>(ut_staves_in(layer)) / 2;
  return place >= 0 && place < static_cast<float>(ut_staves_in(layer)) ? first_ut_stave(layer) + static_cast<int>(place)
                                                                       : none;
}

/// A module is four mats, above or below the beam. They count by zone, then by side from −x, and then from the beam
/// outwards. The numbering has gaps.
inline constexpr int scifi_mats_per_module = 1 << (scifi_channel::module_shift - scifi_channel::mat_shift);
inline constexpr int scifi_modules = ScifiGeometry::mats / scifi_mats_per_module;
inline constexpr int scifi_modules_per_layer = scifi_modules / scifi_layers;
inline constexpr int scifi_modules_per_quarter = scifi_modules_per_layer / 4;

template <class Id>
WINNOW_HOST_DEVICE constexpr Id scifi_mat_of(Id id) {
  return ((id & lhcb_id::channel_mask) - scifi_channel::first) >> scifi_channel::mat_shift;
}
WINNOW_HOST_DEVICE constexpr int scifi_module_of(int id) { return scifi_mat_of(id) / scifi_mats_per_module; }

/// The last station has one more module in each quarter.
WINNOW_HOST_DEVICE constexpr bool is_scifi_module(int module) {
  return module % scifi_modules_per_quarter < (module / scifi_modules_per_layer < 8 ? 5 : 6);
}

/// The module of a fibre that meets y = 0 at `x0`, or `none`.
WINNOW_HOST_DEVICE inline int scifi_module_at(int layer, float x0, bool is_upper) {
  constexpr float module_spacing = 531 * mm;
  const float from_beam = min(abs(x0) / module_spacing, static_cast<float>(scifi_modules_per_quarter - 1));
  const int quarter = 4 * layer + (is_upper ? 2 : 0) + (x0 > 0 ? 1 : 0);
  const int module = quarter * scifi_modules_per_quarter + static_cast<int>(from_beam);
  return is_scifi_module(module) ? module : none;
}

}  // namespace winnow
