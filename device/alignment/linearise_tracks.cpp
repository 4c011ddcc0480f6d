// A track's residuals are taken about a reference: the line through its first and last Velo hits, and for a long track
// the magnet model's path. Scattering correlates them. The fit is then linear, and gives the covariance between all
// residuals that the alignment needs, which a Kalman filter would have to rebuild from its gains.
#include "device/alignment/linearise_tracks.h"

#include "device/alignment/fit_matrix.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/tracking/long_path.h"
#include "device/tracking/scifi_search.h"

namespace winnow {
namespace {

/// Of a longer Velo track, so many hits are used, evenly spread.
constexpr int max_velo_hits = 12;
constexpr int max_outliers = 3;
/// Tracks are weighted as under Student's distribution with this many degrees of freedom, since scattering has tails.
constexpr float student_degrees = 6;
/// A track belongs to a vertex if it is within the first χ² of it, and no other is within the second.
constexpr float max_vertex_chi2 = 20;
constexpr float min_rival_chi2 = 30;
/// The lengths along z in which the model's errors are expressed.
constexpr float ut_half_length = 160 * mm;
constexpr float scifi_half_length = 800 * mm;

/// A Velo track has only the first four.
enum TrackParameter { x, tx, y, ty, signed_inverse_p, long_parameters };

/// A kink, and a step in x and in y, each with its variance.
struct Scatterer {
  float z;
  float kink;
  float x_step;
  float y_step;
};

/// One track's fit. The rows of its matrix are its terms, its residuals, its own parameters, and two that end with
/// the fitted slopes.
struct Track {
  int row;
  int long_track;
  int first_term;
  int measurements;
  int terms;
  int parameters;
  /// A kink before the magnet is larger behind it by this factor, in dx/dz.
  float magnification = 1;

  WINNOW_DEVICE int residuals() const { return terms; }
  WINNOW_DEVICE int row_of(int parameter) const { return terms + 1 + parameter; }
  WINNOW_DEVICE int fitted_slope(int axis) const { return row_of(parameters + axis); }
  WINNOW_DEVICE int rows() const { return fitted_slope(2); }
};

struct TrackLineariser : Kernel<LineariseTracks> {
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    const int count = velo_tracks.size();
    AlignmentTracks& out = alignment_tracks;
    if (!out.resize(count) || !places.resize(count) || !crossings.resize(long_tracks.size())) return Outcome::overflow;
    team.for_each_lanes(long_tracks.size(), [&](Lanes track) { cross_layers(track); });
    team.for_each(count, [&](int row) { choose_measurements(row); });

    const auto terms = [&](int row) { return track_in(row).terms; };
    const auto weights = [&](int row) { return FitMatrix::entries_for(terms(row)); };
    const auto entries = [&](int row) { return terms(row) == 0 ? 0 : FitMatrix::entries_for(track_in(row).rows()); };
    const bool do_terms_fit = alignment_terms.resize(team.scan(count, terms, out.first_term));
    const bool do_weights_fit = alignment_weights.resize(team.scan(count, weights, out.first_weight));
    if (!matrices.resize(team.scan(count, entries, places.first_entry)) || !do_terms_fit || !do_weights_fit)
      return Outcome::overflow;
    team.for_each(count, [&](int row) {
      if (terms(row) != 0) fit(row);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE void cross_layers(Lanes row) const {
    const Ints velo_track = row.load_or_first(long_tracks.velo_track);
    const auto point = [&](Ints index) {
      return points_of(velo_hits, gather(velo_tracks.hit.all(), index * velo_tracks.hit.stride() + velo_track));
    };
    const ExitLine line = exit_line_through(point(0), point(gather(velo_tracks.hit_count, velo_track) - 1));
    const ScifiPath path =
        scifi_path_to(magnet_model->scifi, line, row.load_or_first(long_tracks.x), row.load_or_first(long_tracks.z));
    row.store(crossings.scifi_ty, path.ty);
    row.store(crossings.signed_inverse_p, path.signed_inverse_p);
    const auto store = [&](int layer, Floats at_x, Floats at_y, Floats z, Floats slope, Floats residual,
                           Floats variance) {
      row.store(crossings.x[layer], at_x);
      row.store(crossings.y[layer], at_y);
      row.store(crossings.z[layer], z);
      row.store(crossings.tx[layer], slope);
      row.store(crossings.residual[layer], residual);
      row.store(crossings.variance[layer], variance);
    };

    const UtModelPath ut(magnet_model->ut, line, path.signed_inverse_p);
    for (int layer = 0; layer < ut_layers && ut_hits.size() != 0; ++layer) {
      const Ints hit = max(row.load_or_first(long_tracks.ut_hit[layer]), 0);
      const Floats z = gather(ut_hits.z0, hit);
      store(layer, ut.x_at(z), ut.y_at(z), z, fma(ut.offset, ut.slope, line.tx),
            gather(ut_hits.x0, hit) - ut.x0_at(z, ut_geometry->layer[layer].dxdy), square(ut_error));
    }
    const ScifiSearch search{scifi_hits, *magnet_model, *scifi_geometry};
    for (int layer = 0; layer < scifi_layers; ++layer) {
      const Ints hit = row.load_or_first(long_tracks.scifi_hit[layer]);
      const Floats t = path.t_at(search.geometry(layer));
      store(ut_layers + layer, path.x_at(t), path.y_at(t), t + path.z_reference, path.tx_at(t),
            search.exact_residual(layer, hit, path), search.excess_of(hit) + square(scifi_error));
    }
  }

  WINNOW_DEVICE int hit_in(int long_track, int layer) const {
    return layer < ut_layers ? long_tracks.ut_hit[layer][long_track]
                             : long_tracks.scifi_hit[layer - ut_layers][long_track];
  }
  WINNOW_DEVICE int velo_hit_count(int row) const { return min(velo_tracks.hit_count[row], max_velo_hits); }
  WINNOW_DEVICE int velo_hit(int row, int index) const {
    return velo_tracks.hit[index * (velo_tracks.hit_count[row] - 1) / (velo_hit_count(row) - 1)][row];
  }

  /// A long track is not tied to its vertex, which would link every module of the detector with every other.
  WINNOW_DEVICE void choose_measurements(int row) const {
    int long_track = none;
    for (int other = 0; other < long_tracks.size(); ++other) {
      if (long_tracks.velo_track[other] == row && abs(long_tracks.qop[other]) * min_p < 1) long_track = other;
    }
    const int vertex = long_track == none ? vertex_of(row) : none;
    int count = 2 * velo_hit_count(row) + (vertex == none ? 0 : 2);
    for (int layer = 0; layer < LayerCrossings::layers && long_track != none; ++layer)
      count += hit_in(long_track, layer) == none ? 0 : 1;

    const VeloHits::Point first = velo_hits.point[velo_hit(row, 0)];
    const VeloHits::Point last = velo_hits.point[velo_hit(row, velo_hit_count(row) - 1)];
    constexpr int min_measurements = 8;
    AlignmentTracks& out = alignment_tracks;
    out.long_track[row] = long_track;
    out.vertex[row] = vertex;
    out.measurements[row] = count < min_measurements ? 0 : count;
    out.tx[row] = (last.x - first.x) / (last.z - first.z);
    out.ty[row] = (last.y - first.y) / (last.z - first.z);
    out.signed_inverse_p[row] = long_track == none ? 0 : crossings.signed_inverse_p[long_track];
    out.chi2[row] = 0;
    out.ndf[row] = 0;
  }

  WINNOW_DEVICE int vertex_of(int row) const {
    int nearest = none;
    int within_reach = 0;
    for (int vertex = 0; vertex < vertices.size(); ++vertex) {
      const float dz = vertices.z[vertex] - velo_states.z[row];
      const float dx = fma(velo_states.tx[row], dz, velo_states.x[row]) - vertices.x[vertex];
      const float dy = fma(velo_states.ty[row], dz, velo_states.y[row]) - vertices.y[vertex];
      const float chi2 = (square(dx) + square(dy)) / (velo_states.var_position[row] + square(vertex_error));
      if (chi2 < max_vertex_chi2) nearest = vertex;
      if (chi2 < min_rival_chi2) ++within_reach;
    }
    return within_reach == 1 ? nearest : none;
  }

  WINNOW_DEVICE Track track_in(int row) const {
    const int long_track = alignment_tracks.long_track[row];
    const int measurements = alignment_tracks.measurements[row];
    return {.row = row,
            .long_track = long_track,
            .first_term = 0,
            .measurements = measurements,
            .terms = measurements + (long_track == none ? 0 : model_errors),
            .parameters = long_track == none ? signed_inverse_p : long_parameters};
  }

  WINNOW_DEVICE void fit(int row) const {
    Track track = track_in(row);
    track.first_term = alignment_tracks.first_term[row];
    FitMatrix matrix(matrices.entry, places.first_entry[row], track.rows());
    for (int term = track.measurements; term < track.terms; ++term) describe(track, term, 0, {}, {});
    const int in_velo = measure_velo(track, matrix);
    if (track.long_track != none) {
      const float after = crossings.tx[LayerCrossings::layers - 1][track.long_track];
      track.magnification = secant3(square(after)) / secant3(square(alignment_tracks.tx[row]));
      measure_layers(track, in_velo, matrix);
      scatter_behind_velo(track, matrix);
    }
    scatter_in_velo(track, matrix);
    const float start = velo_hits.point[velo_hit(row, 0)].z;
    for (int term = 0; term < track.measurements; ++term) {
      matrix(track.row_of(x), term) = normal(track, term, 0);
      matrix(track.row_of(y), term) = normal(track, term, 1);
      matrix(track.row_of(tx), term) = normal(track, term, 0) * x_lever(track, term, start);
      matrix(track.row_of(ty), term) = normal(track, term, 1) * (z_of(track, term) - start);
    }

    matrix.invert(track.measurements);
    matrix(track.fitted_slope(0), track.row_of(tx)) = matrix(track.fitted_slope(1), track.row_of(ty)) = -1;
    for (int parameter = 0; parameter < track.parameters; ++parameter) matrix.release(track.row_of(parameter));
    write(track, matrix, track.measurements - track.parameters - drop_outliers(track, matrix));
    if (track.long_track == none) take_fitted_slopes(track, matrix);
  }

  /// The reference's slopes have errors that go with the residuals, which would bias the modules' z. A long track keeps
  /// them: with others it would seem to measure a shift of the whole detector along z.
  WINNOW_DEVICE void take_fitted_slopes(const Track& track, FitMatrix& matrix) const {
    for (int term = 0; term < track.measurements; ++term) {
      const double change = matrix(track.fitted_slope(term % 2), track.residuals());
      alignment_terms.normal[2][track.first_term + term] -= static_cast<float>(change);
    }
  }

  WINNOW_DEVICE void describe(const Track& track, int term, int id, Triple<float> point, Triple<float> across) const {
    alignment_terms.id[track.first_term + term] = id;
    for (int axis = 0; axis < 3; ++axis) {
      alignment_terms.point[axis][track.first_term + term] = point[axis];
      alignment_terms.normal[axis][track.first_term + term] = across[axis];
    }
  }
  WINNOW_DEVICE float z_of(const Track& track, int term) const {
    return alignment_terms.point[2][track.first_term + term];
  }
  WINNOW_DEVICE float normal(const Track& track, int term, int axis) const {
    return alignment_terms.normal[axis][track.first_term + term];
  }

  /// Returns the number of measurements.
  WINNOW_DEVICE int measure_velo(const Track& track, FitMatrix& matrix) const {
    const VeloHits::Point first = velo_hits.point[velo_hit(track.row, 0)];
    const float slope_x = alignment_tracks.tx[track.row];
    const float slope_y = alignment_tracks.ty[track.row];
    int term = 0;
    const auto measure = [&](int id, Triple<float> point, float error) {
      describe(track, term, id, point, {1, 0, -slope_x});
      describe(track, term + 1, id, point, {0, 1, -slope_y});
      matrix(track.residuals(), term) = point[0] - fma(slope_x, point[2] - first.z, first.x);
      matrix(track.residuals(), term + 1) = point[1] - fma(slope_y, point[2] - first.z, first.y);
      matrix(term, term) = matrix(term + 1, term + 1) = square(error);
      term += 2;
    };
    for (int index = 0; index < velo_hit_count(track.row); ++index) {
      const int hit = velo_hit(track.row, index);
      const VeloHits::Point point = velo_hits.point[hit];
      measure(velo_hits.id[hit], {point.x, point.y, point.z}, velo_error);
    }
    if (const int vertex = alignment_tracks.vertex[track.row]; vertex != none)
      measure(0, {vertices.x[vertex], vertices.y[vertex], vertices.z[vertex]}, vertex_error);
    return term;
  }

  WINNOW_DEVICE void measure_layers(const Track& track, int term, FitMatrix& matrix) const {
    const int own = track.long_track;
    const float b = crossings.signed_inverse_p[own];
    for (int layer = 0; layer < LayerCrossings::layers; ++layer) {
      const int hit = hit_in(own, layer);
      if (hit == none) continue;
      const bool is_ut = layer < ut_layers;
      const PathModel& model = is_ut ? magnet_model->ut : magnet_model->scifi;
      const float dxdy = is_ut ? ut_geometry->layer[layer].dxdy : scifi_geometry->layer[layer - ut_layers].dxdy;
      const float slope_y = is_ut ? alignment_tracks.ty[track.row] : crossings.scifi_ty[own];
      const float z = crossings.z[layer][own];
      describe(track, term, is_ut ? ut_hits.id[hit] : scifi_hits.id[hit],
               {crossings.x[layer][own], crossings.y[layer][own], z},
               {1, -dxdy, dxdy * slope_y - crossings.tx[layer][own]});
      matrix(term, term) = crossings.variance[layer][own];
      matrix(track.residuals(), term) = crossings.residual[layer][own];
      const float t = z - model.z_reference;
      matrix(track.row_of(signed_inverse_p), term) =
          model.typical_offset * fma(fma(model.curvature[0], t, model.slope[0]), t, 1.F);

      const auto set = [&](ModelError error, float effect) { matrix(track.measurements + error, term) = effect; };
      const float u = t / (is_ut ? ut_half_length : scifi_half_length);
      if (is_ut) {
        set(ut_offset, b);
        set(ut_slope, b * u);
      } else {
        set(scifi_slope, b * u);
        set(scifi_curvature, b * u * u);
        set(scifi_cubic, b * u * u * u);
        set(scifi_quartic, b * square(u * u));
        set(scifi_y, slope_y * dxdy);
        set(scifi_y_slope, slope_y * dxdy * u);
        set(scifi_y_curvature, slope_y * dxdy * u * u);
      }
      ++term;
    }
  }

  WINNOW_DEVICE float kink_z() const { return magnet_model->scifi.z_reference - 1 / magnet_model->scifi.slope[0]; }

  /// How far a term's x moves for each unit of dx/dz that is added at `z`.
  WINNOW_DEVICE float x_lever(const Track& track, int term, float z) const {
    const float behind_magnet = z < kink_z() ? max(z_of(track, term) - kink_z(), 0.F) : 0.F;
    return fma(track.magnification - 1, behind_magnet, z_of(track, term) - z);
  }

  /// Adds to the covariance of the measurements behind a scatterer. A track that flies backwards is no different,
  /// since its line is free.
  WINNOW_DEVICE void scatter(const Track& track, const Scatterer& scatterer, FitMatrix& matrix) const {
    for (int i = 0; i < track.measurements; ++i) {
      if (z_of(track, i) <= scatterer.z) continue;
      const double x_kink = double{scatterer.kink} * x_lever(track, i, scatterer.z);
      const double y_kink = double{scatterer.kink} * (z_of(track, i) - scatterer.z);
      for (int j = 0; j <= i; ++j) {
        if (z_of(track, j) <= scatterer.z) continue;
        const double in_x = x_kink * x_lever(track, j, scatterer.z) + scatterer.x_step;
        const double in_y = y_kink * (z_of(track, j) - scatterer.z) + scatterer.y_step;
        matrix(i, j) +=
            in_x * normal(track, i, 0) * normal(track, j, 0) + in_y * normal(track, i, 1) * normal(track, j, 1);
      }
    }
  }

  /// The variance of a track's scattering before the magnet, over that at 1 GeV and a right angle.
  WINNOW_DEVICE float strength_before(const Track& track) const {
    const float slope2 = square(alignment_tracks.tx[track.row]) + square(alignment_tracks.ty[track.row]);
    const float inverse_p2 = track.long_track == none ? slope2 / (1 + slope2) * square(GeV / typical_pt)
                                                      : square(alignment_tracks.signed_inverse_p[track.row]);
    return inverse_p2 * secant3(slope2);
  }

  WINNOW_DEVICE void scatter_in_velo(const Track& track, FitMatrix& matrix) const {
    const float strength = strength_before(track);
    const int hits = velo_hit_count(track.row);
    const float planes_per_hit = to_float(velo_tracks.hit_count[track.row]) / to_float(hits);
    for (int index = 0; index < hits; ++index)
      scatter(track, {z_of(track, 2 * index), strength * planes_per_hit * square(scattering_model->velo_module)},
              matrix);
    if (alignment_tracks.vertex[track.row] == none) return;
    const float vertex_z = z_of(track, 2 * hits);
    const float slope = sqrt(square(alignment_tracks.tx[track.row]) + square(alignment_tracks.ty[track.row]));
    const float foil_z = vertex_z < z_of(track, 0) ? min(vertex_z + foil_radius / slope, z_of(track, 0))
                                                   : max(vertex_z - foil_radius / slope, z_of(track, 2 * hits - 1));
    scatter(track, {foil_z, strength * square(scattering_model->velo_foil)}, matrix);
  }

  WINNOW_DEVICE void scatter_behind_velo(const Track& track, FitMatrix& matrix) const {
    const ScatteringModel& material = *scattering_model;
    const int own = track.long_track;
    const float b = crossings.signed_inverse_p[own];
    const float before = strength_before(track);
    const float after =
        square(b) * secant3(square(crossings.tx[LayerCrossings::layers - 1][own]) + square(crossings.scifi_ty[own]));
    const auto cross = [&](const ScatteringModel::Scatterer& walls, float strength) {
      const float step = strength * square(walls.angle * walls.length);
      scatter(track, {walls.z, strength * square(walls.angle), step, step}, matrix);
    };
    cross(material.before_ut, before);
    cross(material.before_scifi, after);
    scatter(track, {kink_z(), 0, model_x.variance(b), model_y.variance(b)}, matrix);
    for (const UtGeometry::Layer& layer : ut_geometry->layer)
      scatter(track, {layer.z, before * square(material.ut_layer)}, matrix);
    for (const ScifiGeometry::Layer& layer : scifi_geometry->layer)
      scatter(track, {layer.z, after * square(material.scifi_layer)}, matrix);
  }

  /// Returns their number.
  WINNOW_DEVICE int drop_outliers(const Track& track, FitMatrix& matrix) const {
    // A measurement that the others cannot check has a weight of mere rounding errors.
    constexpr double min_weight = 1e-6;
    for (int dropped = 0; dropped < max_outliers; ++dropped) {
      int worst = none;
      double worst_chi2 = square(outlier_sigmas);
      for (int term = 0; term < track.measurements; ++term) {
        if (!(matrix(term, term) > min_weight)) continue;
        const double chi2 = matrix(track.residuals(), term) * matrix(track.residuals(), term) / matrix(term, term);
        if (chi2 <= worst_chi2) continue;
        worst = term;
        worst_chi2 = chi2;
      }
      if (worst == none) return dropped;
      matrix.release(worst);
    }
    return max_outliers;
  }

  WINNOW_DEVICE void write(const Track& track, FitMatrix& matrix, int ndf) const {
    const auto chi2 = static_cast<float>(matrix(track.residuals(), track.residuals()));
    const bool is_good = ndf > 0 && chi2 >= 0 && chi2 < max_chi2_per_ndf * to_float(ndf);
    const double scale = (student_degrees + to_float(ndf)) / (student_degrees + chi2);
    const auto scaled = [&](int row, int column) {
      return is_good ? static_cast<float>(scale * matrix(row, column)) : 0;
    };
    alignment_tracks.chi2[track.row] = is_good ? chi2 : 0;
    alignment_tracks.ndf[track.row] = is_good ? ndf : 0;
    int place = alignment_tracks.first_weight[track.row];
    for (int term = 0; term < track.terms; ++term) {
      alignment_terms.gradient[track.first_term + term] = scaled(track.residuals(), term);
      for (int other = 0; other <= term; ++other) alignment_weights.weight[place++] = scaled(term, other);
    }
  }
};

}  // namespace

void LineariseTracks::launch(const Launch& where) const { launch_kernel<TrackLineariser>(*this, where); }

}  // namespace winnow
