// Weights are in per cent. The large ones are the Particle Data Group's branching fractions, rounded. In the heavy
// hadrons, a few channels stand for the many unmeasured ones, to give the known multiplicities and lepton yields.
//
// The order of the daughters matters: a charged lepton and then a neutrino come last in a semileptonic decay, and the
// pair comes last in a Dalitz decay.
#include "input/generator/decay_channels.h"

#include <array>

namespace winnow {
namespace {

constexpr auto table = std::to_array<DecayChannels>({
    // A neutral kaon is listed as what it turns into, since the truth's "strange" flag looks at the direct mother.
    {"<K0>", "50 KS; 50 KL"},
    {"<l+nu>", "50 e+ nu_e; 50 mu+ nu_mu"},
    {"<l-nu>", "50 e- nu_e~; 50 mu- nu_mu~"},
    {"<l+l->", "50 e+ e-; 50 mu+ mu-"},
    {"<pipi>", "67 pi+ pi-; 33 pi0 pi0"},
    {"<hadrons>",
     "14 rho+ rho- pi0; 10 rho0 pi+ pi- pi0; 14 omega pi+ pi- <pipi>; 10 a1+ rho-; 10 a1- rho+; 8 K*+ K- <pipi>;"
     "8 K*0~ <K0> <pipi>; 8 eta rho0 <pipi>; 6 eta' <pipi>; 5 p p~ <pipi>; 3 rho0 pi0; 4 K+ K- rho0 pi0"},

    {"mu-", "100 nu_mu e- nu_e~"},
    {"tau-",
     "35.2 nu_tau <l-nu>; 10.8 pi- nu_tau; 25.5 rho- nu_tau; 18.6 a1- nu_tau; 4.6 rho- pi+ pi- nu_tau;"
     "2 omega pi- nu_tau; 0.7 K- nu_tau; 1.4 K*- nu_tau; 1.2 rho- pi0 pi0 nu_tau"},
    {"Z0", "67 <l+l->; 33 tau+ tau-"},

    {"pi0", "98.82 gamma gamma; 1.18 gamma e+ e-"},
    {"pi+", "100 mu+ nu_mu"},
    {"eta",
     "39.4 gamma gamma; 32.6 pi0 pi0 pi0; 23 pi+ pi- pi0; 4.28 pi+ pi- gamma; 0.69 gamma e+ e-; 0.031 gamma mu+ mu-"},
    {"eta'", "42.5 pi+ pi- eta; 29.5 rho0 gamma; 22.4 pi0 pi0 eta; 2.5 omega gamma; 2.3 gamma gamma"},
    {"rho0", "100 pi+ pi-; 0.0093 <l+l->"},
    {"rho+", "100 pi+ pi0"},
    {"omega", "89.2 pi+ pi- pi0; 8.35 pi0 gamma; 1.53 pi+ pi-; 0.077 pi0 e+ e-; 0.013 pi0 mu+ mu-; 0.015 <l+l->"},
    {"phi", "49.1 K+ K-; 33.9 KS KL; 15.4 pi+ pi- pi0; 1.3 eta gamma; 0.058 <l+l->"},
    {"f2", "84.3 <pipi>; 7.7 pi+ pi- pi0 pi0; 2.8 pi+ pi- pi+ pi-; 2.3 K+ K-; 2.3 <K0> <K0>"},
    {"a1_0", "50 rho+ pi-; 50 rho- pi+"},
    {"a1+", "50 rho0 pi+; 50 rho+ pi0"},

    {"KL",
     "20.3 pi- e+ nu_e; 20.3 pi+ e- nu_e~; 13.5 pi- mu+ nu_mu; 13.5 pi+ mu- nu_mu~; 19.5 pi0 pi0 pi0;"
     "12.5 pi+ pi- pi0"},
    {"KS", "69.2 pi+ pi-; 30.7 pi0 pi0"},
    {"K0", "100 <K0>"},
    {"K+", "63.56 mu+ nu_mu; 20.67 pi+ pi0; 5.58 pi+ pi+ pi-; 5.07 pi0 e+ nu_e; 3.35 pi0 mu+ nu_mu; 1.76 pi+ pi0 pi0"},
    {"K*0", "66.6 K+ pi-; 33.2 <K0> pi0; 0.25 <K0> gamma"},
    {"K*+", "66.6 <K0> pi+; 33.3 K+ pi0; 0.1 K+ gamma"},

    {"Delta++", "100 p pi+"},
    {"Delta+", "66.7 p pi0; 33.3 n pi+"},
    {"Delta0", "66.7 n pi0; 33.3 p pi-"},
    {"Delta-", "100 n pi-"},
    {"Lambda", "64.1 p pi-; 35.9 n pi0"},
    {"Sigma+", "51.6 p pi0; 48.3 n pi+"},
    {"Sigma0", "100 Lambda gamma"},
    {"Sigma-", "100 n pi-"},
    {"Sigma*+", "87 Lambda pi+; 6 Sigma+ pi0; 6 Sigma0 pi+"},
    {"Sigma*-", "87 Lambda pi-; 6 Sigma- pi0; 6 Sigma0 pi-"},
    {"Xi0", "100 Lambda pi0"},
    {"Xi-", "100 Lambda pi-"},
    {"Omega-", "67.7 Lambda K-; 24.3 Xi0 pi-; 8.5 Xi- pi0"},

    {"D0",
     "7 K- <l+nu>; 4.1 K*- <l+nu>; 0.56 pi- <l+nu>; 0.3 rho- <l+nu>; 1.3 K- pi+ pi- <l+nu>;"
     "3.95 K- pi+; 0.41 K+ K-; 0.145 pi+ pi-; 11.2 K- rho+; 2 K*0~ pi0; 4 K*- pi+; 0.5 K- pi+ pi0; 7.5 K- a1+;"
     "3.5 K- pi+ pi+ pi-; 1.4 K*0~ rho0; 5.5 K*- rho+; 3.4 K- pi+ omega; 1.9 K- pi+ eta; 0.64 K- pi+ eta';"
     "3 K- pi+ pi0 pi0; 1.3 K- pi+ pi+ pi- pi0; 1 K- pi+ pi0 pi0 pi0; 2.3 <K0> pi0; 1.3 <K0> rho0; 2 <K0> pi+ pi-;"
     "2.2 <K0> omega; 1 <K0> eta; 1.9 <K0> eta'; 0.85 <K0> phi; 4.5 <K0> pi+ pi- pi0; 1.5 <K0> pi0 pi0;"
     "2 <K0> eta pi0; 1.5 <K0> pi0 pi0 pi0; 2.5 <K0> pi+ pi- pi0 pi0; 0.5 <K0> pi+ pi- pi+ pi-; 1.5 pi+ pi- pi0;"
     "0.76 pi+ pi- pi+ pi-; 1 pi+ pi- pi0 pi0; 0.8 pi+ pi- pi+ pi- pi0; 0.35 K+ K- pi0; 0.25 K+ K- pi+ pi-;"
     "0.6 <K0> K- pi+; 0.5 <K0> K+ pi-; 0.6 eta <pipi>"},
    {"D+",
     "17.5 <K0> <l+nu>; 10.7 K*0~ <l+nu>; 0.7 pi0 <l+nu>; 0.45 rho0 <l+nu>; 0.35 omega <l+nu>; 0.25 eta <l+nu>;"
     "2.5 K- pi+ pi0 <l+nu>; 0.12 tau+ nu_tau; 8.4 K- pi+ pi+; 1.5 K*0~ pi+; 3 <K0> pi+; 12 <K0> rho+;"
     "2 <K0> pi+ pi0; 8 <K0> a1+; 2.5 <K0> pi+ pi+ pi-; 5.5 K*0~ rho+; 2.6 K- pi+ pi+ pi0; 0.57 K- pi+ pi+ pi+ pi-;"
     "2.6 <K0> pi+ eta; 1.4 <K0> pi+ omega; 1.5 <K0> pi+ pi+ pi- pi0; 1 <K0> pi+ pi0 pi0 pi0; 0.5 K- pi+ pi+ pi0 pi0;"
     "0.7 K+ K- pi+; 0.57 phi pi+; 0.66 K+ K- pi+ pi0; 0.6 <K0> K+; 1 <K0> K+ pi0; 1.1 <K0> <K0> pi+;"
     "0.33 pi+ pi+ pi-; 1.2 pi+ pi+ pi- pi0; 1.1 pi+ pi+ pi- pi0 pi0; 0.38 eta pi+; 0.5 eta' pi+; 0.6 pi+ pi0 pi0"},
    {"Ds+",
     "4.6 phi <l+nu>; 4.6 eta <l+nu>; 1.6 eta' <l+nu>; 0.7 <K0> <l+nu>; 0.4 K*0 <l+nu>; 0.7 <pipi> <l+nu>;"
     "5.3 tau+ nu_tau; 0.54 mu+ nu_mu; 4.5 phi pi+; 3.9 K*0~ K+; 0.6 K+ K- pi+; 6 phi rho+; 5.5 K*0~ K*+;"
     "2.9 <K0> K+; 3 <K0> K+ pi0; 2 <K0> <K0> pi+; 2 <K0> K+ pi+ pi-; 1.2 <K0> K- pi+ pi+; 1.2 phi pi+ pi+ pi-;"
     "1.7 eta pi+; 8.9 eta rho+; 3.9 eta' pi+; 5.8 eta' rho+; 5 eta pi+ <pipi>; 1.1 pi+ pi+ pi-; 2.8 omega pi+ pi0;"
     "1.6 omega pi+ pi+ pi-; 0.8 pi+ pi+ pi+ pi- pi-; 0.62 K+ pi+ pi-; 1 K+ pi+ pi- pi0; 1.3 <K0> pi+ pi0;"
     "0.5 pi+ pi0 pi0; 4 pi+ pi+ pi- pi0 pi0"},
    {"D*+", "67.7 D0 pi+; 30.7 D+ pi0; 1.6 D+ gamma"},
    {"D*0", "64.7 D0 pi0; 35.3 D0 gamma"},
    {"Ds*+", "94 Ds+ gamma; 6 Ds+ pi0"},
    {"Lambda_c+",
     "7 Lambda <l+nu>; 0.8 p K- <l+nu>; 6.3 p K- pi+; 3.2 p <K0>; 4.5 p K- pi+ pi0; 4 p <K0> pi0; 4.5 p <K0> <pipi>;"
     "1 p <K0> eta; 1 p K- pi+ <pipi>; 3.6 n <K0> pi+; 4 n <K0> pi+ pi0; 1.9 n K- pi+ pi+; 1.3 Lambda pi+;"
     "7 Lambda pi+ pi0; 5.5 Lambda pi+ <pipi>; 1.8 Lambda pi+ eta; 3.5 Lambda pi+ pi+ pi- pi0; 1.3 Sigma0 pi+;"
     "3.5 Sigma0 pi+ pi0; 1.7 Sigma0 pi+ <pipi>; 1.2 Sigma+ pi0; 6.5 Sigma+ <pipi>; 1.7 Sigma+ omega;"
     "1.9 Sigma- pi+ pi+; 2.1 Sigma- pi+ pi+ pi0; 0.6 Xi- K+ pi+; 0.55 Xi0 K+; 0.7 p <pipi>"},
    {"J/psi", "11.93 <l+l->; 80 <hadrons>; 8 gamma <hadrons>"},
    {"psi(2S)", "53 J/psi <pipi>; 3.4 J/psi eta; 5 J/psi gamma gamma; 1.6 <l+l->; 37 <hadrons>"},
    {"Upsilon", "4.9 <l+l->; 2.6 tau+ tau-; 92.5 <hadrons>"},

    // A b quark turns into a charm quark, which joins the spectator, and a virtual W.
    {"<ud~>",
     "1.8 pi+; 5 rho+; 7 a1+; 0.4 K*+; 8 rho+ rho0; 8 omega pi+; 13 omega rho+; 13 a1+ <pipi>; 13 rho+ rho0 <pipi>;"
     "11 omega pi+ <pipi>; 5 eta rho+ <pipi>; 7 a1+ omega pi0; 2.5 K*+ K*0~; 2 K*+ K- pi+; 2.5 p n~"},
    {"<cs~>", "14 Ds+; 28 Ds*+; 7 Ds*+ pi0; 7 D0 K+; 17 D*0 K+; 7 D+ <K0>; 17 D*+ <K0>; 3 Ds+ <pipi>"},
    {"<W+>", "21.4 <l+nu>; 52 <ud~>; 19 <cs~>"},
    {"<W->",
     "21.4 <l-nu>; 2 pi-; 5 rho-; 7 a1-; 8 omega pi-; 10 omega rho-; 10 a1- <pipi>; 10 rho- rho0 <pipi>; 4 Ds-;"
     "7 Ds*-; 4 D*0~ K-; 4 D*- <K0>"},
    {"<anticharm+d>", "23 D-; 52 D*-; 7 D0~ pi-; 10 D*0~ pi-; 3 D- pi0; 5 D*- pi0"},
    {"<anticharm+u>", "23 D0~; 52 D*0~; 7 D- pi+; 10 D*- pi+; 3 D0~ pi0; 5 D*0~ pi0"},
    {"<anticharm+s>", "25 Ds-; 58 Ds*-; 9 D*0~ K-; 8 D*- <K0>"},
    {"<charm+ud>", "65 Lambda_c+; 30 Lambda_c+ <pipi>; 2.5 D0 p; 2.5 D+ n"},
    {"<charmonium>", "75 J/psi; 25 psi(2S)"},
    {"B0",
     "89 <anticharm+d> <W+>; 2.4 <anticharm+d> tau+ nu_tau; 0.12 <charmonium> <K0>; 0.2 <charmonium> K*0;"
     "0.35 <charmonium> K+ pi-; 0.6 <charmonium> K*0 <pipi>; 4.5 Lambda_c- p <pipi>; 0.4 rho- <l+nu>;"
     "2 <hadrons> K*0; 0.002 K+ pi-; 0.0005 pi+ pi-"},
    {"B+",
     "89 <anticharm+u> <W+>; 2.6 <anticharm+u> tau+ nu_tau; 0.136 <charmonium> K+; 0.2 <charmonium> K*+;"
     "0.35 <charmonium> <K0> pi+; 0.6 <charmonium> K*+ <pipi>; 4.5 Lambda_c- p pi+ <pipi>; 0.4 rho0 <l+nu>;"
     "2 <hadrons> K*+"},
    {"Bs0",
     "93 <anticharm+s> <W+>; 2.4 <anticharm+s> tau+ nu_tau; 0.14 <charmonium> phi; 0.1 <charmonium> eta';"
     "1 <charmonium> phi <pipi>; 0.4 K*- <l+nu>; 2 <hadrons> phi; 0.0027 K+ K-; 0.0018 phi phi"},
    {"Lambda_b0",
     "96 <charm+ud> <W->; 2.4 <charm+ud> tau- nu_tau~; 0.1 <charmonium> Lambda; 0.1 <charmonium> p K-;"
     "0.8 <charmonium> Lambda <pipi>; 0.3 p <l-nu>"},
});

}  // namespace

std::span<const DecayChannels> decay_channels() { return table; }

}  // namespace winnow
