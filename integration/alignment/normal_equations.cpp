#include "integration/alignment/normal_equations.h"

#include <algorithm>

#include "host/system/eigen.h"

namespace winnow {
namespace {

using Group = NormalEquations::Group;
using Block = std::array<Group, NormalEquations::group_size>;

/// A vertex of fewer tracks says little, and may have no unique position.
constexpr int min_tracks_of_vertex = 4;

void add_scaled(Group& sum, double factor, Group values) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

void add_product(Block& sum, double factor, Group rows, Group columns) {
  for (std::size_t i = 0; i < sum.size(); ++i) add_scaled(sum[i], factor * rows[i], columns);
}

/// The polynomial's terms, scaled so that each is about 1 at the edge of the bulk of the tracks.
std::array<float, NormalEquations::model_terms> model_terms_of(const AlignmentTracks& tracks, int track) {
  constexpr float large_slope = 0.2F;
  constexpr float large_inverse_p = 0.25F;
  return EvenTerms<float>(tracks.tx[track] / large_slope, tracks.ty[track] / large_slope,
                          tracks.signed_inverse_p[track] / large_inverse_p)
      .term;
}

}  // namespace

/// The sums that involve one vertex's position. Only Velo modules, which are the first groups, share tracks with it.
struct NormalEquations::VertexSums {
  int tracks = 0;
  Block half_matrix{};
  Group gradient{};
  std::map<int, Block> with_module;
};

std::array<int, NormalEquations::group_size> NormalEquations::freedoms_of(ElementKind kind) {
  enum Freedom { x, y, z, rx, ry, rz };
  if (kind == ElementKind::velo_module) return {x, y, z, rz};
  return {x, z, rx, rz};
}

NormalEquations::NormalEquations(const ModuleMap& map, const Centres& centres) : map_(map), centres_(centres) {
  for (const ElementKind kind : {ElementKind::velo_module, ElementKind::ut_stave, ElementKind::scifi_module})
    std::ranges::copy(elements_of(kind), std::back_inserter(modules_));
  groups_ = first_of_model_error(model_errors) / group_size;
  half_matrix_.resize(std::size_t{1} * groups_ * groups_);
  gradient_.resize(groups_);
  tracks_in_.resize(modules_.size());
}

int NormalEquations::first_of_model_error(int error) const {
  return (static_cast<int>(modules_.size()) + error * groups_per_model_error) * group_size;
}

double NormalEquations::matrix(int row, int column) const {
  const auto half = [&](int i, int j) {
    return half_matrix_[std::size_t{1} * (i / group_size) * groups_ + j / group_size][i % group_size][j % group_size];
  };
  return half(row, column) + half(column, row);
}

NormalEquations::Event::Term NormalEquations::term_of(const AlignmentTerms& terms, int term, int row) const {
  const Eigen::Vector3d normal(terms.normal[0][term], terms.normal[1][term], terms.normal[2][term]);
  if (terms.id[term] == 0) return {none, row, {normal.x(), normal.y(), normal.z(), 0}, terms.gradient[term]};

  const Element module = map_.block_of(terms.id[term]).second.module;
  const Eigen::Vector3d point(terms.point[0][term], terms.point[1][term], terms.point[2][term]);
  const Eigen::Vector3d by_turn = (point - Eigen::Vector3d(centres_.at(module).data())).cross(normal);
  const Movement all{normal.x(), normal.y(), normal.z(), by_turn.x(), by_turn.y(), by_turn.z()};
  Group derivatives{};
  std::ranges::transform(freedoms_of(module.kind), derivatives.begin(), [&](int freedom) { return all.at(freedom); });
  return {static_cast<int>(std::ranges::lower_bound(modules_, module) - modules_.begin()), row, derivatives,
          terms.gradient[term]};
}

NormalEquations::Event NormalEquations::terms_of(const EventResult& result) const {
  const auto tracks = result.table<AlignmentTracks>("velo_tracks");
  const auto terms = result.table<AlignmentTerms>();
  const auto weights = result.table<AlignmentWeights>();
  Event event;
  if (!tracks || !terms || !weights) return event;
  event.weights.assign(weights->weight.data(), weights->weight.data() + weights->size());
  for (int track = 0; track < tracks->size(); ++track) {
    if (tracks->ndf[track] == 0) continue;
    const std::size_t begin = event.terms.size();
    const int first = tracks->first_term[track];
    const int measurements = tracks->measurements[track];
    const bool is_long = tracks->long_track[track] != none;
    for (int row = 0; row < measurements; ++row) event.terms.push_back(term_of(*terms, first + row, row));
    const auto polynomial = model_terms_of(*tracks, track);
    for (int error = 0; error < model_errors && is_long; ++error) {
      for (int power = 0; power < model_terms; ++power) {
        if (power % group_size == 0) {
          event.terms.push_back({(first_of_model_error(error) + power) / group_size,
                                 measurements + error,
                                 {},
                                 terms->gradient[first + measurements + error]});
        }
        event.terms.back().derivatives.at(power % group_size) = polynomial.at(power);
      }
    }
    event.tracks.push_back({tracks->vertex[track], is_long, begin, event.terms.size(),
                            static_cast<std::size_t>(tracks->first_weight[track])});
  }
  return event;
}

void NormalEquations::add(const Event& event) {
  std::map<int, VertexSums> vertices;
  for (const Event::Track& track : event.tracks) {
    if (track.vertex != none) ++vertices[track.vertex].tracks;
  }
  for (const Event::Track& track : event.tracks) {
    VertexSums* const vertex = track.vertex == none ? nullptr : &vertices[track.vertex];
    if (vertex == nullptr || vertex->tracks >= min_tracks_of_vertex) add(event, track, vertex);
  }
  for (const auto& [number, vertex] : vertices) {
    if (vertex.tracks >= min_tracks_of_vertex) release(vertex);
  }
}

/// A vertex's terms are the last of their track.
void NormalEquations::add(const Event& event, const Event::Track& track, VertexSums* vertex) {
  long_tracks_ += track.is_long ? 1 : 0;
  for (std::size_t i = track.first_term; i < track.end_term; ++i) {
    const Event::Term& term = event.terms[i];
    add_scaled(term.group == none ? vertex->gradient : gradient_[term.group], term.gradient, term.derivatives);
    const bool is_new_module = i == track.first_term || term.group != event.terms[i - 1].group;
    if (term.group != none && term.group < std::ssize(modules_) && is_new_module) ++tracks_in_[term.group];

    const float* const weights = &event.weights[track.first_weight + triangle_place(term.row, 0)];
    for (std::size_t j = track.first_term; j <= i; ++j) {
      const Event::Term& other = event.terms[j];
      Block& sum = term.group != none    ? block(term.group, other.group)
                   : other.group != none ? vertex->with_module[other.group]
                                         : vertex->half_matrix;
      add_product(sum, weights[other.row] * (i == j ? 0.5 : 1), term.derivatives, other.derivatives);
    }
  }
}

/// Lets the vertex go wherever its tracks put it.
void NormalEquations::release(const VertexSums& vertex) {
  using Matrix = Eigen::Matrix<double, group_size, group_size, Eigen::RowMajor>;
  using Vector = Eigen::Matrix<double, group_size, 1>;
  // In 1/mm². It keeps the matrix regular, and is too weak to hold anything.
  constexpr double prior_weight = 1e-6;
  const auto matrix_of = [](auto& sums) { return Matrix::Map(sums[0].data()); };
  const Matrix half = matrix_of(vertex.half_matrix);
  const Matrix covariance = (half + half.transpose() + prior_weight * Matrix::Identity()).inverse();
  for (const auto& [module, link] : vertex.with_module) {
    const Matrix gain = matrix_of(link).transpose() * covariance;
    Vector::Map(gradient_[module].data()) -= gain * Vector::Map(vertex.gradient.data());
    for (const auto& [other, other_link] : vertex.with_module) {
      if (other <= module)
        matrix_of(block(module, other)) -= (other == module ? 0.5 : 1) * gain * matrix_of(other_link);
    }
  }
}

}  // namespace winnow
