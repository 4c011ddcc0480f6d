"""The lines on two downstream tracks. Where LHCb's HLT1 has networks, these cut on the vertex and on its pointing."""

from winnow_config import Axis, Candidates, HistogramLine, Line
from winnow_config import quantities as q
from winnow_config.blocks.hadron_lines import lambda_mass, pion_mass
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut, Value
from winnow_config.units import GeV, MeV, mm

MASS_BINS, FLIGHT_BINS = 80, 20
electron_mass = q.mass("e", "e").named("ee_mass")


def two_body(two_track: Candidates) -> list[Line]:
    neutral = (q.vertex_chi2 < 12) & q.opposite_charges & q.z.between(100 * mm, 2400 * mm)
    from_collision = neutral & (q.ip < 6 * mm) & (q.pt > 1 * GeV) & q.both(q.chi2_ip > 1)
    ks, lambdas = pion_mass.between(470 * MeV, 525 * MeV), lambda_mass.between(1105 * MeV, 1127 * MeV)
    hard_ks = (
        (q.pt > 3500 * MeV)
        & q.opposite_charges
        & pion_mass.between(400 * MeV, 600 * MeV)
        & q.flight_eta.between(2, 4.2)
        & (q.vertex_chi2 < 20)
        & q.both((q.pt > 550 * MeV) & (q.p > 5 * GeV) & (q.ip > 1 * mm))
        & (q.z > 400 * mm)
    )
    conversion = q.both(q.is_electron) & (electron_mass < 100 * MeV) & (q.pt > 1500 * MeV) & (q.relative_pt < 60 * MeV)
    return [
        PpLine("Hlt1DownstreamKsToPiPi", two_track, from_collision & ks, tune=["min_pt"]),
        PpLine("Hlt1DownstreamLambdaToPPi", two_track, from_collision & lambdas, tune=["min_pt"]),
        PpLine(
            "Hlt1DownstreamPromptKsToPiPi", two_track, neutral & pion_mass.between(418 * MeV, 578 * MeV), prescale=0.001
        ),
        PpLine(
            "Hlt1DownstreamPromptLambdaToPPi",
            two_track,
            neutral & lambda_mass.between(1091 * MeV, 1141 * MeV),
            prescale=0.001,
        ),
        PpLine("Hlt1DownstreamTwoTrackKs", two_track, hard_ks, tune=["min_pt"]),
        PpLine("Hlt1DownstreamGammaToEE", two_track, conversion & q.opposite_charges, tune=["min_pt"]),
    ]


def _histograms(name: str, two_track: Candidates, cut: Cut, mass: Value) -> list[Line]:
    """The bins of mass grow with the resolution."""
    masses = Axis(mass, [200 * 25 ** (edge / MASS_BINS) * MeV for edge in range(MASS_BINS + 1)])
    flights = Axis(q.flight_distance, [2500 * edge / FLIGHT_BINS * mm for edge in range(FLIGHT_BINS + 1)])
    return [
        HistogramLine(f"{name}{suffix}", two_track, charges & cut, masses, flights)
        for suffix, charges in [("", q.opposite_charges), ("_SS", ~q.opposite_charges)]
    ]


def long_lived_search(two_track: Candidates) -> list[Line]:
    """The search for any neutral particle that decays between the Velo and the UT, which LHCb calls BuSca."""
    pipe_distance = (q.radius - 0.02 * q.z).named("pipe_distance")
    good = q.both((q.p > 8 * GeV) & (q.ghost_probability < 0.3)) & (q.vertex_chi2 < 9) & (q.ip < 10 * mm)
    unknown = (
        ~pipe_distance.between(-10 * mm, 20 * mm)
        & ~pion_mass.named("ks_mass").between(460 * MeV, 540 * MeV)
        & (electron_mass > 200 * MeV)
        & ~q.mass("p", "pi").between(1110 * MeV, 1132 * MeV)
        & ~q.mass("pi", "p").between(1110 * MeV, 1132 * MeV)
    )
    far = q.opposite_charges & q.flight_distance.between(500 * mm, 2500 * mm)
    lines: list[Line] = []
    for word, identity, particle, prescale in [
        ("MuMu", q.both(q.is_muon), "mu", 1),
        ("EE", q.both(q.is_electron), "e", 1),
        ("HH", q.always, "pi", 0.005),
    ]:
        mass, cut = q.mass(particle, particle).named("mass"), identity & good & unknown
        name = f"Hlt1DownstreamBuSca{word}"
        lines.append(PpLine(name, two_track, cut & far & mass.between(200 * MeV, 100 * GeV), prescale=prescale))
        lines += _histograms(f"{name}Histogram", two_track, cut, mass)
    kaons = (
        q.both((q.p > 8 * GeV) & (q.ghost_probability < 0.1))
        & q.opposite_charges
        & (q.vertex_chi2 < 4)
        & (q.ip < 3 * mm)
        & q.mass("K", "K").named("mass").between(1200 * MeV, 5 * GeV)
        & q.flight_distance.between(1200 * mm, 2000 * mm)
        & (q.pt > 1 * GeV)
    )
    return [*lines, PpLine("Hlt1DownstreamBuScaKK", two_track, kaons, tune=["min_pt"])]
