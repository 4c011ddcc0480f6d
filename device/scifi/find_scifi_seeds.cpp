// Two x hits in one station give a line. If it comes from the origin, they give the momentum too, and with it the
// curvature. So the other x hits are look-ups near a prediction. Each stereo hit beside that parabola then fixes y, and
// predicts the other stereo layers. The survivors of each step are compacted, so that the next has full lanes.
#include "device/scifi/find_scifi_seeds.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/kalman.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"
#include "device/tracking/scifi_search.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

using XAxis = ScifiHits::XAxis;

/// The curvature depends on y, which the x hits do not know. They assume this, and allow for a sagitta that is off by
/// so much at 1 GeV.
constexpr float typical_y = 650 * mm;
constexpr Width unknown_y_sagitta{0.12F * mm, 5 * mm};
constexpr Width known_y_sagitta{0.12F * mm, 1.8F * mm};
constexpr float fibre_length = 2430 * mm;
constexpr float least_pointing_error = 1.5F * mrad;
constexpr int least_stereo_hits = 4;
/// The error of the parabola adds to a stereo hit's variance.
constexpr float stereo_excess = 1.5F;

/// The stereo searches start from the u layers of these stations.
constexpr int middle_u = 2;
constexpr int first_u = 0;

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

/// Of a pair of a parabola and a u hit.
enum Prospect { hopeless, has_v_hit, lies_in_seam };

struct SeedFinder : Kernel<FindScifiSeeds, ScifiScratch> {
  WINNOW_DEVICE void prepare() { scratch.take(team, hits); }

  WINNOW_DEVICE Outcome run() const {
    if (!marks.resize(hits.size())) return Outcome::overflow;
    fill(team, marks.size(), marks.is_settled, 0);
    fill(team, marks.size(), marks.tried, 0U);
    const bool fits = adopt_forward_tracks() && search_from(StartStation::first) && search_from(StartStation::last);
    return fits && keep_seeds_with_own_hits() ? Outcome::done : Outcome::overflow;
  }

  // Like the next few, this returns false if a table overflows.
  WINNOW_DEVICE bool adopt_forward_tracks() const {
    return add_seeds(forward_tracks.size(), [&](int track, int seed) {
      const float t = forward_tracks.z[track] - model().z_reference;
      for (int layer = 0; layer < scifi_layers; ++layer)
        seed_candidates.hit[layer][seed] = forward_tracks.scifi_hit[layer][track];
      seed_candidates.x[seed] = forward_tracks.x[track] - t * forward_tracks.tx[track];
      seed_candidates.y[seed] = forward_tracks.y[track] - t * forward_tracks.ty[track];
      seed_candidates.tx[seed] = forward_tracks.tx[track];
    });
  }

  WINNOW_DEVICE bool search_from(StartStation station) const {
    if (!find_parabolas(station) || !add_stereo_hits(middle_u) || !add_stereo_hits(first_u)) return false;
    const auto has_stereo_hits = [&](Lanes parabola) { return parabola.load(parabolas.score) < infinity; };
    return add_seeds(team.compact_lanes(parabolas.size(), has_stereo_hits, parabolas.complete), [&](int row, int seed) {
      const int parabola = parabolas.complete[row];
      for (int layer = 0; layer < scifi_layers; ++layer)
        seed_candidates.hit[layer][seed] = parabolas.hit[layer][parabola];
      seed_candidates.x[seed] = parabolas.x[parabola];
      seed_candidates.y[seed] = parabolas.y[parabola];
      seed_candidates.tx[seed] = parabolas.tx[parabola];
    });
  }

  /// Lists the hits in `count` windows as pairs. `window_of(Lanes)` gives them.
  template <class WindowOf>
  WINNOW_DEVICE bool list_pairs(int count, WindowOf&& window_of) const {
    if (!searches.resize(count)) return false;
    team.for_each_lanes(count, [&](Lanes owner) {
      const auto [begin, end] = window_of(owner);
      owner.store(searches.first_hit, begin);
      owner.store(searches.first_pair, max(end - begin, 0));
    });
    const auto window_size = [&](int owner) { return searches.first_pair[owner]; };
    if (!pairs.resize(team.scan(count, window_size, searches.first_pair))) return false;
    expand(team, count, searches.first_pair, [&](int owner, int index, int pair) {
      pairs.owner[pair] = owner;
      pairs.hit[0][pair] = searches.first_hit[owner] + index;
    });
    return true;
  }

  // The x layers.

  /// A track in the xz plane: a path, and a correction that is fitted to its hits. The parameters are the corrections
  /// at the first two hits, and that of the curvature.
  struct XTrack {
    ScifiPath path;
    Kalman<Floats, 3> fit;
    Ints half;
    Floats hit_variance;
  };

  WINNOW_DEVICE int first_hit_of(int zone) const { return hits.bin_begin[zone * XAxis::bins]; }

  WINNOW_DEVICE bool find_parabolas(StartStation station) const {
    const int layer = x_layer(x_index(station, 0));
    const int count = first_hit_of(2 * layer + 2) - first_hit_of(2 * layer);
    if (!list_pairs(count, [&](Lanes owner) { return partner_window(station, owner); })) return false;
    const auto reaches_middle = [&](Lanes pair) { return find_middle_hits(station, pair); };
    if (!survivors.resize(team.compact_lanes(pairs.size(), reaches_middle, pairs.survivor))) return false;
    team.for_each_lanes(survivors.size(), [&](Lanes survivor) { find_far_hits(station, survivor); });
    const auto for_x_hits_of = [&](int survivor, auto&& visit) {
      for (int step = 0; step < x_layers; ++step) visit(survivors.hit[step][survivor]);
    };
    const int owners = keep_owners(team, survivors.size(), survivors.score, for_x_hits_of, marks.claim, marks.size(),
                                   max_shared_x_hits, survivors.complete);
    if (!parabolas.resize(list_untried(station, owners))) return false;
    team.for_each_lanes(parabolas.size(), [&](Lanes parabola) { fit_parabolas(station, parabola); });
    return true;
  }

  /// The second search finds many tracks of the first again, whose stereo hits would be the same.
  WINNOW_DEVICE int list_untried(StartStation station, int owners) const {
    const auto print_of = [&](int owner) {
      const auto hit_in = [&](int index) { return survivors.hit[x_index(station, index)][survivors.complete[owner]]; };
      return Fingerprint::of(hit_in);
    };
    const auto is_untried = [&](int owner) {
      const auto [hit, bits] = print_of(owner);
      return (marks.tried[hit] & bits) != bits;
    };
    const int count = team.compact(owners, is_untried, survivors.chosen);
    team.for_each(station == StartStation::first ? owners : 0, [&](int owner) {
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
    const float reach = abs(dz) * GeV / min_p * model().typical_offset * model().slope[0] * kink_z / z;

    const Lanes hit{first_hit_of(2 * layer) + owner.first, first_hit_of(2 * layer) + owner.end};
    const Floats centre = hit.load(hits.x0) * (1 + dz / z);
    const auto [begin, end] =
        windows<XAxis>(hits.bin_begin, 2 * partner + half_of(station, hit.index()), centre - reach, centre + reach);
    return {begin, select(hit.load(marks.is_settled) == 0, end, begin)};
  }

  WINNOW_DEVICE XTrack track_through(StartStation station, Ints first, Ints second) const {
    const float t0 = search().t_of(x_layer(x_index(station, 0)));
    const float t1 = search().t_of(x_layer(x_index(station, 1)));
    const Floats x0 = gather_nearby(hits.x0, first);
    const Floats x1 = gather(hits.x0, second);
    const Floats tx = (x1 - x0) * (1 / (t1 - t0));
    const Pointing pointing(model(), fma(tx, -t0, x0), typical_y, tx, 0);
    ScifiPath path(model(), pointing.line, pointing.offset);
    path.y = path.ty = 0.F;
    path.tx += tx - (path.x_at(t1) - path.x_at(t0)) * (1 / (t1 - t0));
    path.x += x0 - path.x_at(t0);
    const Floats variance = search().hit_variance(path.bend);
    const Floats curvature_variance =
        unknown_y_sagitta.variance(path.bend) * (1 / square(square(search().half_length())));
    return {path,
            {{0.F, 0.F, 0.F},
             {variance + search().excess_of(first), variance + search().excess_of(second), curvature_variance}},
            half_of(station, first),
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
    return nearest.hit;
  }

  WINNOW_DEVICE Mask is_promising(const XTrack& track, Ints missing) const {
    const Ints most_missing = select(abs(track.path.bend) * four_x_hits_p < GeV, Ints{2}, Ints{1});
    return missing <= most_missing && fma(to_float(missing), missing_hit_chi2, track.fit.chi2) < max_x_chi2;
  }

  WINNOW_DEVICE Mask find_middle_hits(StartStation station, Lanes pair) const {
    const Ints first = pair.load_or_first(pairs.owner) + first_hit_of(2 * x_layer(x_index(station, 0)));
    const Ints second = pair.load_or_first(pairs.hit[0]);
    XTrack track = track_through(station, first, second);
    const Mask is_open = pair.active() && gather(marks.is_settled, second) == 0;
    const Ints near = find_x_hit(station, 2, track, is_open);
    const Ints far = find_x_hit(station, 3, track, is_open);
    pair.store(pairs.hit[1], near);
    pair.store(pairs.hit[2], far);
    return (near != none || far != none) && is_promising(track, 2 - count_of(near) - count_of(far));
  }

  WINNOW_DEVICE void find_far_hits(StartStation station, Lanes survivor) const {
    const Ints pair = survivor.load_or_first(pairs.survivor);
    std::array<Ints, x_layers> hit{gather(pairs.owner, pair) + first_hit_of(2 * x_layer(x_index(station, 0))),
                                   gather(pairs.hit[0], pair), gather(pairs.hit[1], pair), gather(pairs.hit[2], pair)};
    XTrack track = track_through(station, hit[0], hit[1]);
    Ints missing = 0;
    WINNOW_UNROLL
    for (int step = 2; step < x_layers; ++step) {
      if (step < 4) {
        auto expected = predict(station, step, track);
        expected.variance += search().excess_of(hit[step]);
        track.fit.absorb(expected, gather(hits.x0, max(hit[step], 0)) - expected.value, hit[step] != none);
      } else {
        hit[step] = find_x_hit(station, step, track, survivor.active() && is_promising(track, missing));
      }
      missing += 1 - count_of(hit[step]);
    }
    WINNOW_UNROLL
    for (int step = 0; step < x_layers; ++step) survivor.store(survivors.hit[step], hit[step]);
    const Mask is_complete = (hit[4] != none || hit[5] != none) && is_promising(track, missing);
    // Wide errors make any χ² small, so tracks are compared by likelihood.
    const Floats score = fma(to_float(missing), missing_hit_chi2, track.fit.chi2) + 4.F * log(track.hit_variance);
    survivor.store(survivors.score, select(is_complete, score, Floats{infinity}));
  }

  WINNOW_DEVICE void fit_parabolas(StartStation station, Lanes parabola) const {
    const Ints survivor = gather(survivors.complete, parabola.load_or_first(survivors.chosen));
    const auto hit_in = [&](int index) { return gather(survivors.hit[x_index(station, index)], survivor); };
    XTrack track = track_through(station, gather(survivors.hit[0], survivor), gather(survivors.hit[1], survivor));
    Ints x_hits = 0;
    search().fit_x(track.path, unknown_y_sagitta.variance(track.path.bend), [&](int index) {
      const Ints hit = hit_in(index);
      parabola.store(parabolas.hit[x_layer(index)], hit);
      x_hits += count_of(hit);
      return hit;
    });
    const Pointing pointing(model(), track.path.x, typical_y, track.path.tx, 0);
    const ScifiPath typical(model(), pointing.line, pointing.offset);
    parabola.store(parabolas.half, track.half);
    parabola.store(parabolas.x_hits, x_hits);
    parabola.store(parabolas.x, track.path.x);
    parabola.store(parabolas.tx, track.path.tx);
    parabola.store(parabolas.curvature, track.path.curvature);
    parabola.store(parabolas.cubic, track.path.cubic);
    parabola.store(parabolas.bend, typical.bend);
    parabola.store(parabolas.ty_per_y, clamp(typical.ty / typical.y, 0.F, 2 / model().z_reference));
    parabola.store(parabolas.score, infinity);
  }

  // The stereo layers.

  /// The parameters are the corrections to y at the first stereo hit, and to its slope.
  struct YTrack {
    ScifiPath path;
    Kalman<Floats, 2> fit;
    Floats hit_variance;
  };

  /// `start` counts the stereo layers.
  WINNOW_DEVICE bool add_stereo_hits(int start) const {
    if (!list_pairs(2 * parabolas.size(), [&](Lanes owner) { return stereo_window(start, owner); })) return false;
    team.for_each_lanes(pairs.size(), [&](Lanes pair) { look_for_v_hit(start, pair); });
    // Tracks in the seam must look in both halves. Taking them apart spares the others that.
    return follow_pairs(start, has_v_hit) && follow_pairs(start, lies_in_seam);
  }

  WINNOW_DEVICE bool follow_pairs(int start, Prospect prospect) const {
    const auto is_taken = [&](Lanes pair) { return pair.load(pairs.prospect) == static_cast<int>(prospect); };
    if (!survivors.resize(team.compact_lanes(pairs.size(), is_taken, pairs.survivor))) return false;
    fill(team, parabolas.size(), parabolas.claim, no_claim);
    team.for_each_lanes(survivors.size(), [&](Lanes survivor) { find_stereo_hits(start, survivor); });
    team.for_each(parabolas.size(), [&](int parabola) {
      const int best = winner(parabolas.claim[parabola]);
      if (best == none || survivors.score[best] >= parabolas.score[parabola]) return;
      parabolas.score[parabola] = survivors.score[best];
      parabolas.y[parabola] = survivors.y[best];
      for (int i = 0; i < stereo_layers; ++i) parabolas.hit[stereo_layer(i)][parabola] = survivors.hit[i][best];
    });
    return true;
  }

  WINNOW_DEVICE ScifiPath path_of(Ints parabola) const {
    ScifiPath path;
    path.z_reference = model().z_reference;
    path.x = gather_nearby(parabolas.x, parabola);
    path.tx = gather_nearby(parabolas.tx, parabola);
    path.curvature = gather_nearby(parabolas.curvature, parabola);
    path.cubic = gather_nearby(parabolas.cubic, parabola);
    path.bend = gather_nearby(parabolas.bend, parabola);
    return path;
  }

  /// Each parabola looks in its own half, and in the seam of the other.
  WINNOW_DEVICE Window<Ints> stereo_window(int start, Lanes owner) const {
    const int layer = stereo_layer(start);
    const Ints parabola = select(owner.active(), owner.index() >> 1, Ints{0});
    const Ints half = owner.index() & 1;
    const Floats x = path_of(parabola).x_at(search().t_of(layer));
    aim_at_v_layer(start, owner, parabola, x);
    const Floats x0_per_depth = select(half == 1, Floats{-1.F}, Floats{1.F}) * search().geometry(layer).dxdy;
    const Floats depth = select(half == gather_nearby(parabolas.half, parabola), Floats{fibre_length}, Floats{0.F});
    const Floats at_seam = fma(x0_per_depth, -stereo_seam, x);
    const Floats at_end = fma(x0_per_depth, depth, x);
    const auto [begin, end] =
        windows<XAxis>(hits.bin_begin, 2 * layer + half, min(at_seam, at_end), max(at_seam, at_end));
    const Mask is_open = gather_nearby(parabolas.score, parabola) > settled_chi2 &&
                         gather_nearby(parabolas.x_hits, parabola) >= (start == middle_u ? 0 : second_search_x_hits);
    return {begin, select(is_open, end, begin)};
  }

  WINNOW_DEVICE void aim_at_v_layer(int start, Lanes owner, Ints parabola, Floats seam_x0) const {
    const ScifiGeometry::Layer& v_layer = search().geometry(stereo_layer(start + 1));
    constexpr float probe = 100 * mm;
    const YTrack at_seam = track_through(start, parabola, seam_x0);
    const Floats scale =
        (track_through(start, parabola, seam_x0 + probe).path.x0_in(v_layer) - at_seam.path.x0_in(v_layer)) *
        (1 / probe);
    owner.store(searches.seam_x0, seam_x0);
    owner.store(searches.partner_scale, scale);
    owner.store(searches.partner_x0, at_seam.path.x0_in(v_layer) - scale * seam_x0);
    owner.store(searches.partner_reach, window_sigmas * sqrt(predict(start, start + 1, at_seam).variance));
  }

  WINNOW_DEVICE void look_for_v_hit(int start, Lanes pair) const {
    const int layer = stereo_layer(start + 1);
    const Ints owner = pair.load_or_first(pairs.owner);
    const Floats x0 = gather(hits.x0, pair.load_or_first(pairs.hit[0]));
    const Floats expected =
        fma(gather_nearby(searches.partner_scale, owner), x0, gather_nearby(searches.partner_x0, owner));
    const Mask is_found =
        search()
            .nearest(2 * layer + (owner & 1), expected, gather_nearby(searches.partner_reach, owner), pair.active())
            .hit != none;
    // There the partner may be in either half, which the next step looks into.
    const Mask is_in_seam =
        abs(x0 - gather_nearby(searches.seam_x0, owner)) < stereo_seam * abs(search().geometry(layer).dxdy);
    pair.store(pairs.prospect,
               select(is_in_seam, Ints{+lies_in_seam}, select(is_found, Ints{+has_v_hit}, Ints{+hopeless})));
  }

  WINNOW_DEVICE YTrack track_through(int start, Ints parabola, Floats x0) const {
    const float t = search().t_of(stereo_layer(start));
    const float dxdy = search().geometry(stereo_layer(start)).dxdy;
    const Floats ty_per_y = gather_nearby(parabolas.ty_per_y, parabola);
    ScifiPath path = path_of(parabola);
    path.y = (path.x_at(t) - x0) / (dxdy * fma(ty_per_y, t, 1.F));
    path.ty = ty_per_y * path.y;
    // The x hits knew nothing of the fibres' lean.
    path.x -= path.tx * path.y * search().geometry(0).dzdy;
    const Floats variance = stereo_excess * search().hit_variance(path.bend);
    return {path, {{0.F, 0.F}, {variance * (1 / square(dxdy)), pointing_variance(path.bend)}}, variance};
  }

  WINNOW_DEVICE Floats pointing_variance(Floats bend) const {
    return Width{least_pointing_error, pointing_error}.variance(bend);
  }

  WINNOW_DEVICE Kalman<Floats, 2>::Prediction predict(int start, int index, const YTrack& track) const {
    const float dxdy = search().geometry(stereo_layer(index)).dxdy;
    const float dz = search().t_of(stereo_layer(index)) - search().t_of(stereo_layer(start));
    return track.fit.predict({-dxdy, -dxdy * dz}, track.hit_variance);
  }

  WINNOW_DEVICE Ints find_stereo_hit(int start, int index, YTrack& track, Mask active) const {
    const int layer = stereo_layer(index);
    auto expected = predict(start, index, track);
    const Nearest nearest = search().nearest_stereo(layer, track.path, 0.F, expected.value,
                                                    window_sigmas * sqrt(expected.variance), active);
    expected.variance += nearest.excess_variance;
    track.fit.absorb(expected, nearest.residual, nearest.hit != none);
    return nearest.hit;
  }

  WINNOW_DEVICE void find_stereo_hits(int start, Lanes survivor) const {
    const Ints pair = survivor.load_or_first(pairs.survivor);
    const Ints parabola = gather(pairs.owner, pair) >> 1;
    const Ints first = gather(pairs.hit[0], pair);
    const Ints most_missing =
        min(gather_nearby(parabolas.x_hits, parabola) + (stereo_layers - min_hits), stereo_layers - least_stereo_hits);
    YTrack track = track_through(start, parabola, gather(hits.x0, first));
    track.fit.covariance(0, 0) += search().excess_of(first) * (1 / square(search().geometry(stereo_layer(start)).dxdy));
    survivor.store(survivors.hit[start], first);
    Ints missing = 0;
    Mask alive = survivor.active();
    for (int step = 1; step < stereo_layers; ++step) {
      const int index = (start + step) % stereo_layers;
      const Ints hit = find_stereo_hit(start, index, track, alive);
      survivor.store(survivors.hit[index], hit);
      missing += 1 - count_of(hit);
      alive = alive && missing <= most_missing;
      if (!any(alive)) return;
    }
    const Floats score = fma(to_float(missing), missing_hit_chi2, track.fit.chi2);
    survivor.store(survivors.y, track.path.y + track.fit.state[0]);
    survivor.store(survivors.score, score);
    for_lanes_in(
        alive && score < max_y_chi2,
        [&](int claimed, float its_score, int claimant) { claim(parabolas.claim[claimed], its_score, claimant); },
        parabola, score, survivor.index());
  }

  // Whole seeds.

  /// `start(row, seed)` gives a new seed its hits, and a first guess at x, y and tx.
  template <class Start>
  WINNOW_DEVICE bool add_seeds(int count, Start&& start) const {
    const int first = seed_candidates.size();
    if (!seed_candidates.resize(first + count) || !seed_features.resize(first + count) || !scores.resize(first + count))
      return false;
    team.for_each(count, [&](int row) { start(row, first + row); });
    team.for_each_lanes(count, [&](Lanes row) { fit_seeds({first + row.first, first + row.end}); });
    const float settled_score = log(1 / settled_probability - 1);
    team.for_each(count, [&](int row) {
      if (scores.score[first + row] > settled_score) return;
      for_hits_of(first + row, [&](int hit) { atomic_add(marks.is_settled[max(hit, 0)], hit != none ? 1 : 0); });
    });
    return true;
  }

  WINNOW_DEVICE void fit_seeds(Lanes seed) const {
    const auto read = [&](const Column<float>& column) { return seed.load_or_first(column); };
    const Pointing pointing = pointing_of(model(), seed_candidates, read);
    ScifiPath path(model(), pointing.line, pointing.offset);
    const Floats expected_curvature = path.curvature;
    path.tx = read(seed_candidates.tx);
    path.y = read(seed_candidates.y);
    Ints x_hits = 0;
    const Floats x_chi2 = search().fit_x(path, known_y_sagitta.variance(path.bend), [&](int index) {
      const Ints hit = seed.load_or_first(seed_candidates.hit[x_layer(index)]);
      x_hits += count_of(hit);
      return hit;
    });

    // The third unknown is not used.
    LinearFit3<Floats> fit({0.F, 1.F / pointing_variance(path.bend), 1.F});
    const Floats variance = stereo_excess * search().hit_variance(path.bend);
    Ints stereo_hits = 0;
    for (int index = 0; index < stereo_layers; ++index) {
      const int layer = stereo_layer(index);
      const Ints hit = seed.load_or_first(seed_candidates.hit[layer]);
      const float dxdy = search().geometry(layer).dxdy;
      fit.add(-dxdy, -dxdy * search().t_of(layer), 0.F, search().residual(layer, hit, path),
              select(hit != none, 1.F / (variance + search().excess_of(hit)), Floats{0.F}));
      stereo_hits += count_of(hit);
    }
    const auto [unknowns, y_chi2] = fit.solve();

    const std::array<Floats, SeedFeatures::count> features{
        log(abs(path.bend) + 0.01F),
        log(abs(path.x) + 50 * mm),
        log(abs(path.y) + 50 * mm),
        sqrt(abs(x_chi2)),
        sqrt(abs(y_chi2)),
        to_float(x_hits),
        to_float(stereo_hits),
        sqrt(abs(unknowns[1]) / sqrt(pointing_variance(path.bend))),
        abs(path.curvature - expected_curvature) * square(search().half_length()) /
            sqrt(known_y_sagitta.variance(path.bend)),
        log(square(pointing.line.tx) + square(pointing.line.ty) + square(10 * mrad)),
        log(to_float(hits.size())),
    };
    const Floats odds = log_odds(conditions.networks.seeds, features, seed, seed_features.value);
    seed.store(scores.score, select(probability(odds) >= min_probability, -odds, Floats{infinity}));
    seed.store(seed_candidates.x, path.x);
    seed.store(seed_candidates.y, path.y + unknowns[0]);
    seed.store(seed_candidates.tx, path.tx);
    seed.store(seed_candidates.ty, path.ty + unknowns[1]);
    seed.store(seed_candidates.curvature, path.curvature);
    seed.store(seed_candidates.cubic, path.cubic);
    seed.store(seed_candidates.bend, path.bend);
    seed.store(seed_candidates.x_chi2, x_chi2);
    seed.store(seed_candidates.y_chi2, y_chi2);
    seed.store(seed_candidates.x_hits, x_hits);
    seed.store(seed_candidates.stereo_hits, stereo_hits);
  }

  template <class Visit>
  WINNOW_DEVICE void for_hits_of(int seed, Visit&& visit) const {
    for (int layer = 0; layer < scifi_layers; ++layer) visit(seed_candidates.hit[layer][seed]);
  }

  WINNOW_DEVICE bool keep_seeds_with_own_hits() const {
    const int count = keep_owners(
        team, seed_candidates.size(), scores.score, [&](int seed, auto&& visit) { for_hits_of(seed, visit); },
        marks.claim, marks.size(), max_shared_hits, scores.kept);
    if (!scifi_seeds.resize(count)) return false;
    team.for_each_lanes(count, [&](Lanes row) {
      const Ints seed = row.load(scores.kept);
      for (int layer = 0; layer < scifi_layers; ++layer)
        row.store(scifi_seeds.hit[layer], gather(seed_candidates.hit[layer], seed));
      const auto copy = [&](auto... columns) {
        (row.store(scifi_seeds.*columns, gather(seed_candidates.*columns, seed)), ...);
      };
      copy(&ScifiSeeds::x, &ScifiSeeds::y, &ScifiSeeds::tx, &ScifiSeeds::ty, &ScifiSeeds::curvature, &ScifiSeeds::cubic,
           &ScifiSeeds::bend, &ScifiSeeds::x_chi2, &ScifiSeeds::y_chi2, &ScifiSeeds::x_hits, &ScifiSeeds::stereo_hits);
    });
    return true;
  }

  WINNOW_DEVICE ScifiSearch search() const { return {hits, conditions}; }
  WINNOW_DEVICE const PathModel& model() const { return conditions.magnet.scifi; }
};

}  // namespace

void FindScifiSeeds::launch(const Launch& where) const { launch_kernel<SeedFinder>(*this, where); }

}  // namespace winnow
