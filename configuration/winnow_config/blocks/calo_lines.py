"""The electron and photon lines of 2023, with the LHCb collaboration's cuts, and our own for B → K*γ."""

from itertools import pairwise

from winnow_config import Candidates, Line, Table
from winnow_config import quantities as q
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
    displaced = q.displaced_track_curve(min_pt=1 * GeV, min_chi2_ip=3, of=q.recovered_pt)
    hard = (q.recovered_pt > 6 * GeV) & (q.chi2_per_ndf < 100)
    lepton = (q.is_electron | q.is_muon) & (q.recovered_pt > 1 * GeV) & (q.chi2_ip > 7.4) & from_beam_collision
    return [
        PpLine("Hlt1TrackElectronMVA", track, q.is_electron & (q.chi2_per_ndf < 2.5) & displaced & from_beam_collision),
        PpLine("Hlt1SingleHighPtElectron", track, q.is_electron & hard & behind_gas_cell),
        PpLine("Hlt1DisplacedLeptons", track, lepton, at_least=2),
        high_et(velo_track, bremsstrahlung),
    ]


def dielectrons(pair: Candidates) -> list[Line]:
    """The dielectron lines. All the tracks of `pair` must be electrons."""
    vertex = (q.doca < 0.082 * mm) & (q.vertex_chi2 < 7.4) & behind_gas_cell
    hard = q.both(q.recovered_pt > 500 * MeV)
    displaced = q.opposite_charges & q.both(q.chi2_ip > 7.4) & hard & from_beam_collision
    lines: list[Line] = [PpLine("Hlt1DisplacedDielectron", pair, vertex & displaced)]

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
    return lines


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
        PpLine("Hlt1Bs2GammaGamma", diphoton, heavy),
        PpLine("Hlt1Pi02GammaGamma", diphoton, pi0, prescale=0.05),
        PpLine("Hlt1B2KstGamma", two_track, radiative),
    ]
