// Histograms of one event, for the shift crew. They are added up once the event is done, so that it counts once even
// if it is run again.
#pragma once

#include "device/event_model/table.h"

namespace winnow {

struct Binning {
  static constexpr int bins = 40;
  /// The number of counters: the underflow, the bins and the overflow.
  static constexpr int places = bins + 2;

  float low;
  float high;

  /// The counter that a value goes to. NaN counts as overflow.
  WINNOW_HOST_DEVICE int place_of(float value) const {
    const float place = (value - low) * bins / (high - low);
    return place < 0 ? 0 : place < bins ? 1 + static_cast<int>(place) : places - 1;
  }
};

struct VertexHistograms : Table {
  static constexpr bool is_for_output = true;
  static constexpr bool is_monitor = true;
  static constexpr Binning across_beam_mm{-4, 4};
  static constexpr Binning along_beam_mm{-600, 400};

  WINNOW_TABLE(VertexHistograms, Capacity{});
  WINNOW_ARRAY(int, x, Binning::places);
  WINNOW_ARRAY(int, y, Binning::places);
  WINNOW_ARRAY(int, z, Binning::places);
};

struct TrackHistograms : Table {
  static constexpr bool is_for_output = true;
  static constexpr bool is_monitor = true;
  static constexpr Binning pt_mev{0, 4000};
  static constexpr Binning eta_range{1.5F, 5.5F};
  static constexpr Binning ks_mass_mev{458, 538};
  static constexpr Binning d0_mass_mev{1785, 1945};
  static constexpr Binning jpsi_mass_mev{2997, 3197};

  WINNOW_TABLE(TrackHistograms, Capacity{});
  WINNOW_ARRAY(int, pt, Binning::places);
  WINNOW_ARRAY(int, eta, Binning::places);
  WINNOW_ARRAY(int, ks_mass, Binning::places);
  WINNOW_ARRAY(int, d0_mass, Binning::places);
  WINNOW_ARRAY(int, jpsi_mass, Binning::places);
};

}  // namespace winnow
