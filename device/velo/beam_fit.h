// Finds the beam in one event. Seen along it, a track from a collision is a line through one point, whatever the z of
// that collision. The point nearest to all lines is fitted repeatedly, each time with less weight for distant ones.
#pragma once

#include "device/backend/team.h"
#include "device/primitives/math.h"
#include "device/tracking/beam_approach.h"
#include "device/tracking/velo_points.h"
#include "device/velo/find_velo_tracks.h"

namespace winnow {

WINNOW_DEVICE inline float distance2_between(Beamline a, Beamline b) { return square(a.x - b.x) + square(a.y - b.y); }

class BeamFit {
 public:
  struct Result {
    Beamline beam;
    /// Whether the tracks clearly prefer `beam` to the prior.
    bool is_elsewhere;
  };

  /// `lines` must have a row for each track. The fit starts from `prior`, and keeps its slopes.
  WINNOW_DEVICE BeamFit(const Team& team, const VeloHits& hits, const VeloTracks& tracks, TransverseLines& lines,
                        const Beamline& prior)
      : team_(team), lines_(lines), prior_(prior) {
    // Three hits often line up by chance, and then point at the prior, around which they were sought.
    constexpr int min_hits = 4;
    constexpr float min_length2 = 1e-6F;
    constexpr float far_away = 1000 * mm;
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      const Ints row = min(track.index(), Ints{track.end - 1});
      const Ints count = gather(tracks.hit_count, row);
      VeloPoints first = points_of(hits, gather(tracks.hit[0], row));
      VeloPoints last = points_of(hits, gather(tracks.hit.all(), (count - 1) * tracks.hit.stride() + row));
      look_along_beam(first, last);
      const Floats scale = 1.F / sqrt(max(square(last.x - first.x) + square(last.y - first.y), min_length2));
      const Floats normal_x = (first.y - last.y) * scale;
      const Floats normal_y = (last.x - first.x) * scale;
      track.store(lines.normal_x, normal_x);
      track.store(lines.normal_y, normal_y);
      track.store(lines.offset,
                  select(count >= min_hits, fma(normal_x, first.x, normal_y * first.y), Floats{far_away}));
    });
  }

  WINNOW_DEVICE Result fit(float min_shift, float min_tracks) {
    constexpr float first_tolerance = 2 * mm;
    constexpr float narrowing = 0.36F;
    constexpr int rounds = 5;
    /// Keeps the beam in place along a direction that no track measures.
    constexpr float damping = 0.02F;
    constexpr float min_chi2 = 12;

    Beamline beam = prior_;
    Sums sums{};
    // Most tracks pass their collision within this distance.
    constexpr float track_error = 0.1F * mm;
    float tolerance = first_tolerance;
    WINNOW_NO_UNROLL
    for (int round = 0; round < rounds; ++round, tolerance *= narrowing) {
      sums = sum_lines(beam, max(tolerance, track_error));
      const float xx = sums[weight_xx] + damping;
      const float yy = sums[weight_yy] + damping;
      const float scale = 1 / (xx * yy - square(sums[weight_xy]));
      beam.x += (yy * sums[pull_x] - sums[weight_xy] * sums[pull_y]) * scale;
      beam.y += (xx * sums[pull_y] - sums[weight_xy] * sums[pull_x]) * scale;
    }
    const float dx = beam.x - prior_.x;
    const float dy = beam.y - prior_.y;
    const float spread = sums[weight_xx] * dx * dx + 2 * sums[weight_xy] * dx * dy + sums[weight_yy] * dy * dy;
    const bool is_apart =
        distance2_between(beam, prior_) > square(min_shift) && spread > min_chi2 * square(track_error);
    // The daughters of a decay meet in a point too, but are fewer than the tracks of its collision.
    return {beam, is_apart && support(sums) >= min_tracks && support(sums) > support(sum_lines(prior_, track_error))};
  }

 private:
  enum Sum { weight_xx, weight_xy, weight_yy, pull_x, pull_y };
  using Sums = std::array<float, TransverseLines::sums>;
  static constexpr int parts = TransverseLines::parts;
  static_assert(pull_y + 1 == TransverseLines::sums && parts % lane_count == 0);

  /// Takes the slopes of the beam, where the track meets it, out of the track's ends.
  WINNOW_DEVICE void look_along_beam(VeloPoints& first, VeloPoints& last) const {
    if (prior_.tx == 0 && prior_.ty == 0 && prior_.crossing_tx == 0 && prior_.crossing_ty == 0) return;
    const Floats length = last.z - first.z;
    const Floats z = first.z + step_to_beam(prior_, first.x, first.y, first.z, (last.x - first.x) / length,
                                            (last.y - first.y) / length);
    const auto shear = [&](VeloPoints& end) {
      end.x -= prior_.tx_at(z) * end.z;
      end.y -= prior_.ty_at(z) * end.z;
    };
    shear(first);
    shear(last);
  }

  /// The number of tracks that agree, each by its weight.
  WINNOW_DEVICE static float support(const Sums& sums) { return sums[weight_xx] + sums[weight_yy]; }

  WINNOW_DEVICE Sums sum_lines(Beamline beam, float tolerance) {
    // The two halves of `partial_sum` are used in turn, so that no member overwrites what another still reads.
    half_ = 1 - half_;
    const int first_place = half_ * TransverseLines::sums * parts;
    team_.for_each_lanes(parts, [&](Lanes part) {
      std::array<Floats, TransverseLines::sums> sums{};
      for (int first = part.first; first < lines_.size(); first += parts) {
        const Lanes line{first, lines_.size()};
        const Floats x = line.load(lines_.normal_x);
        const Floats y = line.load(lines_.normal_y);
        const Floats miss = line.load(lines_.offset) - fma(x, beam.x, y * beam.y);
        const Floats weight = square(1.F / fma(miss * miss, 1 / square(tolerance), 1.F));
        sums[weight_xx] += weight * x * x;
        sums[weight_xy] += weight * x * y;
        sums[weight_yy] += weight * y * y;
        sums[pull_x] += weight * x * miss;
        sums[pull_y] += weight * y * miss;
      }
      WINNOW_UNROLL
      for (int sum = 0; sum < TransverseLines::sums; ++sum)
        part.store(Column<float>{&lines_.partial_sum[first_place + sum * parts], parts}, sums[sum]);
    });
    Sums totals{};
    WINNOW_UNROLL
    for (int sum = 0; sum < TransverseLines::sums; ++sum) {
      for (int part = 0; part < parts; ++part) totals[sum] += lines_.partial_sum[first_place + sum * parts + part];
    }
    return totals;
  }

  const Team& team_;
  TransverseLines& lines_;
  Beamline prior_;
  int half_ = 0;
};

}  // namespace winnow
