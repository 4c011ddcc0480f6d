#include "integration/alignment/movement_fit.h"

#include <algorithm>
#include <stdexcept>

#include "device/conditions/tracker_modules.h"
#include "host/system/eigen.h"

namespace winnow {
namespace {

struct SurveyErrors {
  ElementKind kind;
  /// 0 for a movement that is not fitted. Strips do not measure y, and the geometry has no place for a module's tilt.
  Movement widths;
};

constexpr std::array surveys{
    SurveyErrors{ElementKind::velo_half, {0.2 * mm, 0.2 * mm, 0.2 * mm, 0.2 * mrad, 0.2 * mrad, 0.5 * mrad}},
    SurveyErrors{ElementKind::velo_module, {30 * um, 30 * um, 50 * um, 0, 0, 0.5 * mrad}},
    SurveyErrors{ElementKind::ut_layer, {0.3 * mm, 0, 0.5 * mm, 0.3 * mrad, 0.3 * mrad, 0.3 * mrad}},
    SurveyErrors{ElementKind::ut_stave, {0.2 * mm, 0, 0.3 * mm, 0, 0, 0.3 * mrad}},
    SurveyErrors{ElementKind::scifi_layer, {0.5 * mm, 0, 0.5 * mm, 0.2 * mrad, 0.2 * mrad, 0.2 * mrad}},
    SurveyErrors{ElementKind::scifi_module, {1 * mm, 0, 0.3 * mm, 0, 0, 0.2 * mrad}}};

/// The widths of the coefficients of the model's errors: in mm at 1 GeV, and for those in y in mm for a dy/dz of 1.
constexpr std::array<double, model_errors> model_widths{0.3, 0.1, 3, 1, 0.3, 0.3, 10, 3, 3};

/// More tracks scatter out of a busy module than into it, which biases the fit however many there are. This is the
/// RMS of that on a perfect detector.
double bias_of(const FittedMovement& movement) {
  constexpr int x = 0;
  constexpr int z = 2;
  constexpr double of_scifi = 8 * um;
  const ElementKind kind = movement.element.kind;
  const bool is_biased = (kind == ElementKind::scifi_module && movement.freedom == x) ||
                         (kind == ElementKind::scifi_layer && movement.freedom == z);
  return is_biased ? of_scifi : 0;
}

// A fitted width stays within these factors of the survey's.
constexpr double narrowest = 0.02;
constexpr double widest = 10;
constexpr int rounds_of_widths = 3;

}  // namespace

/// The unknowns' whole values a minimise aᵀ·matrix·a − 2·aᵀ·pull, plus their priors.
struct MovementFit::Equations {
  Eigen::MatrixXd matrix;
  Eigen::VectorXd pull;
};

MovementFit::MovementFit(const GeometryFiles& files, const Conditions& conditions) {
  for (const Detector tracker : {Detector::velo, Detector::ut, Detector::scifi})
    centres_.merge(centres_in(files, tracker));
  for (int layer = 0; layer < ut_layers; ++layer) {
    for (int stave = 0; stave < ut_staves_in(layer); ++stave)
      dxdy_[{ElementKind::ut_stave, first_ut_stave(layer) + stave}] = conditions.ut.layer.at(layer).dxdy;
  }
  for (const Element module : elements_of(ElementKind::scifi_module))
    dxdy_[module] = conditions.scifi.layer.at(module.number / scifi_modules_per_layer).dxdy;
}

MovementFit::Effects MovementFit::effects_on(Element module, int group, Element element, int freedom) const {
  const Eigen::Vector<double, 6> own = Eigen::Vector<double, 6>::Unit(freedom);
  const Eigen::Vector3d lever =
      Eigen::Vector3d(centres_.at(module).data()) - Eigen::Vector3d(centres_.at(element).data());
  Eigen::Vector<double, 6> movement = own;
  movement.head<3>() += own.tail<3>().cross(lever);
  // To a strip, a step in y is one in x.
  if (const auto strips = dxdy_.find(module); strips != dxdy_.end()) movement[0] -= strips->second * movement[1];
  Effects effects;
  for (int place = group * NormalEquations::group_size; const int each : NormalEquations::freedoms_of(module.kind)) {
    if (movement[each] != 0) effects.emplace_back(place, movement[each]);
    ++place;
  }
  return effects;
}

void MovementFit::list_unknowns(const NormalEquations& sums) {
  for (const auto& [kind, widths] : surveys) {
    const int first_prior = static_cast<int>(priors_.size());
    for (const double width : widths) priors_.push_back({width, width});
    for (const Element element : elements_of(kind)) {
      std::vector<int> modules;
      for (int module = 0; module < std::ssize(sums.modules()); ++module) {
        const Element other = sums.modules()[module];
        if (other.kind == kind ? other == element : contains(element, other)) modules.push_back(module);
      }
      for (int freedom = 0; freedom < std::ssize(widths); ++freedom) {
        if (widths.at(freedom) == 0) continue;
        fitted_.push_back({element, freedom});
        Effects& effects = unknowns_.emplace_back(Unknown{first_prior + freedom, modules}).effects;
        for (const int module : modules)
          std::ranges::copy(effects_on(sums.modules()[module], module, element, freedom), std::back_inserter(effects));
      }
    }
  }
  for (int error = 0; error < model_errors; ++error) {
    for (int term = 0; term < NormalEquations::model_terms; ++term)
      unknowns_.push_back({static_cast<int>(priors_.size()), {}, {{sums.first_of_model_error(error) + term, 1}}});
    priors_.push_back({model_widths.at(error), model_widths.at(error)});
  }
}

MovementFit::Equations MovementFit::equations_of(const NormalEquations& sums) {
  const Eigen::Index count = std::ssize(unknowns_);
  Equations equations{Eigen::MatrixXd::Zero(count, count), Eigen::VectorXd::Zero(count)};
  Eigen::VectorXd column(sums.size());
  for (Eigen::Index j = 0; j < count; ++j) {
    column.setZero();
    for (const auto& [place, effect] : unknowns_[j].effects) {
      equations.pull[j] -= effect * sums.gradient(place);
      for (int row = 0; row < sums.size(); ++row) column[row] += effect * sums.matrix(place, row);
    }
    for (Eigen::Index i = 0; i < count; ++i) {
      for (const auto& [place, effect] : unknowns_[i].effects) equations.matrix(i, j) += effect * column[place];
    }
  }
  // The sums know only what is left to do. The model's errors are fitted anew each time, and never applied.
  for (Eigen::Index j = 0; j < std::ssize(fitted_); ++j) {
    equations.pull += equations.matrix.col(j) * fitted_[j].value;
    fitted_[j].tracks = 0;
    for (const int module : unknowns_[j].modules) fitted_[j].tracks += sums.tracks_in(module);
  }
  return equations;
}

/// It works in units of the priors' widths, so an unknown that is to stay just has the width 0.
std::vector<double> MovementFit::solve(const Equations& equations, Priors priors) {
  const Eigen::Index count = std::ssize(unknowns_);
  for (int round = 1;; ++round) {
    Eigen::VectorXd widths(count);
    for (Eigen::Index i = 0; i < count; ++i) {
      const bool stays = i < std::ssize(fitted_) && fitted_[i].tracks < min_tracks;
      widths[i] = stays ? 0 : priors_[unknowns_[i].prior].width;
    }
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(count, count);
    const Eigen::LLT<Eigen::MatrixXd> factors(widths.asDiagonal() * equations.matrix * widths.asDiagonal() + identity);
    const Eigen::VectorXd scaled = factors.solve(widths.asDiagonal() * equations.pull);
    if (factors.info() != Eigen::Success || !scaled.allFinite())
      throw std::runtime_error("the alignment's equations have no solution");
    std::vector<double> values(count);
    Eigen::VectorXd::Map(values.data(), count) = widths.asDiagonal() * scaled;
    if (priors == Priors::survey) return values;

    const Eigen::MatrixXd root = factors.matrixL().solve(identity);
    if (round == rounds_of_widths) {
      // The covariance C includes what the priors leave open. Between samples, the result varies by only C − C².
      const Eigen::MatrixXd covariance = root.transpose() * root.triangularView<Eigen::Lower>();
      for (Eigen::Index i = 0; i < std::ssize(fitted_); ++i) {
        double variance = covariance(i, i) - covariance.col(i).squaredNorm();
        // Rounding in a weak mode can outweigh a small variance. That with all other unknowns held stands in for it.
        const double weight = widths[i] * widths[i] * equations.matrix(i, i);
        if (variance <= 0) variance = std::max(weight, 0.) / ((1 + weight) * (1 + weight));
        const double chance = widths[i] * std::sqrt(variance);
        fitted_[i].error = widths[i] == 0 ? 0 : std::hypot(chance, bias_of(fitted_[i]));
      }
      return values;
    }
    // MacKay's rule: a width is the RMS of its unknowns, counting each by the share of it that the data decide.
    std::vector<double> squares(priors_.size());
    std::vector<double> decided(priors_.size());
    for (Eigen::Index i = 0; i < count; ++i) {
      squares[unknowns_[i].prior] += values[i] * values[i];
      decided[unknowns_[i].prior] += 1 - root.col(i).squaredNorm();
    }
    for (std::size_t index = 0; index < priors_.size(); ++index) {
      auto& [survey, width] = priors_[index];
      if (decided[index] > 0)
        width = std::clamp(std::sqrt(squares[index] / decided[index]), narrowest * survey, widest * survey);
    }
  }
}

std::array<double, 3> MovementFit::step(const NormalEquations& sums, Priors priors) {
  if (unknowns_.empty()) list_unknowns(sums);
  const std::vector<double> values = solve(equations_of(sums), priors);
  std::vector<double> steps(sums.size());
  for (std::size_t i = 0; i < fitted_.size(); ++i) {
    for (const auto& [place, effect] : unknowns_[i].effects) steps[place] += effect * (values[i] - fitted_[i].value);
    fitted_[i].value = values[i];
  }

  std::array<double, 3> squares{};
  std::array<double, 3> tracks{};
  for (int module = 0; module < std::ssize(sums.modules()); ++module) {
    const int tracker = static_cast<int>(detector_of(sums.modules()[module].kind)) - static_cast<int>(Detector::velo);
    const auto weight = static_cast<double>(sums.tracks_in(module));
    squares.at(tracker) += weight * std::pow(steps[std::size_t{1} * module * NormalEquations::group_size], 2);
    tracks.at(tracker) += weight;
  }
  std::ranges::transform(squares, tracks, squares.begin(),
                         [](double sum, double count) { return std::sqrt(sum / std::max(count, 1.)); });
  return squares;
}

Movements MovementFit::movements() const {
  Movements all;
  for (const FittedMovement& each : fitted_) all[each.element].at(each.freedom) = each.value;
  return all;
}

}  // namespace winnow
