"""The muon lines of 2023 and 2025. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import Candidates, Line, Table
from winnow_config import quantities as q
from winnow_config.blocks import menu_2020
from winnow_config.blocks.preselections import GAS_CELL_END, from_beam_collision, muons, outside_gas_cell
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut
from winnow_config.units import GeV, Measure, MeV, mm

dimuon_mass = q.mass("mu", "mu").named("mass")
behind_gas_cell = q.z >= GAS_CELL_END
neutral_pair = muons & q.opposite_charges & outside_gas_cell


def displaced_dimuon(min_mass: Measure) -> Cut:
    return (
        (q.vertex_chi2 < 6)
        & muons
        & q.both((q.chi2_ip >= 6) & (q.pt > 500 * MeV))
        & (dimuon_mass >= min_mass)
        & q.flight_eta.between(2, 5)
        & behind_gas_cell
    )


def muon_stub(stubs: Table) -> Line:
    straight = (q.column(stubs, "x_chi2_per_ndf") < 1) & (q.column(stubs, "y_chi2_per_ndf") < 0.3)
    return PpLine("Hlt1OneMuonTrackLine", Candidates(stubs), straight, prescale=1e-4)


def single_muons(track: Candidates, stubs: Table) -> list[Line]:
    unidentified = (q.pt > 8 * GeV) & (q.p > 6 * GeV) & (q.chi2_per_ndf < 100)
    return [
        PpLine(
            "Hlt1TrackMuonMVA", track, menu_2020.displaced_muon(400 * MeV) & from_beam_collision, tune=["min_curve_pt"]
        ),
        PpLine("Hlt1SingleHighPtMuon", track, menu_2020.high_pt_muon & behind_gas_cell),
        PpLine("Hlt1SingleHighPtMuonNoMuID", track, unidentified & behind_gas_cell, prescale=0.01),
        PpLine("Hlt1LowPtMuon", track, menu_2020.low_pt_muon & from_beam_collision, prescale=0.003),
        muon_stub(stubs),
    ]


def dimuons(two_track: Candidates) -> list[Line]:
    prompt = (
        muons
        & q.both((q.chi2_per_ndf <= 3) & (q.p >= 5 * GeV))
        & ((q.first(q.pt) * q.second(q.pt) / GeV).named("pt_product_per_gev") >= 1 * GeV)
        & (q.doca <= 0.3 * mm)
        & (q.vertex_chi2 <= 9)
        & (q.pt > 1 * GeV)
        & behind_gas_cell
    )
    drell_yan = (
        muons
        & q.both((q.pt >= 1200 * MeV) & (q.p >= 15 * GeV) & (q.eta <= 4.9))
        & (q.doca <= 0.15 * mm)
        & (q.vertex_chi2 <= 16)
        & from_beam_collision
    )
    lines: list[Line] = [
        PpLine(
            "Hlt1DiMuonHighMass", two_track, menu_2020.heavy_dimuon(2700 * MeV) & neutral_pair, tune=["min_both_pt"]
        ),
        PpLine("Hlt1DiMuonLowMass", two_track, menu_2020.light_dimuon(200 * MeV) & neutral_pair, tune=["min_both_pt"]),
        PpLine("Hlt1LowPtDiMuon", two_track, menu_2020.low_pt_dimuon & neutral_pair, prescale=0.02),
        PpLine("Hlt1DiMuonSoft", two_track, menu_2020.soft_dimuon & muons & q.opposite_charges),
        PpLine("Hlt1DiMuonNoIP", two_track, prompt & q.opposite_charges, prescale=0.1),
        PpLine("Hlt1DiMuonNoIP_ss", two_track, prompt & ~q.opposite_charges, prescale=0.02),
        PpLine("Hlt1DisplacedDiMuon", two_track, displaced_dimuon(215 * MeV)),
    ]
    for suffix, charges in [("", q.opposite_charges), ("_SS", ~q.opposite_charges)]:
        high, low = dimuon_mass.between(5 * GeV, 250 * GeV), dimuon_mass.between(2900 * MeV, 5 * GeV)
        lines += [
            PpLine(f"Hlt1DiMuonDrellYan{suffix}", two_track, drell_yan & charges & high),
            PpLine(f"Hlt1DiMuonDrellYan_VLowMass{suffix}", two_track, drell_yan & charges & low, prescale=0.2),
        ]
    return [*lines, *_scored_dimuons(two_track), *_tag_and_probe(two_track)]


def _scored_dimuons(two_track: Candidates) -> list[Line]:
    close = (q.doca < 0.2 * mm) & outside_gas_cell
    displaced = q.both((q.muon_score > 0.6) & (q.pt > 200 * MeV) & (q.p > 3 * GeV) & (q.chi2_ip > 6.2))
    tune = ["min_both_muon_score", "min_both_pt", "min_both_chi2_ip"]
    lines: list[Line] = [
        PpLine(
            "Hlt1DiMuonDisplaced", two_track, displaced & q.opposite_charges & (q.vertex_chi2 < 25) & close, tune=tune
        )
    ]
    sure = q.both((q.muon_score > 0.87) & (q.p > 3 * GeV)) & (dimuon_mass > 200 * MeV) & (q.vertex_chi2 < 9) & close
    for suffix, charges, prescale in [("", q.opposite_charges, 1), ("_SS", ~q.opposite_charges, 0.01)]:
        soft = sure & charges & q.both(q.chi2_ip > 6)
        name = f"Hlt1DiMuonDisplacedSoftPT{suffix}"
        lines += [
            PpLine(name, two_track, soft, prescale=prescale, tune=["min_both_muon_score"], matched="SoftPT"),
            PpLine(f"Hlt1DiMuonNoIPNorm{suffix}", two_track, sure & charges, prescale=0.001),
        ]
    return lines


def _tag_and_probe(two_track: Candidates) -> list[Line]:
    """Nothing asks whether the probe is a muon, so it measures how many are identified."""
    jpsi = (
        q.opposite_charges
        & q.both((q.p > 3 * GeV) & (q.chi2_ip > 9))
        & dimuon_mass.between(2950 * MeV, 3250 * MeV)
        & (q.pt > 1 * GeV)
        & (q.vertex_chi2 < 15)
        & (q.doca < 1 * mm)
        & (q.direction_cosine > 0.99)
        & (q.flight_chi2 > 50)
        & outside_gas_cell
    )
    return [
        PpLine(f"Hlt1DetJpsiToMuMu{word}TagLine", two_track, q.either(q.is_muon & sign & (q.pt > 1200 * MeV)) & jpsi)
        for word, sign in [("Pos", q.charge > 0), ("Neg", q.charge < 0)]
    ]
