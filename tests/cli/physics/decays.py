"""Decays with hardly any cuts, whose candidates test_decays.py compares with the truth and with plain loops."""

from winnow_config import Axis, Combine, HistogramLine, Line, Particles, Sequence
from winnow_config import quantities as q
from winnow_config.blocks.candidates import standard_candidates
from winnow_config.units import GeV, MeV, mm, ps

event = standard_candidates()
pions = Particles("pi+", event.long_tracks)
kaons = Particles("K+", event.long_tracks, q.pt > 300 * MeV)
protons = Particles("p+", event.long_tracks, q.pt > 300 * MeV)
muons = Particles("mu+", event.long_tracks, q.is_muon)
photons = Particles("gamma", event.photons, q.pt > 500 * MeV)


def near(name, half_window):
    return abs(q.mass - q.known_mass(name)).named("offset") < half_window


def decay(descriptor, *lists, window=60 * MeV, **more):
    return Combine(descriptor, *lists, before_fit=near(descriptor.strip("[").split()[0], window), **more)


d0 = decay("[D0 -> K- pi+]cc", kaons, pions)
lambdas = decay("[Lambda0 -> p+ pi-]cc", protons, pions, window=15 * MeV)
pi0 = decay("pi0 -> gamma gamma", photons, window=40 * MeV)
decays = {
    "Dplus": decay("[D+ -> K- pi+ pi+]cc", kaons, pions, max_doca=1 * mm),
    "Ds": decay("[D_s+ -> K+ K- pi+]cc", kaons, pions, max_doca=1 * mm),
    "Lc": decay("[Lambda_c+ -> p+ K- pi+]cc", protons, kaons, pions, max_doca=1 * mm),
    "Dstar": decay("[D*(2010)+ -> D0 pi+]cc", d0, pions),
    "Xi": decay("[Xi- -> Lambda0 pi-]cc", lambdas, pions, window=30 * MeV),
    "B": decay("[B+ -> J/psi(1S) K+]cc", decay("J/psi(1S) -> mu+ mu-", muons), kaons, window=150 * MeV),
    "FourKaons": Combine("X -> K+ K+ K- K-", kaons, max_mass=2.6 * GeV, name="four_kaons"),
    "D0Pi0": decay("[D0 -> K- pi+ pi0]cc", kaons, pions, pi0, window=150 * MeV, name="d0_with_pi0"),
}
measured = (q.lifetime > -1e6 * ps) & (q.lifetime_error > 0 * ps)
d_plus = decays["Dplus"]
sequence = Sequence(
    lines=[
        *(Line(name, it) for name, it in decays.items()),
        *(Line(f"{name}Flight", decays[name], measured) for name in ("Dplus", "Ds", "Lc", "Xi", "B")),
        HistogramLine("Masses", d_plus, q.always, Axis(q.mass, [1840 * MeV, 1870 * MeV, 1900 * MeV])),
    ],
    outputs={name.lower(): it.table for name, it in decays.items()},
)
