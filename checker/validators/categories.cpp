#include "checker/validators/categories.h"

#include <algorithm>
#include <array>

#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

enum Trait : Traits {
  in_acceptance = 1U << 0,
  electron = 1U << 1,
  no_electron = 1U << 2,
  has_velo = 1U << 3,
  no_velo = 1U << 4,
  has_ut = 1U << 5,
  has_scifi = 1U << 6,
  is_long = 1U << 7,
  not_long = 1U << 8,
  from_b = 1U << 9,
  from_strange = 1U << 10,
  from_signal = 1U << 11,
  p_3_gev = 1U << 12,
  p_5_gev = 1U << 13,
  pt_500_mev = 1U << 14,
  pt_1_gev = 1U << 15,
  pt_2_gev = 1U << 16,
  from_ks = 1U << 17,
  positive = 1U << 18,
  negative = 1U << 19,
};

// Electrons radiate, so they have rows of their own.
constexpr Traits velo_particle = has_velo | no_electron;
constexpr Traits long_particle = is_long | no_electron;
constexpr Traits long_electron = is_long | electron;

constexpr auto velo_categories = std::to_array<Category>({
    {"01_velo", velo_particle, "efficiency"},
    {"02_long", long_particle, "efficiency_long"},
    {"03_long_P>5GeV", long_particle | p_5_gev, "efficiency_long_p5"},
    {"04_long_strange", long_particle | from_strange},
    {"05_long_strange_P>5GeV", long_particle | from_strange | p_5_gev},
    {"06_long_fromB", long_particle | from_b, "efficiency_long_from_b"},
    {"07_long_fromB_P>5GeV", long_particle | from_b | p_5_gev},
    {"08_long_electrons", long_electron, "efficiency_long_electrons"},
    {"09_long_fromB_electrons", long_electron | from_b},
    {"10_long_fromB_electrons_P>5GeV", long_electron | from_b | p_5_gev},
    {"11_long_fromSignal", is_long | from_signal},
});

constexpr auto upstream_categories = std::to_array<Category>({
    {"01_velo", velo_particle},
    {"02_velo+UT", velo_particle | has_ut, "efficiency"},
    {"03_velo+UT_P>5GeV", velo_particle | has_ut | p_5_gev, "efficiency_p5"},
    {"04_velo+notLong", velo_particle | not_long},
    {"05_velo+UT+notLong", velo_particle | has_ut | not_long},
    {"06_velo+UT+notLong_P>5GeV", velo_particle | has_ut | not_long | p_5_gev},
    {"07_long", long_particle},
    {"08_long_P>5GeV", long_particle | p_5_gev, "efficiency_long_p5"},
    {"09_long_fromB", long_particle | from_b},
    {"10_long_fromB_P>5GeV", long_particle | from_b | p_5_gev},
    {"11_long_electrons", long_electron},
    {"12_long_fromB_electrons", long_electron | from_b},
    {"13_long_fromB_electrons_P>5GeV", long_electron | from_b | p_5_gev},
});

constexpr auto long_categories = std::to_array<Category>({
    {"01_long", long_particle, "efficiency"},
    {"02_long_P>5GeV", long_particle | p_5_gev, "efficiency_p5"},
    {"03_long_strange", long_particle | from_strange},
    {"04_long_strange_P>5GeV", long_particle | from_strange | p_5_gev},
    {"05_long_fromB", long_particle | from_b},
    {"06_long_fromB_P>5GeV", long_particle | from_b | p_5_gev},
    {"07_long_electrons", long_electron},
    {"08_long_electrons_P>5GeV", long_electron | p_5_gev},
    {"09_long_fromB_electrons", long_electron | from_b},
    {"10_long_fromB_electrons_P>5GeV", long_electron | from_b | p_5_gev},
    {"long_P>3GeV_AND_Pt>500MeV", long_particle | p_3_gev | pt_500_mev, "efficiency_p3_pt05"},
    {"long_P>5GeV_AND_Pt>1GeV", long_particle | p_5_gev | pt_1_gev, "efficiency_p5_pt1"},
    {"long_fromB_P>5GeV_AND_Pt>1GeV", long_particle | from_b | p_5_gev | pt_1_gev},
    // These two count electrons, as LHCb's do, though their names do not say so.
    {"11_noVelo_UT", electron | no_velo | has_ut | has_scifi},
    {"12_noVelo_UT_P>5GeV", electron | no_velo | has_ut | has_scifi | p_5_gev},
    {"13_long_PT>2GeV", long_particle | pt_2_gev},
    {"14_long_from_B_PT>2GeV", long_particle | from_b | pt_2_gev},
    {"15_long_strange_P>5GeV", long_particle | from_strange | p_5_gev},
    {"16_long_strange_P>5GeV_PT>500MeV", long_particle | from_strange | p_5_gev | pt_500_mev},
    {"17_long_fromSignal", is_long | from_signal},
    {"long_positive", long_particle | positive},
    {"long_negative", long_particle | negative},
});

constexpr Traits downstream_particle = has_ut | has_scifi | no_velo | no_electron;

constexpr auto seed_categories = std::to_array<Category>({
    {"01_long", long_particle, "efficiency_long"},
    {"02_long_P>5GeV", long_particle | p_5_gev, "efficiency_long_p5"},
    {"03_long_P>3GeV", long_particle | p_3_gev},
    {"06_long_from_B_P>5GeV", long_particle | from_b | p_5_gev},
    {"08_UT+SciFi", downstream_particle},
    {"09_UT+SciFi_P>5GeV", downstream_particle | p_5_gev},
    {"12_UT+SciFi_fromStrange_P>5GeV", downstream_particle | from_strange | p_5_gev},
    {"14_long_electrons", long_electron},
});

constexpr auto downstream_categories = std::to_array<Category>({
    {"01_UT+SciFi", downstream_particle, "efficiency"},
    {"02_UT+SciFi_P>5GeV", downstream_particle | p_5_gev, "efficiency_p5"},
    {"03_fromStrange", downstream_particle | from_strange},
    {"04_fromStrange_P>5GeV", downstream_particle | from_strange | p_5_gev},
    {"05_fromKs_P>5GeV_PT>500MeV", downstream_particle | from_ks | p_5_gev | pt_500_mev},
    {"06_fromSignal", downstream_particle | from_signal},
});

}  // namespace

bool is_in_acceptance(const TrueParticle& particle) { return particle.eta > 2 && particle.eta < 5; }

Traits traits_of(const TrueParticle& particle) {
  Traits traits = 0;
  const auto set = [&](Trait trait, bool has) { traits |= has ? trait : Traits{}; };
  set(in_acceptance, is_in_acceptance(particle));
  set(electron, particle.is_electron());
  set(no_electron, !particle.is_electron());
  set(has_velo, particle.has_velo);
  set(no_velo, !particle.has_velo);
  set(has_ut, particle.has_ut);
  set(has_scifi, particle.has_scifi);
  set(is_long, particle.is_long);
  set(not_long, !particle.is_long);
  set(from_b, particle.from_b);
  set(from_strange, particle.from_strange);
  set(from_signal, particle.from_signal);
  set(p_3_gev, particle.p > 3 * GeV);
  set(p_5_gev, particle.p > 5 * GeV);
  set(pt_500_mev, particle.pt > 500 * MeV);
  set(pt_1_gev, particle.pt > 1 * GeV);
  set(pt_2_gev, particle.pt > 2 * GeV);
  constexpr int k_short = 310;
  set(from_ks, particle.mother_pid == k_short);
  set(positive, particle.charge > 0);
  set(negative, particle.charge < 0);
  return traits;
}

bool Category::holds(Traits particle) const { return ((required | in_acceptance) & ~particle) == 0; }

std::span<const Category> categories(TrackType type) {
  switch (type) {
    case TrackType::velo:
      return velo_categories;
    case TrackType::upstream:
      return upstream_categories;
    case TrackType::long_track:
      return long_categories;
    case TrackType::seed:
      return seed_categories;
    case TrackType::downstream:
      return downstream_categories;
  }
  return {};
}

const Category& main_category(TrackType type) {
  const std::span<const Category> all = categories(type);
  return *std::find_if(all.begin(), all.end(), [](const Category& row) { return !row.headline.empty(); });
}

}  // namespace winnow::checker
