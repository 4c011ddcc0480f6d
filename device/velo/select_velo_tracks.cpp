// Three hits line up by chance quite often. A real track is short because it leaves the sensors or starts late, so the
// network is told where the line would have crossed the next live planes on either side.
#include "device/velo/select_velo_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"
#include "device/primitives/vector3.h"
#include "device/tracking/velo_points.h"
#include "device/velo/dead_sensors.h"
#include "device/velo/velo_search.h"

namespace winnow {
namespace {

constexpr int max_hits_of_short_track = 4;
/// The sensors end between these distances from the beam, depending on the azimuth.
constexpr float inner_edge = 8 * mm;
constexpr float outer_edge = 30 * mm;
constexpr float beyond_sensors = 55 * mm;
/// Beyond this z, even a track that nears the beam flies forwards.
constexpr float last_collision_z = 150 * mm;
/// Steeper tracks miss the UT.
constexpr float spectrometer_slope = 0.3F;

/// The planes without a hit in which a track crosses a dead sensor: between its hits, and in a row on each side.
struct DeadPlanes {
  Ints below = 0;
  Ints between = 0;
  Ints above = 0;

  WINNOW_DEVICE Ints total() const { return below + between + above; }
};

struct VeloTrackSelector : Kernel<SelectVeloTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!verdicts.resize(candidates.size()) || !velo_features.resize(candidates.size())) return Outcome::overflow;
    team.once([&] { set_beam(velo_tracks, beam_of(candidates)); });
    const auto is_short = [&](Lanes track) {
      track.store(verdicts.is_ghost, 0);
      return track.load(candidates.hit_count) <= max_hits_of_short_track;
    };
    static_cast<void>(velo_features.resize(team.compact_lanes(candidates.size(), is_short, velo_features.track)));
    team.for_each_lanes(velo_features.size(), [&](Lanes row) { classify(row); });

    const auto is_kept = [&](Lanes track) { return track.load(verdicts.is_ghost) == 0; };
    if (!velo_tracks.resize(team.compact_lanes(candidates.size(), is_kept, verdicts.kept))) return Outcome::overflow;
    team.for_each_lanes(velo_tracks.size(), [&](Lanes row) {
      const Ints track = row.load_or_first(verdicts.kept);
      const Ints count = gather(candidates.hit_count, track);
      row.store(velo_tracks.hit_count, count);
      row.store(velo_tracks.dead_planes, dead_planes_of(track).total());
      for (int index = 0, longest = highest(count); index < velo_planes; ++index) {
        row.store(velo_tracks.hit[index], index < longest ? gather(candidates.hit[index], track) : Ints{none});
      }
    });
    return Outcome::done;
  }

  WINNOW_DEVICE DeadPlanes dead_planes_of(Ints track) const {
    const DeadSensors dead(hits, *velo_geometry);
    DeadPlanes found;
    if (!dead.exist()) return found;
    const Ints last_index = gather(candidates.hit_count, track) - 1;
    const VeloLine line = line_through(points_of(hits, hit_of(candidates, track, last_index)),
                                       points_of(hits, hit_of(candidates, track, 0)));
    Ints with_hit = 0;
    for (int index = 0, longest = highest(last_index); index <= longest; ++index)
      with_hit = with_hit | Ints{1} << plane_of(hits, hit_of(candidates, track, min(Ints{index}, last_index)));

    const Ints first_plane = plane_of(hits, hit_of(candidates, track, 0));
    const Ints last_plane = plane_of(hits, hit_of(candidates, track, last_index));
    for (int plane = 0; plane < velo_planes; ++plane) {
      const Mask is_dead = (with_hit >> plane & 1) == 0 && dead.are_crossed(plane, line);
      found.below = select(plane < first_plane, select(is_dead, found.below + 1, Ints{0}), found.below);
      found.between += one_if(is_dead && plane > first_plane && plane < last_plane);
      found.above += one_if(is_dead && plane == last_plane + found.above + 1);
    }
    return found;
  }

  WINNOW_DEVICE void classify(Lanes row) const {
    const Ints track = row.load_or_first(velo_features.track);
    const Ints count = gather(candidates.hit_count, track);
    const auto hit_at = [&](Ints index) { return hit_of(candidates, track, index); };
    const DeadPlanes dead = dead_planes_of(track);
    const Ints first_plane = plane_of(hits, hit_at(0));
    const Ints last_plane = plane_of(hits, hit_at(count - 1));
    const Vector3 first = point(hit_at(0));
    const Vector3 last = point(hit_at(count - 1));
    const Vector3 slope = (1.F / (last.z - first.z)) * (last - first);
    const auto line_at = [&](Floats z) { return first + (z - first.z) * slope; };
    const auto miss2 = [&](const Vector3& hit) { return length_squared(line_at(hit.z) - hit); };
    const auto radius_in = [&](Ints plane) {
      const Floats z = gather(velo_geometry->module_z, 2 * clamp(plane, 0, velo_planes - 1));
      return select(plane >= 0 && plane < velo_planes, transverse_length(line_at(z)), Floats{beyond_sensors});
    };

    const Floats slope2 = square(slope.x) + square(slope.y) + square(1 * mrad);
    const Floats beam_z = first.z - (first.x * slope.x + first.y * slope.y) / slope2;
    const Mask is_forward = beam_z < (first.z + last.z) * 0.5F;
    const Ints plane_below = first_plane - dead.below - 1;
    const Ints plane_above = last_plane + dead.above + 1;
    const Floats inward = radius_in(select(is_forward, plane_below, plane_above));
    const Floats outward = radius_in(select(is_forward, plane_above, plane_below));
    const std::array<Floats, VeloFeatures::count> features{
        to_float(count),
        to_float(last_plane - first_plane + 1 - count - dead.between),
        log(slope2),
        log(miss2(point(hit_at(1))) + miss2(point(hit_at(count - 2))) + square(15 * um)),
        log(last.z - first.z),
        log(transverse_length(line_at(beam_z)) + 50 * um),
        log(abs(beam_z) + 50 * mm),
        select(is_forward, Floats{1.F}, Floats{0.F}),
        log(min(transverse_length(first), transverse_length(last))),
        log(max(transverse_length(first), transverse_length(last))),
        min(inward, inner_edge),
        min(inward, beyond_sensors),
        clamp(outward, outer_edge, beyond_sensors),
        log(to_float(hits.size())),
    };
    // The network knows that a track from the beam is seldom short, but not that dead planes have made it so.
    const Floats log_odds =
        fma(to_float(dead.total()), dead_plane_log_odds, evaluate(*network, features, row, velo_features.value));
    const Mask reaches_ut = (is_forward || first.z > last_collision_z) && slope2 < square(spectrometer_slope);
    const Floats needed = select(reaches_ut, Floats{min_probability}, Floats{min_other_probability});
    for_lanes_in(
        row.active() && probability(log_odds) < needed, [&](int ghost) { verdicts.is_ghost[ghost] = 1; }, track);
  }

  /// A hit's position, with x and y measured from the beam.
  WINNOW_DEVICE Vector3 point(Ints hit) const {
    const VeloPoints place = points_of(hits, hit);
    const Beamline beam = beam_of(candidates);
    return {place.x - beam.x, place.y - beam.y, place.z};
  }
};

}  // namespace

void SelectVeloTracks::launch(const Launch& where) const { launch_kernel<VeloTrackSelector>(*this, where); }

}  // namespace winnow
