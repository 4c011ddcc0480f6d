#include "checker/validators/vertex_tally.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

constexpr int min_reconstructible_tracks = 4;
constexpr double largest_z_pull = 5;
constexpr double isolation_distance = 10 * mm;

bool is_isolated(const TrueVertex& vertex, std::span<const TrueVertex> all) {
  return std::all_of(all.begin(), all.end(), [&](const TrueVertex& other) {
    return &other == &vertex ||
           std::hypot(other.x - vertex.x, other.y - vertex.y, other.z - vertex.z) > isolation_distance;
  });
}

}  // namespace

int match_vertex(double z, double z_error, std::span<const TrueVertex> truth) {
  const auto distance = [&](const TrueVertex& vertex) { return std::abs(vertex.z - z); };
  const auto nearest = std::ranges::min_element(truth, {}, distance);
  const bool is_near = nearest != truth.end() && distance(*nearest) < largest_z_pull * z_error;
  return is_near ? static_cast<int>(nearest - truth.begin()) : none;
}

void VertexTally::add(std::span<const ReconstructedVertex> vertices, std::span<const TrueVertex> truth) {
  if (truth.empty()) return;

  // Where several match one true vertex, the last one stands for it and the others are clones.
  std::vector<const ReconstructedVertex*> matches(truth.size());
  for (const ReconstructedVertex& vertex : vertices) {
    if (const int found = match_vertex(vertex.z, vertex.sigma_z, truth); found != none) {
      const ReconstructedVertex*& match = matches[found];
      rows_[clones].merge(match != nullptr ? Ratio{1, 0} : Ratio{0, 1});
      match = &vertex;
    } else {
      rows_[false_rate].count(true);
    }
  }

  for (std::size_t i = 0; i < truth.size(); ++i) {
    const bool is_found = matches[i] != nullptr;
    const bool is_reconstructible = truth[i].track_count >= min_reconstructible_tracks;
    // LHCb's efficiency gives credit for a vertex that did not have to be found, so it can pass 100%.
    const Ratio credit{is_found ? 1 : 0, is_reconstructible ? 1 : 0};
    rows_[all].merge(credit);
    rows_[is_isolated(truth[i], truth) ? isolated : close].merge(credit);
    if (is_reconstructible) rows_[strict].count(is_found);
    if (is_found) {
      rows_[false_rate].count(false);
      add_residuals(*matches[i], truth[i]);
    }
  }
}

void VertexTally::add_residuals(const ReconstructedVertex& vertex, const TrueVertex& truth) {
  const auto add_axis = [&](Axis axis, double residual, double sigma) {
    curves_.of("vertex_resolution", against::vertex_tracks, std::array{"x", "y", "z"}.at(axis))
        .add(truth.track_count, residual);
    residuals_[axis].add(residual);
    pulls_[axis].add(residual / sigma);
  };
  add_axis(x, vertex.x - truth.x, vertex.sigma_x);
  add_axis(y, vertex.y - truth.y, vertex.sigma_y);
  add_axis(z, vertex.z - truth.z, vertex.sigma_z);
}

void VertexTally::merge(const VertexTally& other) {
  curves_.merge(other.curves_);
  for (int row = 0; row < row_count; ++row) rows_[row].merge(other.rows_[row]);
  for (const Axis axis : {x, y, z}) {
    residuals_[axis].merge(other.residuals_[axis]);
    pulls_[axis].merge(other.pulls_[axis]);
  }
}

void VertexTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  summary.headlines.insert(summary.headlines.end(), {{"pv_efficiency", rows_[all].figure()},
                                                     {"pv_efficiency_strict", rows_[strict].figure()},
                                                     {"pv_false_rate", rows_[false_rate].figure()},
                                                     {"pv_z_resolution_mm", residuals_[z].width()},
                                                     {"pv_x_resolution_mm", residuals_[x].width()},
                                                     {"pv_z_pull_width", pulls_[z].width()}});
  summary.tables.push_back({.name = "primary_vertices",
                            .title = "primary vertices",
                            .columns = {{"rate", Style::counts_and_percent}},
                            .rows = {{"all", {rows_[all].figure()}},
                                     {"isolated", {rows_[isolated].figure()}},
                                     {"close", {rows_[close].figure()}},
                                     {"strict", {rows_[strict].figure()}},
                                     {"false", {rows_[false_rate].figure()}},
                                     {"clones", {rows_[clones].figure()}}}});

  const auto figures = [&](Axis axis) {
    return std::vector{residuals_[axis].width(), residuals_[axis].median(), pulls_[axis].width(),
                       pulls_[axis].median()};
  };
  summary.tables.push_back({.name = "vertex_position",
                            .title = "vertex position",
                            .columns = {{"resolution", Style::micrometres},
                                        {"median", Style::micrometres},
                                        {"pull_width", Style::number},
                                        {"pull_median", Style::number}},
                            .rows = {{"x", figures(x)}, {"y", figures(y)}, {"z", figures(z)}}});
}

}  // namespace winnow::checker
