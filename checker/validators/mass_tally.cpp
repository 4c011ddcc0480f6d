#include "checker/validators/mass_tally.h"

#include <cmath>

#include "checker/validators/categories.h"

namespace winnow::checker {
namespace {

struct Decay {
  const char* name;
  Kind mother;
  Kind first;
  Kind second;
  Variable axis;
  bool adds_bremsstrahlung = false;
};

constexpr Variable dielectron_mass{"J/ψ → ee [MeV]", 1500, 3750, 30};

constexpr std::array<Decay, MassTally::peak_count> decays{{
    {"Jpsi", kind::jpsi, kind::muon, kind::muon, {"J/ψ → μμ [MeV]", 3020, 3170, 30}},
    {"Jpsi_ee", kind::jpsi, kind::electron, kind::electron, dielectron_mass},
    {"Jpsi_ee_recovered", kind::jpsi, kind::electron, kind::electron, dielectron_mass, true},
    {"D0", kind::d0, kind::kaon, kind::pion, {"D⁰ → Kπ [MeV]", 1820, 1910, 30}},
    {"Ks", kind::k_short, kind::pion, kind::pion, {"Ks → ππ [MeV]", 482, 513, 31}},
    {"Lambda", kind::lambda, kind::proton, kind::pion, {"Λ → pπ [MeV]", 1109, 1122, 26}},
}};

/// A pair whose true mass is further than this share from its mother's is not the whole decay.
constexpr double true_mass_tolerance = 1e-3;

Momentum true_momentum(const TrueParticle& particle) {
  const double pt = particle.pt;
  return {pt * std::cos(double{particle.phi}), pt * std::sin(double{particle.phi}),
          pt * std::sinh(double{particle.eta})};
}

Momentum track_momentum(const Decay& decay, const ReconstructedTrack& track) {
  const double recovery = decay.adds_bremsstrahlung && track.is_electron ? track.recovery : 1;
  const double pz = recovery * momentum(track) / std::hypot(double{track.tx}, double{track.ty}, 1.);
  return {pz * track.tx, pz * track.ty, pz};
}

double mass_of(const Decay& decay, const Momentum& a, const Momentum& b) {
  return invariant_mass(a, decay.first, b, decay.second);
}

bool is_daughter(const TrueParticle& particle, const Decay& decay, Kind kind) {
  return std::abs(particle.mother_pid) == decay.mother.pid && std::abs(particle.pid) == kind.pid && particle.is_long &&
         is_in_acceptance(particle);
}

bool is_whole_decay(const Decay& decay, const TrueParticle& first, const TrueParticle& second) {
  const bool is_repeat = decay.first.pid == decay.second.pid && first.key >= second.key;
  if (is_repeat || first.mother_key != second.mother_key || !is_daughter(second, decay, decay.second)) return false;
  const double mass = mass_of(decay, true_momentum(first), true_momentum(second));
  return std::abs(mass / decay.mother.mass - 1) < true_mass_tolerance;
}

}  // namespace

void MassTally::add(const Matching& long_tracks) {
  for (int index = 0; index < peak_count; ++index) {
    const Decay& decay = decays[index];
    for (const Matching::Particle& first : long_tracks.particles) {
      if (!is_daughter(*first.truth, decay, decay.first)) continue;
      for (const Matching::Particle& second : long_tracks.particles) {
        if (!is_whole_decay(decay, *first.truth, *second.truth)) continue;
        const bool is_found = !first.matches.empty() && !second.matches.empty();
        peaks_[index].found.count(is_found);
        if (!is_found) continue;
        const double mass =
            mass_of(decay, track_momentum(decay, first.purest_track()), track_momentum(decay, second.purest_track()));
        peaks_[index].mass.add(mass);
        curves_
            .of("mass", decay.axis,
                decay.adds_bremsstrahlung ? "with bremsstrahlung added" : "true pairs of long tracks")
            .fill(mass);
      }
    }
  }
}

void MassTally::merge(const MassTally& other) {
  curves_.merge(other.curves_);
  for (int index = 0; index < peak_count; ++index) peaks_[index].merge(other.peaks_[index]);
}

void MassTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  FigureTable table{.name = "mass_peaks", .title = "mass peaks", .columns = Peak::columns()};
  for (int index = 0; index < peak_count; ++index) {
    table.rows.push_back(peaks_[index].row(decays[index].name, decays[index].mother));
  }
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
