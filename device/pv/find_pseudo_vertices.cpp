#include "device/pv/find_pseudo_vertices.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

struct PseudoVertexFinder : Kernel<FindPseudoVertices> {
  using ZAxis = PseudoVertices::ZAxis;
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    fill(team, bins.tracks.size(), bins.tracks, 0);
    const Beamline beam = beam_of(states);
    team.for_each_lanes(states.size(), [&](Lanes track) {
      const Floats z = track.load(states.z);
      const Floats distance2 =
          square(track.load(states.x) - beam.x_at(z)) + square(track.load(states.y) - beam.y_at(z));
      const Mask counts = track.active() && distance2 < square(max_beam_distance) && abs(z) < +ZAxis::high;
      for_lanes_in(
          counts, [&](int bin) { atomic_add(bins.tracks[1 + bin], 1); }, bin_of<ZAxis>(z));
    });

    // A pair of bins is a peak if it has more than the pair before, and no fewer than the one behind.
    const auto is_peak = [&](Lanes bin) {
      const auto at = [&](int shift) { return Lanes{bin.first + shift, bin.end + shift}.load(bins.tracks); };
      return at(1) + at(2) >= min_tracks && at(2) > at(0) && at(1) >= at(3);
    };
    if (!pseudo_vertices.resize(team.compact_lanes(ZAxis::bins, is_peak, bins.peak))) return Outcome::overflow;
    team.for_each(pseudo_vertices.size(), [&](int vertex) {
      const int bin = bins.peak[vertex];
      pseudo_vertices.z[vertex] = ZAxis::low + to_float(bin + 1) * ZAxis::width;
      pseudo_vertices.track_count[vertex] = bins.tracks[bin + 1] + bins.tracks[bin + 2];
    });
    return Outcome::done;
  }
};

}  // namespace

void FindPseudoVertices::launch(const Launch& where) const { launch_kernel<PseudoVertexFinder>(*this, where); }

}  // namespace winnow
