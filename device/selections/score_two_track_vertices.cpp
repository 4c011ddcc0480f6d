#include "device/selections/score_two_track_vertices.h"

#include "device/event_model/pdg.h"
#include "device/kernel/kernel.h"
#include "device/particles/vertex_quantities.h"
#include "device/primitives/network.h"

namespace winnow {
namespace {

constexpr float pion_mass = pdg::track_mass(pdg::pion);

struct VertexScorer : Kernel<ScoreTwoTrackVertices> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!two_track_scores.resize(vertices.size()) || !two_track_features.resize(vertices.size()))
      return Outcome::overflow;
    team.for_each_lanes(vertices.size(), [&](Lanes vertex) { score(vertex); });
    return Outcome::done;
  }

  WINNOW_DEVICE void score(Lanes vertex) const {
    using namespace quantity;
    const Ints row = min(vertex.index(), Ints{vertices.size() - 1});
    const Ints a = first_track(vertices, row);
    const Ints b = second_track(vertices, row);
    const Floats pt_a = pt(tracks, a);
    const Floats pt_b = pt(tracks, b);
    // The score never falls with any of the first five.
    const std::array<Floats, TwoTrackFeatures::count> features{
        log(flight_chi2(vertices, primaries, row)),
        log(min(gather(impacts.chi2, a), gather(impacts.chi2, b))),
        log(min(pt_a, pt_b) / GeV),
        log((pt_a + pt_b) / GeV),
        log(pt(vertices, tracks, row) / GeV),
        log(vertex_chi2(vertices, row) + 1.F),
        log(corrected_mass(vertices, tracks, primaries, row, pion_mass, pion_mass) / GeV),
        log(mass(vertices, tracks, row, pion_mass, pion_mass) / GeV),
    };
    const Floats log_odds = evaluate(*network, features, vertex, two_track_features.value);
    vertex.store(two_track_scores.score,
                 select(gather(vertices.primary_vertex, row) != none, probability(log_odds), Floats{0.F}));
  }
};

}  // namespace

void ScoreTwoTrackVertices::launch(const Launch& where) const { launch_kernel<VertexScorer>(*this, where); }

}  // namespace winnow
