"""The lines for two hadrons, and for jets. Those that LHCb has start from the LHCb collaboration's cuts."""

from winnow_config import Candidates, Combine, Line, Particles, Table
from winnow_config import quantities as q
from winnow_config.algorithms import FindConeJets
from winnow_config.blocks.preselections import d0_offset, good_pair, outside_gas_cell, v0
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut, minimum
from winnow_config.units import GeV, MeV, mm

pion_mass = q.mass("pi", "pi").named("mass")
lambda_mass = q.mass_by_momentum("p", "pi").named("mass")


def _d0_line(name: str, two_track: Candidates, first: str, second: str) -> Line:
    """The three lines measure differences between the decays, so their cuts must be the same."""
    cut = (
        (q.vertex_chi2 < 20)
        & (q.doca < 0.2 * mm)
        & q.opposite_charges
        & q.both((q.pt > 250 * MeV) & (q.chi2_ip > 4) & (q.ip > 0.02 * mm))
        & (q.pt > 200 * MeV)
        & (d0_offset(first, second) < 50 * MeV)
        & q.flight_eta.between(1.8, 5.5)
        & ((q.flight_distance / q.p * q.D0).named("ctau") > 0.02 * mm)
        & (q.flight_chi2 > 4)
        & (q.pointing_angle < 0.1)
        & (q.ip < 0.3 * mm)
        & outside_gas_cell
    )
    tune = ["max_vertex_chi2", "min_both_pt", "min_pt", "min_flight_chi2", "max_pointing_angle", "max_ip"]
    return PpLine(name, two_track, cut, tune=tune, matched="D2HH")


def charm(two_track: Candidates, scores: Table) -> list[Line]:
    score = q.column(scores, "score")
    return [
        PpLine(
            "Hlt1TwoTrackMVACharmXSec",
            two_track,
            good_pair
            & q.both((q.pt > 250 * MeV) & (q.p > 2 * GeV))
            & (
                (d0_offset("K", "pi") < 100 * MeV)
                | (minimum(q.mass("K", "pi"), q.mass("pi", "K")).named("mass") < 1830 * MeV)
            )
            & ((score > 0.5) | ((score.named("soft_score") > 0.2) & (q.pt < 1500 * MeV))),
            prescale=0.001,
        ),
        _d0_line("Hlt1D2KPi", two_track, "K", "pi"),
        _d0_line("Hlt1D2PiPi", two_track, "pi", "pi"),
        _d0_line("Hlt1D2KK", two_track, "K", "K"),
    ]


def _good_ks(min_ip_product: float) -> Cut:
    return (
        (q.vertex_chi2 < 20)
        & v0
        & pion_mass.between(455 * MeV, 545 * MeV)
        & q.flight_eta.between(2, 4.2)
        & (q.direction_cosine > 0.99)
        & (q.sin2_opening_angle < 1 - 0.99**2)
        & ((q.first(q.ip) * q.second(q.ip) / q.ip).named("ip_product") > min_ip_product * mm)
    )


def strange(two_track: Candidates, vertex_pair: Candidates) -> list[Line]:
    ks = (
        (q.vertex_chi2 < 10)
        & q.both(q.chi2_ip > 100)
        & v0
        & pion_mass.between(400 * MeV, 600 * MeV)
        & (q.ip < 0.3 * mm)
        & outside_gas_cell
    )
    hard_ks = _good_ks(0.72) & q.both((q.pt > 470 * MeV) & (q.p > 5 * GeV) & (q.chi2_ip > 50)) & (q.pt > 1500 * MeV)
    one_of_two = _good_ks(0.23) & q.both((q.pt > 425 * MeV) & (q.p > 3 * GeV) & (q.chi2_ip > 15)) & (q.pt > 1150 * MeV)
    return [
        PpLine("Hlt1KsToPiPi", two_track, ks, prescale=0.01),
        PpLine("Hlt1KsToPiPiDoubleMuonMisID", two_track, q.both(q.is_muon & (q.p >= 10 * GeV)) & ks),
        PpLine("Hlt1TwoTrackKs", two_track, hard_ks & outside_gas_cell, tune=["min_pt"]),
        PpLine("Hlt1TwoKs", vertex_pair, q.both(one_of_two)),
        PpLine(
            "Hlt1L02PPi",
            two_track,
            (q.vertex_chi2 < 16)
            & v0
            & (lambda_mass < 1140 * MeV)
            & q.faster(q.pt > 450 * MeV)
            & q.slower((q.chi2_ip > 32) & (q.ip > 0.2 * mm))
            & (q.pt > 500 * MeV)
            & q.z.between(-80 * mm, 650 * mm)
            & (q.flight_z > 12 * mm)
            & (q.flight_radius > 2 * mm)
            & (q.flight_chi2 > 180)
            & (q.direction_cosine > 0.9997),
            tune=["min_pt"],
        ),
    ]


def high_pt(track: Candidates, photons: Candidates) -> list[Line]:
    hard = (q.pt > 5 * GeV) & (q.p > 25 * GeV) & (q.ghost_probability < 0.5)
    pair = Combine(
        "X -> p+ p~-",
        Particles("p+", track, hard, name="select_hard_protons"),
        max_doca=0.1 * mm,
        name="combine_diprotons",
    )
    asymmetry = (abs(q.child(0, q.pt) - q.child(1, q.pt)) / q.total(q.pt)).named("pt_asymmetry")
    heavy = q.mass.between(8500 * MeV, 12.5 * GeV) & (q.pt > 6 * GeV) & (q.p > 60 * GeV) & (asymmetry < 0.7)
    jets = Candidates(FindConeJets(track.table, track.tables["ImpactParameters"], photons.table).jets)
    return [
        PpLine("Hlt1DiProtonHighMass", pair, (q.vertex_chi2 < 16) & heavy & outside_gas_cell),
        *(
            PpLine(f"Hlt1ConeJet{gev}GeV", jets, q.pt.between(gev * GeV, 1000 * GeV), prescale=prescale)
            for gev, prescale in [(15, 0.001), (30, 0.05), (50, 0.1), (100, 1)]
        ),
    ]
