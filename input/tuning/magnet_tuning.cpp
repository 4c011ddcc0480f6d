#include "input/tuning/magnet_tuning.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "host/system/least_squares.h"

namespace winnow {
namespace {

using Tracker = std::vector<TrackState> ToyPath::*;

/// The relative error that the fits give a track. It grows with 1/p, and levels off at about 50 GeV.
double relative_error(double signed_inverse_p) { return std::hypot(signed_inverse_p, 0.02); }

/// What one track did in one tracker, in the terms of PathModel.
struct Path {
  double tx;
  double ty;
  double signed_inverse_p;
  /// The offset and the change of y, as series in z − z_reference.
  std::vector<double> x;
  std::vector<double> y;
};

std::vector<double> fit_series(const std::vector<TrackState>& layers, double z_reference, int terms, auto value) {
  LeastSquares fit(terms);
  for (const TrackState& layer : layers) {
    const double t = layer.z - z_reference;
    const std::array powers{1., t, t * t, t * t * t};
    fit.add(std::span{powers}.first(terms), value(layer), 1);
  }
  return fit.solve();
}

double offset_at(const ToyPath& path, const TrackState& layer) {
  return layer.x - path.velo.x - path.velo.tx * layer.z;
}

/// Fits `x_terms` powers to the offsets less `known(t)`.
Path fit_path(const ToyPath& path, Tracker tracker, double signed_inverse_p, double z_reference, int x_terms,
              auto known) {
  const auto offset = [&](const TrackState& layer) { return offset_at(path, layer) - known(layer.z - z_reference); };
  const auto y_change = [&](const TrackState& layer) { return layer.y - path.velo.y - path.velo.ty * layer.z; };
  return {path.velo.tx, path.velo.ty, signed_inverse_p, fit_series(path.*tracker, z_reference, x_terms, offset),
          fit_series(path.*tracker, z_reference, 2, y_change)};
}

/// One equation, value = factor·polynomial(argument).
struct Equation {
  double value;
  double factor;
  double argument;
};

EvenPolynomial fit_polynomial(const std::vector<Path>& paths, auto equation_of) {
  LeastSquares fit(EvenTerms<double>::count);
  for (const Path& path : paths) {
    const Equation equation = equation_of(path);
    auto terms = EvenTerms<double>(path.tx, path.ty, equation.argument).term;
    for (double& term : terms) term *= equation.factor;
    fit.add(terms, equation.value, relative_error(path.signed_inverse_p));
  }
  const std::vector<double> solution = fit.solve();
  EvenPolynomial polynomial{};
  std::transform(solution.begin(), solution.end(), polynomial.begin(), [](double c) { return static_cast<float>(c); });
  return polynomial;
}

void fit_polynomials(PathModel& model, std::span<const ToyTrack> tracks, Tracker tracker) {
  const std::vector<TrackState>& layers = tracks.front().ideal.*tracker;
  model.z_reference = static_cast<float>((layers.front().z + layers.back().z) / 2);
  std::vector<Path> paths;
  for (const ToyTrack& track : tracks) {
    paths.push_back(
        fit_path(track.ideal, tracker, track.signed_inverse_p, model.z_reference, 4, [](double) { return 0.; }));
  }

  model.offset_per_bend = fit_polynomial(paths, [](const Path& p) {
    return Equation{p.x[0], p.signed_inverse_p, p.signed_inverse_p};
  });
  model.typical_offset = model.offset_per_bend[0];
  const auto of_offset = [&](auto value, auto factor) {
    return fit_polynomial(paths, [&](const Path& p) {
      return Equation{value(p), factor(p), p.x[0] / model.typical_offset};
    });
  };
  const auto offset = [](const Path& p) { return p.x[0]; };
  const auto ty = [](const Path& p) { return p.ty; };
  model.bend_per_offset = of_offset([](const Path& p) { return p.signed_inverse_p; }, offset);
  model.slope = of_offset([](const Path& p) { return p.x[1]; }, offset);
  model.curvature = of_offset([](const Path& p) { return p.x[2]; }, offset);
  model.cubic = of_offset([](const Path& p) { return p.x[3]; }, offset);
  model.y_shift = of_offset([](const Path& p) { return p.y[0]; }, ty);
  model.y_slope = of_offset([](const Path& p) { return p.y[1]; }, ty);
}

/// How a measured track differs from the model: measured less predicted, and for 1/p true less estimated.
struct Residuals {
  double true_inverse_p;
  double offset;
  double signed_inverse_p;
  double slope;
  double hit;
  double y;
  double y_slope;
};

Residuals residuals_of(const PathModel& model, const ToyTrack& track, Tracker tracker) {
  const ToyPath& measured = track.measured;
  const std::vector<TrackState>& layers = measured.*tracker;
  const auto evaluate = [&](const EvenPolynomial& polynomial, double argument) {
    const EvenTerms<double> terms(measured.velo.tx, measured.velo.ty, argument);
    return std::inner_product(polynomial.begin(), polynomial.end(), terms.term.begin(), 0.);
  };

  // As in the trigger, the hits give a straight line and the model gives the higher powers.
  double offset = offset_at(measured, layers[layers.size() / 2]);
  const auto of_offset = [&](const EvenPolynomial& polynomial) {
    return evaluate(polynomial, offset / model.typical_offset);
  };
  const auto curve = [&](double t) {
    return offset * t * t * (of_offset(model.curvature) + t * of_offset(model.cubic));
  };
  const Path path = fit_path(measured, tracker, track.signed_inverse_p, model.z_reference, 2, curve);
  offset = path.x[0];

  const auto straightened = [&](const TrackState& layer) {
    return offset_at(measured, layer) - curve(layer.z - model.z_reference);
  };
  const TrackState& middle = layers[layers.size() / 2];
  const double share = (middle.z - layers.front().z) / (layers.back().z - layers.front().z);
  return {.true_inverse_p = track.signed_inverse_p,
          .offset = offset - track.signed_inverse_p * evaluate(model.offset_per_bend, track.signed_inverse_p),
          .signed_inverse_p = track.signed_inverse_p - offset * of_offset(model.bend_per_offset),
          .slope = path.x[1] - offset * of_offset(model.slope),
          .hit = straightened(middle) - std::lerp(straightened(layers.front()), straightened(layers.back()), share),
          .y = path.y[0] - path.ty * of_offset(model.y_shift),
          .y_slope = path.y[1] - path.ty * of_offset(model.y_slope)};
}

/// The width of `residual(i)`, from the squares of the residuals. Each round weighs them by the last round's width.
Resolution fit_width(const std::vector<Residuals>& tracks, auto residual) {
  constexpr int rounds = 4;
  const auto root = [](double square) { return static_cast<float>(std::sqrt(std::max(square, 0.))); };
  std::vector<double> squares{std::pow(relative_error(0), 2), 1};
  for (int round = 0; round < rounds; ++round) {
    LeastSquares fit(2);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      const double inverse_p2 = std::pow(tracks[i].true_inverse_p, 2);
      fit.add(std::array{1., inverse_p2}, std::pow(residual(i), 2),
              std::abs(squares[0]) + std::abs(squares[1]) * inverse_p2);
    }
    squares = fit.solve();
  }
  return {root(squares[0]), root(squares[1])};
}

/// The factor by which `cause(i)` best predicts `effect(i)`, and the width of what it leaves unexplained.
std::pair<float, Resolution> regress(const std::vector<Residuals>& tracks, auto effect, auto cause) {
  LeastSquares fit(1);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    fit.add(std::array{cause(i)}, effect(i), relative_error(tracks[i].true_inverse_p));
  }
  const double factor = fit.solve()[0];
  return {static_cast<float>(factor), fit_width(tracks, [&](auto i) { return effect(i) - factor * cause(i); })};
}

std::vector<Residuals> fit_path_model(PathModel& model, std::span<const ToyTrack> tracks, Tracker tracker) {
  fit_polynomials(model, tracks, tracker);
  std::vector<Residuals> all;
  for (const ToyTrack& track : tracks) all.push_back(residuals_of(model, track, tracker));

  model.offset_width = fit_width(all, [&](auto i) { return all[i].offset; });
  model.slope_width = fit_width(all, [&](auto i) { return all[i].slope; });
  model.hit_width = fit_width(all, [&](auto i) { return all[i].hit; });
  model.y_width = fit_width(all, [&](auto i) { return all[i].y; });
  std::tie(model.y_slope_per_y, model.y_slope_width) = regress(
      all, [&](auto i) { return all[i].y_slope; }, [&](auto i) { return all[i].y; });
  std::tie(model.bend_per_slope, model.bend_width) = regress(
      all, [&](auto i) { return all[i].signed_inverse_p; }, [&](auto i) { return all[i].slope; });
  return all;
}

}  // namespace

MagnetModel tune_magnet(std::span<const ToyTrack> tracks) {
  MagnetModel model{.energy_loss = energy_loss_mev};
  const std::vector<Residuals> ut = fit_path_model(model.ut, tracks, &ToyPath::ut);
  const std::vector<Residuals> scifi = fit_path_model(model.scifi, tracks, &ToyPath::scifi);

  // The trigger predicts the offset in the UT from the SciFi's estimate of 1/p, not from the true one.
  const auto ut_residual = [&](auto i) { return ut[i].offset + model.ut.typical_offset * scifi[i].signed_inverse_p; };
  std::tie(model.slope_per_ut_residual, model.slope_width_given_ut) = regress(
      scifi, [&](auto i) { return scifi[i].slope; }, ut_residual);
  std::tie(model.ut_residual_per_slope, model.ut_width_given_slope) =
      regress(scifi, ut_residual, [&](auto i) { return scifi[i].slope; });
  std::tie(model.ut_y_per_scifi_y, model.ut_y_width_given_scifi) = regress(
      scifi, [&](auto i) { return ut[i].y; }, [&](auto i) { return scifi[i].y; });
  return model;
}

}  // namespace winnow
