"""The electron and photon lines of 2023 and 2025, with the LHCb collaboration's cuts, and our own for B → K*γ."""

from itertools import pairwise

from winnow_config import Candidates, Combine, Line, Table
from winnow_config import quantities as q
from winnow_config.blocks.decay_lines import far_tracks
from winnow_config.blocks.preselections import GAS_CELL_END, from_beam_collision, hadrons, outside_gas_cell
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut
from winnow_config.units import GeV, MeV, mm

K_STAR = 895.55 * MeV
LOW_MASS_SLICES = [5 * MeV, 30 * MeV, 100 * MeV, 200 * MeV, 300 * MeV]

behind_gas_cell = q.z >= GAS_CELL_END


def high_et(velo_track: Candidates, bremsstrahlung: Table) -> Line:
    return PpLine("Hlt1SingleHighEt", velo_track, q.column(bremsstrahlung, "transverse_energy", MeV) > 15 * GeV)


def single_electrons(track: Candidates, velo_track: Candidates, bremsstrahlung: Table) -> list[Line]:
    displaced = q.displaced_track_curve(min_pt=700 * MeV, min_chi2_ip=3, of=q.recovered_pt)
    hard = (q.recovered_pt > 6 * GeV) & (q.chi2_per_ndf < 100)
    lepton = (q.is_electron | q.is_muon) & (q.recovered_pt > 800 * MeV) & (q.chi2_ip > 7.4) & from_beam_collision
    return [
        PpLine(
            "Hlt1TrackElectronMVA",
            track,
            q.is_electron & (q.chi2_per_ndf < 2.5) & displaced & from_beam_collision,
            tune=["min_curve_pt"],
        ),
        PpLine("Hlt1SingleHighPtElectron", track, q.is_electron & hard & behind_gas_cell, tune=["min_recovered_pt"]),
        PpLine("Hlt1DisplacedLeptons", track, lepton, at_least=2, tune=["min_recovered_pt"]),
        high_et(velo_track, bremsstrahlung),
    ]


def dielectrons(pair: Candidates, track: Candidates) -> list[Line]:
    """The dielectron lines. All the tracks of `pair` must be electrons."""
    vertex = (q.doca < 0.082 * mm) & (q.vertex_chi2 < 7.4) & behind_gas_cell
    hard = q.both(q.recovered_pt > 500 * MeV)
    displaced = q.opposite_charges & q.both(q.chi2_ip > 7.4) & q.both(q.recovered_pt > 300 * MeV) & from_beam_collision
    lines: list[Line] = [PpLine("Hlt1DisplacedDielectron", pair, vertex & displaced, tune=["min_both_recovered_pt"])]

    pt_sum = (q.first(q.recovered_pt) + q.second(q.recovered_pt)).named("pt_sum")
    # "prompt" is written as a negation, so that it also holds in an event without a primary vertex.
    origins = {"prompt": hard & ~q.both(q.chi2_ip >= 2), "displaced": q.both(q.chi2_ip > 2)}
    for number, (low, high) in enumerate(pairwise(LOW_MASS_SLICES), start=1):
        in_slice = vertex & (pt_sum > 1 * GeV) & q.recovered_mass.between(low, high)
        for origin, cut in origins.items():
            name = f"massSlice{number}_{origin}"
            lines += [
                PpLine(
                    f"Hlt1LowMassNoipDielectron_{name}",
                    pair,
                    q.opposite_charges & in_slice & cut,
                    prescale=0.01 if origin == "prompt" else 0.03,
                ),
                PpLine(
                    f"Hlt1LowMassNoipDielectron_SS_{name}", pair, ~q.opposite_charges & in_slice & cut, prescale=0.01
                ),
            ]
    return [*lines, *_scored_dielectrons(pair), _soft_dielectron(track)]


def _scored_dielectrons(pair: Candidates) -> list[Line]:
    close = (q.doca < 0.2 * mm) & behind_gas_cell
    heavy = q.both((q.p > 14 * GeV) & (q.pt > 1500 * MeV) & (q.eta < 5)) & q.recovered_mass.between(8 * GeV, 140 * GeV)
    light = q.recovered_mass.between(5 * MeV, 300 * MeV) & (q.vertex_chi2 < 7.4)
    kinds = {
        "NoIP": (q.both((q.electron_score > 0.94) & (q.recovered_pt > 500 * MeV)), 1),
        "NoIPNorm": (q.both((q.electron_score > 0.73) & (q.recovered_pt > 500 * MeV)), 0.02),
        "Displaced": (q.both((q.electron_score > 0.73) & (q.recovered_pt > 200 * MeV) & (q.chi2_ip > 4)), 1),
    }
    lines: list[Line] = []
    for suffix, charges in [("", q.opposite_charges), ("_SS", ~q.opposite_charges)]:
        lines.append(PpLine(f"Hlt1DiElectronHighMass{suffix}", pair, heavy & charges & close))
        lines += [
            PpLine(
                f"Hlt1DiElectronLowMass_{kind}{suffix}",
                pair,
                cut & charges & light & close,
                prescale=0.02 if suffix else prescale,
                tune=["min_both_recovered_pt"],
                matched="LowMassDisplaced" if kind == "Displaced" else "LowMassNoIP",
            )
            for kind, (cut, prescale) in kinds.items()
        ]
    return lines


def _soft_dielectron(track: Candidates) -> Line:
    """For Ks → ee and more. The gap holds Ks → ππ with both pions taken for electrons."""
    electrons = far_tracks("e", track, q.is_electron)
    pair = Combine("X -> e+ e-", electrons, max_doca=0.1 * mm, max_mass=800 * MeV, name="combine_soft_dielectrons")
    return PpLine(
        "Hlt1DiElectronSoft",
        pair,
        q.both(q.ip > 1.4 * mm)
        & ~q.mass("pi", "pi").between(483 * MeV, 513 * MeV)
        & (q.flight_radius > 3 * mm)
        & q.z.between(-375 * mm, 635 * mm)
        & (q.flight_z > 0)
        & ((q.ip / q.flight_z).named("pointing") < 0.0045)
        & (q.sin2_opening_angle > 4e-6),
    )


def _k_star_gamma(first: str, second: str) -> Cut:
    is_k_star = abs(q.mass(first, second) - K_STAR) < 120 * MeV
    return is_k_star & q.mass_with_photon(first, second).between(4200 * MeV, 6400 * MeV)


def photons(diphoton: Candidates, two_track: Candidates) -> list[Line]:
    mass = q.diphoton_mass.named("mass")
    heavy = q.both((q.pt > 2500 * MeV) & (q.seed_share > 0.6)) & mass.between(3 * GeV, 8 * GeV) & (q.pt > 1 * GeV)
    pi0 = (
        (q.primary_vertex_count <= 1)
        & q.both((q.pt > 400 * MeV) & (q.seed_share > 0.7))
        & mass.between(50 * MeV, 300 * MeV)
        & ((q.pt + q.eta * (200 * MeV)).named("pt_at_eta_0") > 2 * GeV)
    )
    outer, middle, inner = (q.ecal_region == region for region in range(3))
    regions = {
        "Inner": q.both(inner),
        "Middle": q.both(middle),
        "Outer": q.both(outer),
        "MiddleInner": q.either(middle) & q.either(inner),
        "MiddleOuter": q.either(middle) & q.either(outer),
    }
    radiative = (
        (q.photon_et > 1500 * MeV)
        & q.opposite_charges
        & (q.vertex_chi2 < 12)
        & (_k_star_gamma("K", "pi") | _k_star_gamma("pi", "K"))
        & (q.pointing_with_photon.named("pointing") < 0.03)
        & (q.flight_chi2 > 50)
        & (q.pt > 1 * GeV)
        & (q.flight_z > 0)
        & hadrons
        & outside_gas_cell
    )
    return [
        PpLine("Hlt1Bs2GammaGamma", diphoton, heavy, tune=["min_both_pt"]),
        PpLine("Hlt1Pi02GammaGamma", diphoton, pi0, prescale=0.05),
        *(PpLine(f"Hlt1Pi02GammaGamma{name}", diphoton, pi0 & where, prescale=0.05) for name, where in regions.items()),
        PpLine("Hlt1B2KstGamma", two_track, radiative, tune=["max_pointing", "min_photon_et", "min_pt"]),
    ]
