// What other tracks say about a vertex. One that is only a part of a decay has company, and a false one often has too.
#pragma once

#include "device/particles/track_quantities.h"
#include "device/particles/trajectory.h"

namespace winnow::quantity {

struct Isolation {
  /// A track counts if its χ²IP is above this.
  static constexpr float min_chi2_ip = 4;
  /// It is an extra track of the vertex if it fits that with a χ² below this, and below its χ²IP.
  static constexpr float max_extra_chi2 = 9;
  static constexpr float alone_chi2 = 1000;

  Floats vertex_isolation = alone_chi2;  // the lowest χ² of another track
  Floats extra_tracks = 0.F;
  Floats extra_pt = 0.F;
};

/// `own` has the rows of the vertex's own tracks.
template <std::size_t Count>
WINNOW_ONE_COPY WINNOW_DEVICE Isolation isolation(const FittedTracks& tracks, const ImpactParameters& impacts,
                                                  const Vertex& vertex, const std::array<Ints, Count>& own) {
  Isolation found;
  for (int track = 0; track < tracks.size(); ++track) {
    if (!(impacts.chi2[track] > Isolation::min_chi2_ip)) continue;
    Floats chi2 = miss_of(trajectory_of(tracks, track), vertex).chi2;
    WINNOW_UNROLL
    for (std::size_t place = 0; place < Count; ++place) chi2 = select(own[place] == track, Floats{infinity}, chi2);
    found.vertex_isolation = select(chi2 < found.vertex_isolation, chi2, found.vertex_isolation);
    const Mask is_extra = chi2 < min(impacts.chi2[track], +Isolation::max_extra_chi2);
    if (!any(is_extra)) continue;
    const float slope2 = square(tracks.tx[track]) + square(tracks.ty[track]);
    const float its_pt = sqrt(slope2 / (1 + slope2)) / abs(tracks.qop[track]);
    found.extra_tracks += select(is_extra, Floats{1.F}, Floats{0.F});
    found.extra_pt += select(is_extra, Floats{its_pt}, Floats{0.F});
  }
  return found;
}

}  // namespace winnow::quantity
