// Finds parabolas in the x layers, adds stereo hits to them, and judges the results by a network.
#include "device/scifi/find_scifi_seeds.h"

#include "device/primitives/network.h"
#include "device/scifi/stereo_search.h"
#include "device/tracking/seed_errors.h"

namespace winnow {
namespace {

/// The resolution of the sagitta once stereo hits have fixed y.
WINNOW_DEVICE constexpr Resolution known_y_sagitta{0.12F * mm, 1.8F * mm};
constexpr float state_prior_share = 0.25F;
// These keep the logarithms of the network's inputs finite.
constexpr float min_inverse_p = 0.01F;
constexpr float min_distance = 50 * mm;
constexpr float min_angle = 10 * mrad;

struct SeedFinder : StereoSearch {
  static void list_phases(Phases<SeedFinder>& phases) {
    phases.over_events<&SeedFinder::adopt_forward_tracks>();
    phases.over_rows<&SeedFinder::rows_of_new_seeds, &SeedFinder::fit_seeds, TeamShape{.registers = 128}>();
    WINNOW_NO_UNROLL
    for (int pass = 0; pass < 2; ++pass) {
      const StartStation station = pass == 0 ? StartStation::first : StartStation::last;
      phases.over_events<&SeedFinder::pair_x_hits>(station);
      phases.over_rows<&SeedFinder::pairs, &SeedFinder::find_middle_hits>(station);
      phases.over_events<&SeedFinder::list_x_survivors>();
      phases.over_rows<&SeedFinder::survivors, &SeedFinder::find_far_hits>(station);
      phases.over_events<&SeedFinder::remove_x_clones>(station);
      phases.over_rows<&SeedFinder::parabolas, &SeedFinder::fit_parabolas, TeamShape{.registers = 80}>(station);
      WINNOW_NO_UNROLL
      for (int start = middle_u; start >= first_u; start -= middle_u - first_u) {
        phases.over_events<&SeedFinder::pair_with_u_hits>(start);
        phases.over_rows<&SeedFinder::survivors, &SeedFinder::find_stereo_hits>(start);
        phases.over_events<&SeedFinder::keep_best_stereo_hits>();
      }
      phases.over_events<&SeedFinder::adopt_parabolas>();
      phases.over_rows<&SeedFinder::rows_of_new_seeds, &SeedFinder::fit_seeds, TeamShape{.registers = 128}>();
    }
    phases.over_events<&SeedFinder::keep_seeds_with_own_hits>();
  }

  WINNOW_DEVICE Outcome adopt_forward_tracks() {
    if (!marks.resize(hits.size())) return Outcome::overflow;
    fill(team, marks.size(), marks.is_settled, 0);
    fill(team, marks.size(), marks.tried, 0U);
    return add_seeds(forward_tracks.size(), [&](int track, int seed) {
      const float t = forward_tracks.z[track] - model().z_reference;
      for (int layer = 0; layer < scifi_layers; ++layer)
        seed_candidates.hit[layer][seed] = forward_tracks.scifi_hit[layer][track];
      seed_candidates.velo_track[seed] = forward_tracks.velo_track[track];
      seed_candidates.x[seed] = forward_tracks.x[track] - t * forward_tracks.tx[track];
      seed_candidates.y[seed] = forward_tracks.y[track] - t * forward_tracks.ty[track];
      seed_candidates.tx[seed] = forward_tracks.tx[track];
    });
  }

  WINNOW_DEVICE Outcome adopt_parabolas() {
    if (!new_seeds.resize(parabolas.size())) return Outcome::overflow;
    const auto has_stereo_hits = [&](Lanes parabola) { return parabola.load(parabolas.score) < infinity; };
    return add_seeds(team.compact_lanes(parabolas.size(), has_stereo_hits, new_seeds.parabola), [&](int row, int seed) {
      const int parabola = new_seeds.parabola[row];
      for (int layer = 0; layer < scifi_layers; ++layer)
        seed_candidates.hit[layer][seed] = parabolas.hit[layer][parabola];
      seed_candidates.velo_track[seed] = none;
      seed_candidates.x[seed] = parabolas.x[parabola];
      seed_candidates.y[seed] = parabolas.y[parabola];
      seed_candidates.tx[seed] = parabolas.tx[parabola];
    });
  }

  /// `start(row, seed)` gives a new seed its hits, and a first guess at x, y and tx.
  template <class Start>
  WINNOW_DEVICE Outcome add_seeds(int count, Start&& start) const {
    const int first = seed_candidates.size();
    const int end = first + count;
    if (!new_seeds.resize(count) || !seed_candidates.resize(end) || !seed_features.resize(end) || !scores.resize(end))
      return Outcome::overflow;
    team.for_each(count, [&](int row) { start(row, first + row); });
    return Outcome::done;
  }

  WINNOW_DEVICE RowRange rows_of_new_seeds() {
    return {seed_candidates.size() - new_seeds.size(), seed_candidates.size()};
  }

  WINNOW_DEVICE void fit_seeds(Lanes seed) {
    const auto read = [&](const Column<float>& column) { return seed.load_or_first(column); };
    const Pointing pointing = pointing_of(model(), seed_candidates, read);
    ScifiPath path(model(), pointing.line, pointing.offset);
    const Floats expected_curvature = path.curvature;
    path.tx = read(seed_candidates.tx);
    path.y = read(seed_candidates.y);
    Ints x_hits = 0;
    const Floats x_chi2 = search().fit_x(path, known_y_sagitta.variance(path.signed_inverse_p), [&](int index) {
      const Ints hit = seed.load_or_first(seed_candidates.hit[x_layer(index)]);
      x_hits += count_of(hit);
      return hit;
    });

    // The third unknown is not used.
    LinearFit3<Floats> fit({0.F, 1.F / pointing_variance(path.signed_inverse_p), 1.F});
    // The state leans less on the origin than the χ² does, since it must also serve particles that start elsewhere.
    LinearFit3<Floats> state_fit({0.F, state_prior_share / pointing_variance(path.signed_inverse_p), 1.F});
    const Floats variance = stereo_excess * search().hit_variance(path.signed_inverse_p);
    Ints stereo_hits = 0;
    for (int index = 0; index < stereo_layers; ++index) {
      const int layer = stereo_layer(index);
      const Ints hit = seed.load_or_first(seed_candidates.hit[layer]);
      const float dxdy = search().geometry(layer).dxdy;
      const Floats residual = search().residual(layer, hit, path);
      const Floats weight = select(hit != none, 1.F / (variance + search().excess_of(hit)), Floats{0.F});
      fit.add(-dxdy, -dxdy * search().t_of(layer), 0.F, residual, weight);
      state_fit.add(-dxdy, -dxdy * search().t_of(layer), 0.F, residual, weight);
      stereo_hits += count_of(hit);
    }
    const auto [unknowns, y_chi2] = fit.solve();
    const Ints dead_x_layers = count_dead_layers(seed, path, false);
    const Ints dead_stereo_layers = count_dead_layers(seed, path, true);

    const std::array<Floats, SeedFeatures::count> features{
        log(abs(path.signed_inverse_p) + min_inverse_p),
        log(abs(path.x) + min_distance),
        log(abs(path.y) + min_distance),
        sqrt(abs(x_chi2)),
        sqrt(abs(y_chi2)),
        to_float(x_hits + dead_x_layers),
        to_float(stereo_hits + dead_stereo_layers),
        sqrt(abs(unknowns[1]) / sqrt(pointing_variance(path.signed_inverse_p))),
        abs(path.curvature - expected_curvature) * square(search().half_length()) /
            sqrt(known_y_sagitta.variance(path.signed_inverse_p) + SeedVariances(scifi_alignment_error).sagitta),
        log(square(pointing.line.tx) + square(pointing.line.ty) + square(min_angle)),
        log(to_float(hits.size())),
    };
    const Floats log_odds = evaluate(*network, features, seed, seed_features.value);
    const Floats score = select(probability(log_odds) >= min_probability, -log_odds, Floats{infinity});
    seed.store(scores.score, score);
    seed.store(seed_candidates.x, path.x);
    const auto [correction, unused_chi2] = state_fit.solve();
    seed.store(seed_candidates.y, path.y + correction[0]);
    seed.store(seed_candidates.tx, path.tx);
    seed.store(seed_candidates.ty, path.ty + correction[1]);
    seed.store(seed_candidates.curvature, path.curvature);
    seed.store(seed_candidates.cubic, path.cubic);
    seed.store(seed_candidates.signed_inverse_p, path.signed_inverse_p);
    seed.store(seed_candidates.x_chi2, x_chi2);
    seed.store(seed_candidates.y_chi2, y_chi2);
    seed.store(seed_candidates.log_odds, log_odds);
    seed.store(seed_candidates.x_hits, x_hits);
    seed.store(seed_candidates.stereo_hits, stereo_hits);
    seed.store(seed_candidates.dead_x_layers, dead_x_layers);
    seed.store(seed_candidates.dead_stereo_layers, dead_stereo_layers);

    const auto settle_hits = [&](int row) {
      for (int layer = 0; layer < scifi_layers; ++layer) {
        const int hit = seed_candidates.hit[layer][row];
        // A CPU is spared a branch that is hard to predict.
        if (lane_count > 1 || hit != none) atomic_add(marks.is_settled[max(hit, 0)], hit != none ? 1 : 0);
      }
    };
    for_lanes_in(seed.active() && !(score > log(1 / settled_probability - 1)), settle_hits, seed.index());
  }

  WINNOW_DEVICE Ints count_dead_layers(Lanes seed, const ScifiPath& path, bool are_stereo) const {
    Ints count = 0;
    for (int index = 0; has_dead_cells(hits) && index < x_layers; ++index) {
      const int layer = are_stereo ? stereo_layer(index) : x_layer(index);
      count += search().count_dead(layer, seed.load_or_first(seed_candidates.hit[layer]), path);
    }
    return count;
  }

  WINNOW_DEVICE Outcome keep_seeds_with_own_hits() {
    const auto hit_of = [&](int layer, Ints seed) { return gather(seed_candidates.hit[layer], seed); };
    const int count = resolve_shared_hits<scifi_layers>(team, seed_candidates.size(), scores.score, hit_of, marks.claim,
                                                        marks.size(), max_shared_hits, scores.kept);
    if (!scifi_seeds.resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes row) {
      const Ints seed = row.load(scores.kept);
      for (int layer = 0; layer < scifi_layers; ++layer)
        row.store(scifi_seeds.hit[layer], gather(seed_candidates.hit[layer], seed));
      const auto copy = [&](auto... columns) {
        (row.store(scifi_seeds.*columns, gather(seed_candidates.*columns, seed)), ...);
      };
      copy(&ScifiSeeds::velo_track, &ScifiSeeds::x, &ScifiSeeds::y, &ScifiSeeds::tx, &ScifiSeeds::ty,
           &ScifiSeeds::curvature, &ScifiSeeds::cubic, &ScifiSeeds::signed_inverse_p, &ScifiSeeds::x_chi2,
           &ScifiSeeds::y_chi2, &ScifiSeeds::log_odds, &ScifiSeeds::x_hits, &ScifiSeeds::stereo_hits,
           &ScifiSeeds::dead_x_layers, &ScifiSeeds::dead_stereo_layers);
    });
    return Outcome::done;
  }
};

}  // namespace

void FindScifiSeeds::launch(const Launch& where) const { launch_kernel<SeedFinder>(*this, where); }

}  // namespace winnow
