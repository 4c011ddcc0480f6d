// The sums over tracks that give χ² as a function of the movements of all modules.
#pragma once

#include <array>
#include <optional>

#include "device/alignment/alignment_terms.h"
#include "host/geometry/movements.h"
#include "integration/alignment/channel_counts.h"
#include "stream/results/event_result.h"

namespace winnow {

/// χ² changes by 2·aᵀg + aᵀAa for the movements a. They come in groups of four: one for each Velo module, UT stave and
/// SciFi module, and then several for each of the magnet model's errors.
class NormalEquations {
 public:
  static constexpr int group_size = 4;
  /// Each of the model's errors is a polynomial like the model's own.
  static constexpr int model_terms = EvenTerms<float>::count;
  static constexpr int groups_per_model_error = (model_terms + group_size - 1) / group_size;
  using Group = std::array<double, group_size>;
  using Centres = std::map<Element, std::array<double, 3>>;

  /// One event's tracks. Any thread can make it.
  struct Event {
    struct Track {
      int vertex;
      bool is_long;
      std::size_t first_term;
      std::size_t end_term;
      std::size_t first_weight;
    };
    /// A term's derivatives by one group, or by the position of the track's vertex if `group` is `none`.
    struct Term {
      int group;
      int row;
      Group derivatives;
      double gradient;
    };
    std::vector<Track> tracks;
    std::vector<Term> terms;
    std::vector<float> weights;
  };

  /// Which of a `Movement`'s six are in a module's group. Those left out hardly move its hits.
  static std::array<int, group_size> freedoms_of(ElementKind kind);

  NormalEquations(const ModuleMap& map, const Centres& centres);

  Event terms_of(const EventResult& result) const;
  void add(const Event& event);

  const std::vector<Element>& modules() const { return modules_; }
  int size() const { return groups_ * group_size; }
  int first_of_model_error(int error) const;
  double matrix(int row, int column) const;
  double gradient(int row) const { return gradient_[row / group_size][row % group_size]; }
  /// The tracks that have a measurement in this one of `modules`.
  std::int64_t tracks_in(int module) const { return tracks_in_[module]; }
  std::int64_t long_tracks() const { return long_tracks_; }

 private:
  using Block = std::array<Group, group_size>;
  struct VertexSums;

  Event::Term term_of(const AlignmentTerms& terms, int term, int row) const;
  void add(const Event& event, const Event::Track& track, VertexSums* vertex);
  void release(const VertexSums& vertex);
  Block& block(int row, int column) { return half_matrix_[std::size_t{1} * row * groups_ + column]; }

  const ModuleMap& map_;
  const Centres& centres_;
  std::vector<Element> modules_;
  int groups_;
  /// The matrix is this plus its transpose.
  std::vector<Block> half_matrix_;
  std::vector<Group> gradient_;
  std::vector<std::int64_t> tracks_in_;
  std::int64_t long_tracks_ = 0;
};

}  // namespace winnow
