#include "device/selections/score_two_track_vertices.h"

#include "device/event_model/pdg.h"
#include "device/kernel/kernel.h"
#include "device/particles/isolation.h"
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
    const std::array<Ints, 2> own{gather(vertices.track[0], row), gather(vertices.track[1], row)};
    const Floats pt_a = pt(momentum(tracks, own[0]));
    const Floats pt_b = pt(momentum(tracks, own[1]));
    const Floats chi2_a = gather(impacts.chi2, own[0]);
    const Floats chi2_b = gather(impacts.chi2, own[1]);
    const Flight from_primary = flight(vertices, primaries, row);
    const Body pions = body(vertices, tracks, row, pion_mass, pion_mass);
    const Isolation others = isolation(tracks, impacts, from_primary.end, own);
    // The scores never fall with any of the first six.
    const std::array<Floats, TwoTrackFeatures::count> features{
        log(flight_chi2(from_primary)),
        log(min(chi2_a, chi2_b)),
        log(min(pt_a, pt_b) / GeV),
        log((pt_a + pt_b) / GeV),
        log(pt(pions.momentum) / GeV),
        log(max(chi2_a, chi2_b)),
        log(vertex_chi2(vertices, row) + 1.F),
        log(corrected_mass(from_primary, pions) / GeV),
        log(pions.mass / GeV),
        log(pointing_angle(from_primary, pions.momentum) + 1 * mrad),
        log(flight_radius(from_primary) + 0.1F * mm),
        log(others.vertex_isolation + 1.F),
        log(others.extra_pt / GeV + 0.2F),
        select(opposite_charges(vertices, tracks, row), Floats{1.F}, Floats{0.F}),
    };
    const auto score_by = [&](const auto& weights) {
      const Floats log_odds = evaluate(weights, features, vertex, two_track_features.value);
      return select(from_primary.exists, probability(log_odds), Floats{0.F});
    };
    vertex.store(two_track_scores.score, score_by(*network));
    vertex.store(two_track_scores.charm_score, score_by(*charm_network));
  }
};

}  // namespace

void ScoreTwoTrackVertices::launch(const Launch& where) const { launch_kernel<VertexScorer>(*this, where); }

}  // namespace winnow
