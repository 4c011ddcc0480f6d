// Two x hits in one station give a line. If it comes from the origin, they give the momentum too, and with it the
// curvature. So the other x hits are look-ups near a prediction.
#pragma once

#include "device/scifi/seeding_step.h"
#include "device/tracking/crowding.h"

namespace winnow {

/// A few bits that stand for a set of x hits. They are kept with one of its hits, as in a Bloom filter.
struct Fingerprint {
  int hit;
  std::uint32_t bits;

  template <class HitIn>
  WINNOW_DEVICE static Fingerprint of(HitIn&& hit_in) {
    constexpr std::uint32_t golden_ratio = 0x9E3779B1;
    std::uint32_t hash = 0;
    for (int index = 0; index < x_layers; ++index)
      hash = (hash + static_cast<std::uint32_t>(hit_in(index))) * golden_ratio;
    // Every track has a hit in the middle station.
    return {max(hit_in(2), hit_in(3)), 1U << (hash >> 27) | 1U << (hash >> 22 & 31) | 1U << (hash >> 17 & 31)};
  }
};

struct ParabolaSearch : SeedingStep {
  /// The curvature depends on y, which the x hits do not measure, so they assume this value.
  static constexpr float typical_y = 650 * mm;
  /// The degrees of freedom of a parabola's six hits, two of which fix the line.
  static constexpr float free_hits = 4;

  /// Variance of the sagitta before stereo hits have fixed y.
  WINNOW_DEVICE static Floats sagitta_variance(Floats signed_inverse_p) {
    return Resolution{0.12F * mm, 5 * mm}.variance(signed_inverse_p);
  }

  /// A track in the xz plane: a path, and a correction that is fitted to its hits. The parameters are the corrections
  /// at the first two hits, and that of the curvature.
  struct XTrack {
    ScifiPath path;
    Kalman<Floats, 3> fit;
    Ints half;
    Floats hit_variance;
    /// The layers so far that had no hit because they were dead.
    Ints dead = 0;
  };

  WINNOW_DEVICE float crowding() const { return crowding_of(hits.size(), crowded_hits); }
  WINNOW_DEVICE int first_hit_of(int zone) const { return hits.bin_begin[zone * XAxis::bins]; }

  WINNOW_DEVICE Outcome pair_x_hits(StartStation station) {
    map_occupancy(team, hits, marks.is_settled, occupancy);
    const int layer = x_layer(x_index(station, 0));
    const int count = first_hit_of(2 * layer + 2) - first_hit_of(2 * layer);
    const auto window_of = [&](Lanes owner) { return partner_window(station, owner); };
    if (!open_windows(count, window_of)) return Outcome::overflow;
    const auto is_free = [&](int /*owner*/) { return [&](Lanes hit) { return hit.load(marks.is_settled) == 0; }; };
    return overflow_unless(pairs.resize(team.compact_windows(count, searches.first_hit, searches.end_hit, is_free,
                                                             pairs.capacity(), pairs.owner, pairs.hit[0])));
  }

  WINNOW_DEVICE Outcome list_x_survivors() {
    const auto reaches_middle = [&](Lanes pair) { return pair.load(pairs.prospect) != 0; };
    return overflow_unless(survivors.resize(team.compact_lanes(pairs.size(), reaches_middle, pairs.survivor)));
  }

  WINNOW_DEVICE Outcome remove_x_clones(StartStation station) {
    const auto hit_of = [&](int step, Ints survivor) { return gather(survivors.hit[step], survivor); };
    const int kept_count =
        resolve_shared_hits<x_layers>(team, survivors.size(), survivors.score, hit_of, marks.claim, marks.size(),
                                      max_shared_x_hits, survivors.complete, Clones::few_left);
    return overflow_unless(parabolas.resize(list_untried(station, kept_count)));
  }

  /// Lists the tracks that no earlier search has tried, and returns their number. The second search finds many tracks
  /// of the first again, whose stereo hits would be the same.
  WINNOW_DEVICE int list_untried(StartStation station, int kept_count) const {
    const auto print_of = [&](int owner) {
      const auto hit_in = [&](int index) { return survivors.hit[x_index(station, index)][survivors.complete[owner]]; };
      return Fingerprint::of(hit_in);
    };
    const auto is_untried = [&](int owner) {
      const auto [hit, bits] = print_of(owner);
      return (marks.tried[hit] & bits) != bits;
    };
    const int count = team.compact(kept_count, is_untried, survivors.chosen);
    team.for_each(station == StartStation::first ? kept_count : 0, [&](int owner) {
      const auto [hit, bits] = print_of(owner);
      atomic_or(marks.tried[hit], bits);
    });
    return count;
  }

  WINNOW_DEVICE Ints half_of(StartStation station, Ints first_hit) const {
    return select(first_hit >= first_hit_of(2 * x_layer(x_index(station, 0)) + 1), Ints{1}, Ints{0});
  }

  WINNOW_DEVICE Window<Ints> partner_window(StartStation station, Lanes owner) const {
    const int layer = x_layer(x_index(station, 0));
    const int partner = x_layer(x_index(station, 1));
    const float z = search().geometry(layer).z;
    const float dz = search().geometry(partner).z - z;
    const float kink_z = model().z_reference - 1 / model().slope[0];
    const float kick = GeV * model().typical_offset * model().slope[0];
    const float lowest_p = min_p_among(hits.size(), crowded_hits, min_p);

    // The turn is the change of dx/dz in the magnet. A soft track that ends near the middle, where most hits are, would
    // have left the Velo at an angle that few have.
    const Lanes hit{first_hit_of(2 * layer) + owner.first, first_hit_of(2 * layer) + owner.end};
    const Floats x = hit.load(hits.x0);
    const auto largest_turn = [&](Floats outwards) {
      return min(max((outwards + max_soft_slope * z) * (1 / (z - kink_z)), kick / soft_p), kick / lowest_p);
    };
    const Floats centre = x * (1 + dz / z);
    const Floats one_end = fma(largest_turn(x), dz * kink_z / z, centre);
    const Floats other_end = fma(largest_turn(-x), -dz * kink_z / z, centre);
    const auto [begin, end] = windows<XAxis>(hits.bin_begin, 2 * partner + half_of(station, hit.index()),
                                             min(one_end, other_end), max(one_end, other_end));
    return {begin, select(hit.load(marks.is_settled) == 0, end, begin)};
  }

  WINNOW_DEVICE XTrack track_through(StartStation station, Ints first, Ints second) const {
    const float t0 = search().t_of(x_layer(x_index(station, 0)));
    const float t1 = search().t_of(x_layer(x_index(station, 1)));
    const Ints half = half_of(station, first);
    const Ints first_key = gather_nearby(hits.key, first);
    const Ints second_key = gather(hits.key, second);
    const Floats x0 = scifi_key::x0_of(first_key, 2 * x_layer(x_index(station, 0)) + half);
    const Floats x1 = scifi_key::x0_of(second_key, 2 * x_layer(x_index(station, 1)) + half);
    const Floats tx = (x1 - x0) * (1 / (t1 - t0));
    const Pointing pointing(model(), fma(tx, -t0, x0), typical_y, tx, 0);
    ScifiPath path(model(), pointing.line, pointing.offset);
    path.x = path.tx = path.y = path.ty = 0.F;
    path.tx = tx - (path.x_at(t1) - path.x_at(t0)) * (1 / (t1 - t0));
    path.x = x0 - path.x_at(t0);
    const Floats variance = search().hit_variance(path.signed_inverse_p);
    const Floats curvature_variance =
        sagitta_variance(path.signed_inverse_p) * (1 / square(square(search().half_length())));
    return {path,
            {{0.F, 0.F, 0.F},
             {variance + scifi_key::excess_variance(first_key), variance + scifi_key::excess_variance(second_key),
              curvature_variance}},
            half,
            variance};
  }

  WINNOW_DEVICE Kalman<Floats, 3>::Prediction predict(StartStation station, int step, const XTrack& track) const {
    const float t0 = search().t_of(x_layer(x_index(station, 0)));
    const float gap = search().t_of(x_layer(x_index(station, 1))) - t0;
    const float t = search().t_of(x_layer(x_index(station, step)));
    const float along = (t - t0) / gap;
    auto expected = track.fit.predict({1 - along, along, (t - t0) * (t - t0 - gap)}, track.hit_variance);
    expected.value += track.path.x_at(t);
    return expected;
  }

  WINNOW_DEVICE Ints find_x_hit(StartStation station, int step, XTrack& track, Mask active) const {
    auto expected = predict(station, step, track);
    const Nearest nearest = search().nearest(2 * x_layer(x_index(station, step)) + track.half, expected.value,
                                             window_sigmas * sqrt(expected.variance), active);
    expected.variance += nearest.excess_variance;
    track.fit.absorb(expected, nearest.residual, nearest.hit != none);
    note_if_dead(station, step, track, nearest.hit, expected.value);
    return nearest.hit;
  }

  WINNOW_DEVICE void note_if_dead(StartStation station, int step, XTrack& track, Ints hit, Floats x0) const {
    track.dead += search().count_dead(x_layer(x_index(station, step)), hit, track.half, x0);
  }

  /// The χ² with the penalties for the `missing` hits, among which are those of dead layers.
  WINNOW_DEVICE Floats penalised(Floats chi2, Ints missing, Ints dead) const {
    return fma(to_float(missing - dead), missing_hit_chi2, fma(to_float(dead), dead_layer_chi2, chi2));
  }

  WINNOW_DEVICE Mask is_promising(const XTrack& track, Ints missing) const {
    const Ints max_missing = select(abs(track.path.signed_inverse_p) * four_x_hits_p < GeV, Ints{2}, Ints{1});
    return missing <= min(max_missing + track.dead, 2) &&
           penalised(track.fit.chi2, missing, track.dead) < max_x_chi2 / crowding();
  }

  WINNOW_DEVICE void find_middle_hits(StartStation station, Lanes pair) {
    const Ints first = pair.load_or_first(pairs.owner) + first_hit_of(2 * x_layer(x_index(station, 0)));
    const Ints second = pair.load_or_first(pairs.hit[0]);
    XTrack track = track_through(station, first, second);
    const Ints near = find_x_hit(station, 2, track, pair.active());
    const Ints far = find_x_hit(station, 3, track, pair.active());
    pair.store(pairs.hit[1], near);
    pair.store(pairs.hit[2], far);
    Ints far_hits = 0;
    WINNOW_UNROLL
    for (int step = 4; step < x_layers; ++step) {
      const auto expected = predict(station, step, track);
      far_hits += one_if(may_hold_hit(occupancy, x_layer(x_index(station, step)), track.half, expected.value,
                                      occupancy_sigmas * sqrt(expected.variance)));
    }
    const Ints middle_hits = count_of(near) + count_of(far);
    const Mask survives = middle_hits > 0 && far_hits > 0 && is_promising(track, 4 - middle_hits - far_hits);
    pair.store(pairs.prospect, select(survives, Ints{1}, Ints{0}));
  }

  WINNOW_DEVICE void find_far_hits(StartStation station, Lanes survivor) {
    const Ints pair = survivor.load_or_first(pairs.survivor);
    std::array<Ints, x_layers> hit{gather(pairs.owner, pair) + first_hit_of(2 * x_layer(x_index(station, 0))),
                                   gather(pairs.hit[0], pair), gather(pairs.hit[1], pair), gather(pairs.hit[2], pair)};
    XTrack track = track_through(station, hit[0], hit[1]);
    Ints missing = 0;
    WINNOW_UNROLL
    for (int step = 2; step < x_layers; ++step) {
      if (step < 4) {
        auto expected = predict(station, step, track);
        const Ints key = gather(hits.key, max(hit[step], 0));
        const Floats x0 = scifi_key::x0_of(key, 2 * x_layer(x_index(station, step)) + track.half);
        expected.variance += scifi_key::excess_variance(key);
        track.fit.absorb(expected, x0 - expected.value, hit[step] != none);
        note_if_dead(station, step, track, hit[step], expected.value);
      } else {
        hit[step] = find_x_hit(station, step, track, survivor.active() && is_promising(track, missing));
      }
      missing += 1 - count_of(hit[step]);
    }
    WINNOW_UNROLL
    for (int step = 0; step < x_layers; ++step) survivor.store(survivors.hit[step], hit[step]);
    const Mask is_complete = (hit[4] != none || hit[5] != none) && is_promising(track, missing);
    // Wide errors make any χ² small, so tracks are compared by likelihood.
    const Floats score = penalised(track.fit.chi2, missing, track.dead) + free_hits * log(track.hit_variance);
    survivor.store(survivors.score, select(is_complete, score, Floats{infinity}));
  }

  WINNOW_DEVICE void fit_parabolas(StartStation station, Lanes parabola) {
    const Ints survivor = gather(survivors.complete, parabola.load_or_first(survivors.chosen));
    const auto hit_in = [&](int index) { return gather(survivors.hit[x_index(station, index)], survivor); };
    XTrack track = track_through(station, gather(survivors.hit[0], survivor), gather(survivors.hit[1], survivor));
    Ints x_hits = 0;
    search().fit_x(track.path, sagitta_variance(track.path.signed_inverse_p), [&](int index) {
      const Ints hit = hit_in(index);
      parabola.store(parabolas.hit[x_layer(index)], hit);
      x_hits += count_of(hit);
      return hit;
    });
    for (int index = 0; has_dead_cells(hits) && index < x_layers; ++index) {
      const int layer = x_layer(index);
      x_hits += search().count_dead(layer, hit_in(index), track.half, track.path.x_at(search().t_of(layer)));
    }
    const Pointing pointing(model(), track.path.x, typical_y, track.path.tx, 0);
    const ScifiPath typical(model(), pointing.line, pointing.offset);
    parabola.store(parabolas.half, track.half);
    parabola.store(parabolas.x_hits, x_hits);
    parabola.store(parabolas.x, track.path.x);
    parabola.store(parabolas.tx, track.path.tx);
    parabola.store(parabolas.curvature, track.path.curvature);
    parabola.store(parabolas.cubic, track.path.cubic);
    parabola.store(parabolas.signed_inverse_p, typical.signed_inverse_p);
    parabola.store(parabolas.ty_per_y, clamp(typical.ty / typical.y, 0.F, 2 / model().z_reference));
    parabola.store(parabolas.score, infinity);
  }
};

}  // namespace winnow
