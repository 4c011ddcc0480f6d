#pragma once

#include <array>
#include <span>

#include "checker/statistics/curves.h"
#include "checker/truth/truth.h"
#include "host/reports/reconstructed_event.h"

namespace winnow::checker {

/// The place of the true vertex that a reconstructed one matches, or `none`.
int match_vertex(double z, double z_error, std::span<const TrueVertex> truth);

/// How many primary vertices are found, and how precisely.
class VertexTally {
 public:
  /// An event without true vertices cannot be judged, and does not count.
  void add(std::span<const ReconstructedVertex> vertices, std::span<const TrueVertex> truth);
  void merge(const VertexTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, residuals_, pulls_, curves_);
  }

 private:
  enum Row { all, isolated, close, strict, false_rate, clones, row_count };
  enum Axis { x, y, z, axis_count };

  void add_residuals(const ReconstructedVertex& vertex, const TrueVertex& truth);

  std::array<Ratio, row_count> rows_;
  std::array<Distribution, axis_count> residuals_;
  std::array<Distribution, axis_count> pulls_;
  Curves curves_;
};

}  // namespace winnow::checker
