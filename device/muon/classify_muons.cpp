// A muon scatters early, in the calorimeters, so its hits stray together. Stray hits of other particles do not.
#include "device/muon/classify_muons.h"

#include "device/kernel/kernel.h"
#include "device/muon/dead_stations.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"

namespace winnow {
namespace {

using namespace muon_station;

/// How well the distance in one station predicts that in the next.
constexpr float correlation = 0.96F;
/// The cap on a station's χ², which also stands for "no hit".
constexpr float largest_chi2 = 64;
/// Hits below this χ² could be the muon's.
constexpr float rival_chi2 = 25;
/// The median χ² of a muon's hit.
constexpr float usual_chi2 = 1.4F;

struct StationHit {
  Floats dx = 0.F;
  Floats dy = 0.F;
  Floats x_variance = 0.F;  // from the pad's size, as is `y_variance`
  Floats y_variance = 0.F;
  Floats chi2 = largest_chi2;
  Floats uncrossed = 0.F;
  Floats rivals = 0.F;

  WINNOW_DEVICE StationHit replaced_where(Mask is_replaced, const StationHit& other) const {
    const auto choose = [&](Floats own, Floats others) { return select(is_replaced, others, own); };
    return {choose(dx, other.dx),
            choose(dy, other.dy),
            choose(x_variance, other.x_variance),
            choose(y_variance, other.y_variance),
            choose(chi2, other.chi2),
            choose(uncrossed, other.uncrossed),
            choose(rivals, other.rivals)};
  }
};

struct MuonClassifier : Kernel<ClassifyMuons> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!classified_muon_ids.resize(tracks.size()) || !muon_scores.resize(tracks.size()) ||
        !muon_features.resize(tracks.size())) {
      return Outcome::overflow;
    }
    fill(team, tracks.size(), muon_scores.muon_score, 0.F);
    fill(team, tracks.size(), classified_muon_ids.is_muon, 0);
    const auto is_candidate = [&](Lanes track) { return track.load(candidates.is_muon) != 0; };
    if (!muon_features.resize(team.compact_lanes(tracks.size(), is_candidate, muon_features.track))) {
      return Outcome::overflow;
    }
    team.for_each_lanes(muon_features.size(), [&](Lanes row) { classify(row); });
    return Outcome::done;
  }

  WINNOW_DEVICE void classify(Lanes row) const {
    const Ints track = row.load_or_first(muon_features.track);
    const Floats inverse_p = abs(gather(tracks.qop, track)) * GeV;
    // M3 has far fewer hits than M2, so it leads.
    const StationHit in_m3 = leading_hit(track, inverse_p);
    const StationHit in_m2 = next_hit(m2, track, inverse_p, in_m3, m3);
    const StationHit in_m4 = next_hit(m4, track, inverse_p, in_m3, m3);
    const StationHit in_m5 = next_hit(m5, track, inverse_p, in_m4, m4);
    const auto distance = [&](const StationHit& seen, int station) {
      const Floats scattering = square(scattering_model->muon_distance[station] * inverse_p);
      return sqrt(square(seen.dx) / (seen.x_variance + scattering) + square(seen.dy) / (seen.y_variance + scattering));
    };

    const std::array<Floats, MuonFeatures::count> features{
        log(inverse_p),
        sqrt(in_m3.chi2),
        sqrt(in_m2.chi2),
        sqrt(in_m4.chi2),
        sqrt(in_m5.chi2),
        distance(in_m2, m2),
        distance(in_m4, m4),
        distance(in_m5, m5),
        in_m2.uncrossed + in_m3.uncrossed + in_m4.uncrossed + in_m5.uncrossed,
        log(in_m3.x_variance + 1.F),
        log(in_m2.rivals + 1.F),
        log(in_m3.rivals + 1.F),
    };
    const Floats log_odds = evaluate(*network, features, row, muon_features.value);
    const auto judge = [&](int muon, float score) {
      muon_scores.muon_score[muon] = score;
      classified_muon_ids.is_muon[muon] = score >= min_probability ? 1 : 0;
    };
    for_lanes_in(row.active(), judge, track, probability(log_odds));
  }

  WINNOW_DEVICE Mask is_dead(int station, Ints track) const {
    if (!has_dead_cells(hits, station)) return false;
    const Floats z = gather(tracks.z, track);
    const Floats tx = gather(tracks.tx, track);
    const Floats ty = gather(tracks.ty, track);
    return is_station_dead(hits, station, gather(tracks.x, track) - tx * z, gather(tracks.y, track) - ty * z, tx, ty);
  }

  /// The hit that a dead station would most likely have had, given one that was `seen` in another.
  WINNOW_DEVICE StationHit stand_in(int station, const StationHit& seen, int seen_in, Floats chi2) const {
    const float growth = scattering_model->muon_distance[station] / scattering_model->muon_distance[seen_in];
    return {growth * seen.dx, growth * seen.dy, seen.x_variance, seen.y_variance, chi2, 0.F, 1.F};
  }

  /// The best hit of M3. Where that is dead, M4 stands in for it, and M2 for a muon that did not get so far.
  WINNOW_DEVICE StationHit leading_hit(Ints track, Floats inverse_p) const {
    StationHit best;
    Mask is_wanted = true;
    WINNOW_NO_UNROLL
    for (int turn = 0; turn < 3; ++turn) {
      if (!any(is_wanted)) break;
      const int station = turn == 0 ? m3 : turn == 1 ? m4 : m2;
      const StationHit found = best_hit_in(station, track, inverse_p, {}, station, 0);
      best = turn == 0
                 ? found
                 : best.replaced_where(is_wanted && found.chi2 < best.chi2, stand_in(m3, found, station, found.chi2));
      is_wanted = is_dead(m3, track) && best.chi2 > (turn == 0 ? usual_chi2 : rival_chi2);
    }
    return best;
  }

  WINNOW_DEVICE StationHit next_hit(int station, Ints track, Floats inverse_p, const StationHit& seen,
                                    int seen_in) const {
    const StationHit best = best_hit_in(station, track, inverse_p, seen, seen_in, correlation);
    if (!has_dead_cells(hits, station)) return best;
    // A particle that has stopped would have left no hit here either.
    const Mask is_replaced = is_dead(station, track) && best.chi2 > usual_chi2 && seen.chi2 < largest_chi2;
    return best.replaced_where(is_replaced, stand_in(station, seen, seen_in, usual_chi2));
  }

  /// The best hit of a station, given the one that was `seen` in another.
  WINNOW_DEVICE StationHit best_hit_in(int station, Ints track, Floats inverse_p, const StationHit& seen, int seen_in,
                                       float share) const {
    const auto& distances = scattering_model->muon_distance;
    const float growth = share * distances[station] / distances[seen_in];
    const Floats scattering = (1 - square(share)) * square(distances[station] * inverse_p);
    const Floats tx = gather(tracks.tx, track);
    const Floats ty = gather(tracks.ty, track);
    const Floats x0 = gather(tracks.x, track) - tx * gather(tracks.z, track);
    const Floats y0 = gather(tracks.y, track) - ty * gather(tracks.z, track);

    StationHit best;
    for (int hit = hits.region_begin[station * muon_regions]; hit < hits.region_begin[(station + 1) * muon_regions];
         ++hit) {
      const Floats dx = hits.x[hit] - fma(tx, hits.z[hit], x0);
      const Floats dy = hits.y[hit] - fma(ty, hits.z[hit], y0);
      const float x_variance = square(hits.dx[hit]) / 3;
      const float y_variance = square(hits.dy[hit]) / 3;
      const Floats chi2 =
          square(dx - growth * seen.dx) / fma(seen.x_variance, square(growth), scattering + x_variance) +
          square(dy - growth * seen.dy) / fma(seen.y_variance, square(growth), scattering + y_variance);
      if (!any(chi2 < largest_chi2)) continue;
      const Mask is_better = chi2 < best.chi2;
      best = {select(is_better, dx, best.dx),
              select(is_better, dy, best.dy),
              select(is_better, Floats{x_variance}, best.x_variance),
              select(is_better, Floats{y_variance}, best.y_variance),
              min(chi2, best.chi2),
              select(is_better, Floats{to_float(hits.uncrossed[hit])}, best.uncrossed),
              best.rivals + select(chi2 < rival_chi2, Floats{1.F}, Floats{0.F})};
    }
    return best;
  }
};

}  // namespace

void ClassifyMuons::launch(const Launch& where) const { launch_kernel<MuonClassifier>(*this, where); }

}  // namespace winnow
