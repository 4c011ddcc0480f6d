#include "device/vertex/pair_vertices.h"

#include "device/kernel/kernel.h"

namespace winnow {
namespace {

/// A cap that keeps the number of pairs within an int. So many pairs are already more than any table can hold.
constexpr int max_v0s = 40000;

struct VertexPairer : Kernel<PairVertices> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!paired.resize(vertices.size())) return Outcome::overflow;
    const int count = team.compact_lanes(
        vertices.size(), [&](Lanes vertex) { return is_v0(vertex); }, paired.vertex);
    // Counting takes as long as listing, so the room for all pairs comes first.
    const int capped = min(count, max_v0s);
    if (!vertex_pairs.resize(capped * (capped - 1) / 2)) return Outcome::overflow;
    const auto partner_count = [&](int first) {
      int partners = 0;
      for_partners(first, count, [&](int /*vertex*/) { ++partners; });
      return partners;
    };
    if (!vertex_pairs.resize(team.scan(count, partner_count, paired.first_pair))) return Outcome::overflow;
    team.for_each(count, [&](int first) {
      int pair = paired.first_pair[first];
      for_partners(first, count, [&](int vertex) {
        vertex_pairs.vertex[0][pair] = paired.vertex[first];
        vertex_pairs.vertex[1][pair++] = vertex;
      });
    });
    return Outcome::done;
  }

  WINNOW_DEVICE Mask is_v0(Lanes vertex) const {
    const Ints a = vertex.load(vertices.track[0]);
    const Ints b = vertex.load(vertices.track[1]);
    return vertex.load(vertices.chi2) < max_chi2 && gather(tracks.qop, a) * gather(tracks.qop, b) < 0.F &&
           min(gather(impacts.chi2, a), gather(impacts.chi2, b)) > min_chi2_ip;
  }

  template <class Visit>
  WINNOW_DEVICE void for_partners(int first, int count, Visit&& visit) const {
    const int a = vertices.track[0][paired.vertex[first]];
    const int b = vertices.track[1][paired.vertex[first]];
    for (int second = first + 1; second < count; ++second) {
      const int c = vertices.track[0][paired.vertex[second]];
      const int d = vertices.track[1][paired.vertex[second]];
      if (a != c && a != d && b != c && b != d) visit(paired.vertex[second]);
    }
  }
};

}  // namespace

void PairVertices::launch(const Launch& where) const { launch_kernel<VertexPairer>(*this, where); }

}  // namespace winnow
