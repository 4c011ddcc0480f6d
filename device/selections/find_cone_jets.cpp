#include "device/selections/find_cone_jets.h"

#include "device/kernel/kernel.h"
#include "device/particles/particle_quantities.h"
#include "device/particles/photon_quantities.h"
#include "device/primitives/claim.h"
#include "device/primitives/loops.h"
#include "device/selections/cuts.h"

namespace winnow {
namespace {

/// A member counts with at most this pT, which keeps the sums of a thousand within an int.
constexpr float max_member_pt = 2000 * GeV;

struct ConeJetFinder : Kernel<FindConeJets> {
  static constexpr int team_size = 64;
  enum Sum { pt_sum, eta_sum, phi_sum };

  WINNOW_DEVICE Outcome run() const {
    if (!members.resize(tracks.size() + photons.size()) || !jets.resize(max_jets)) return Outcome::overflow;
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      place(track, quantity::momentum(tracks, readable_rows(track)), track.load(impacts.primary_vertex));
    });
    team.for_each_lanes(photons.size(), [&](Lanes photon) {
      place({photon.first + tracks.size(), photon.end + tracks.size()},
            quantity::momentum(photons, readable_rows(photon)), none);
    });
    int count = 0;
    for (; count < max_jets; ++count) {
      const int seed = argmin(team, tracks.size(), [&](int track) { return -members.pt[track]; });
      if (seed == none || members.pt[seed] == 0.F) break;
      make_jet(count, seed);
    }
    return overflow_unless(jets.resize(count));
  }

  WINNOW_DEVICE void place(Lanes member, const Vector3& momentum, Ints primary_vertex) const {
    member.store(members.pt, clamp(quantity::pt(momentum), 1 * MeV, max_member_pt));
    member.store(members.eta, quantity::eta(momentum));
    member.store(members.phi, quantity::phi(momentum));
    member.store(members.primary_vertex, primary_vertex);
  }

  WINNOW_DEVICE void make_jet(int jet, int seed) const {
    const float seed_eta = members.eta[seed];
    const float seed_phi = members.phi[seed];
    fill(team, members.sums.size(), members.sums, 0);
    const auto add = [&](int member, int pt, int eta, int phi) {
      members.pt[member] = 0;
      atomic_add(members.sums[pt_sum], pt);
      atomic_add(members.sums[eta_sum], eta);
      atomic_add(members.sums[phi_sum], phi);
    };
    team.for_each_lanes(members.size(), [&](Lanes member) {
      const Floats pt = member.load(members.pt);
      const Floats turn = member.load(members.phi) - seed_phi;
      const Floats phi = select(abs(turn) > pi, turn - with_sign_of(Floats{2 * pi}, turn), turn);
      const Floats eta = member.load(members.eta) - seed_eta;
      const Ints own = member.load(members.primary_vertex);
      const Mask joins = member.active() && pt > 0.F && square(eta) + square(phi) <= square(radius) &&
                         (own == none || own == members.primary_vertex[seed]);
      if (!any(joins)) return;
      const auto whole = [&](Floats value) { return to_int(floor(select(joins, value, Floats{0.F}) + 0.5F)); };
      for_lanes_in(joins, add, member.index(), whole(pt), whole(pt * eta), whole(pt * phi));
    });
    team.once([&] {
      const float pt = max(to_float(members.sums[pt_sum]), 1 * MeV);
      const float growth = exp(seed_eta + to_float(members.sums[eta_sum]) / pt);
      const float turn = to_float(members.sums[phi_sum]) / pt;
      const float sine = turn * polynomial(square(turn), 1.F, -1.F / 6, 1.F / 120, -1.F / 5040);
      const float cosine = sqrt(1 - square(sine));
      const float scale = pt / sqrt(square(tracks.tx[seed]) + square(tracks.ty[seed]));
      const float px = scale * (cosine * tracks.tx[seed] - sine * tracks.ty[seed]);
      const float py = scale * (sine * tracks.tx[seed] + cosine * tracks.ty[seed]);
      const Lanes row{jet, jet + 1};
      store_identity(jets, row, none, 0, 0);
      store_body(jets, row, {{px, py, pt * (growth - 1 / growth) / 2}, 0.F});
      store_measurement(jets, row, {.primary_vertex = members.primary_vertex[seed]});
    });
  }
};

}  // namespace

void FindConeJets::launch(const Launch& where) const { launch_kernel<ConeJetFinder>(*this, where); }

}  // namespace winnow
