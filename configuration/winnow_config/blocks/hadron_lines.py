"""The hadron lines of 2023, with the LHCb collaboration's cuts, and our own for downstream Ks and Lambda."""

from winnow_config import Candidates, Line
from winnow_config import quantities as q
from winnow_config.blocks.preselections import d0, d0_offset, from_beam_collision, hadrons, outside_gas_cell, v0
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut, Value, minimum
from winnow_config.units import GeV, MeV, mm

pion_mass = q.mass("pi", "pi").named("mass")
lambda_mass = q.mass_by_momentum("p", "pi").named("mass")


def heavy_flavour(track: Candidates, two_track: Candidates, score: Value) -> list[Line]:
    good_pair = (q.vertex_chi2 < 20) & (q.doca < 0.2 * mm) & hadrons & outside_gas_cell
    displaced = q.displaced_track_curve(min_pt=2296 * MeV, min_chi2_ip=7.4)
    return [
        PpLine("Hlt1TrackMVA", track, (q.chi2_per_ndf < 2.5) & displaced & from_beam_collision),
        PpLine(
            "Hlt1TwoTrackMVA",
            two_track,
            (score > 0.9)
            & good_pair
            & (q.pt > 1 * GeV)
            & q.flight_eta.between(2, 5)
            & (q.corrected_mass("pi", "pi").named("corrected_mass") > 1 * GeV),
        ),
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
        PpLine("Hlt1D2KPi", two_track, d0("K", "pi")),
        PpLine("Hlt1D2PiPi", two_track, d0("pi", "pi")),
        PpLine("Hlt1D2KK", two_track, d0("K", "K")),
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
    hard_ks = _good_ks(0.72) & q.both((q.pt > 470 * MeV) & (q.p > 5 * GeV) & (q.chi2_ip > 50)) & (q.pt > 2500 * MeV)
    one_of_two = _good_ks(0.23) & q.both((q.pt > 425 * MeV) & (q.p > 3 * GeV) & (q.chi2_ip > 15)) & (q.pt > 1150 * MeV)
    return [
        PpLine("Hlt1KsToPiPi", two_track, ks, prescale=0.01),
        PpLine("Hlt1KsToPiPiDoubleMuonMisID", two_track, q.both(q.is_muon & (q.p >= 10 * GeV)) & ks),
        PpLine("Hlt1TwoTrackKs", two_track, hard_ks & outside_gas_cell),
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
        ),
    ]


def downstream(two_track: Candidates) -> list[Line]:
    from_collision = (
        (q.vertex_chi2 < 12)
        & q.opposite_charges
        & q.z.between(100 * mm, 2400 * mm)
        & (q.ip < 6 * mm)
        & (q.pt > 1 * GeV)
        & q.both(q.chi2_ip > 1)
    )
    return [
        PpLine("Hlt1DownstreamKsToPiPi", two_track, from_collision & pion_mass.between(470 * MeV, 525 * MeV)),
        PpLine("Hlt1DownstreamLambdaToPPi", two_track, from_collision & lambda_mass.between(1105 * MeV, 1127 * MeV)),
    ]
