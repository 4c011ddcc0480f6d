"""The lines for any heavy hadron: one hard displaced track, and networks on two tracks, three tracks and two muons."""

from winnow_config import Candidates, Combine, Line, Particles, Table, network
from winnow_config import quantities as q
from winnow_config.blocks.preselections import from_beam_collision, good_pair, outside_gas_cell
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.units import GeV, MeV, mm

# A score never falls as one of these grows, so it gives no lifetime or momentum that was not trained on a worse chance.
RISING = [q.flight_chi2, q.smallest(q.chi2_ip), q.largest(q.chi2_ip), q.smallest(q.pt), q.total(q.pt), q.pt]
OTHERS = [q.vertex_chi2, q.doca, q.mass, q.corrected_mass, q.pointing_angle, q.flight_radius, q.vertex_isolation]


def three_tracks(track: Candidates) -> Combine:
    displaced = (q.chi2_ip > 4) & (q.pt > 200 * MeV) & (q.chi2_per_ndf < 10)
    return Combine(
        "X -> pi pi pi",
        Particles("pi+", track, displaced, name="select_displaced_tracks"),
        max_doca=0.25 * mm,
        max_mass=7 * GeV,
        before_fit=(q.pt > 1 * GeV) & (abs(q.charge) < 2),
        cut=(q.vertex_chi2 < 25) & (q.flight_chi2 > 16) & q.flight_eta.between(1.8, 5.2) & outside_gas_cell,
        name="combine_three_tracks",
    )


def _dimuon(track: Candidates) -> Line:
    """Two muons are rare enough that neither need be displaced by itself."""
    pair = Combine(
        "X -> mu+ mu-",
        Particles("mu+", track, q.is_muon & (q.chi2_per_ndf < 10), name="select_any_muons"),
        max_doca=0.3 * mm,
        cut=(q.vertex_chi2 < 25) & (q.flight_z > 0 * mm) & outside_gas_cell,
        name="combine_dimuons",
    )
    identity = [q.smallest(q.muon_score), q.largest(q.muon_score)]
    others = [q.vertex_chi2, q.pointing_angle, q.flight_radius, q.extra_pt]
    score = network("dimuon", pair, others, rising=[*RISING, *identity], signal="beauty", units=8)
    return PpLine("Hlt1DiMuonMVA", pair, score > 0.5, tune=["min_score"])


def heavy_flavour(track: Candidates, two_track: Candidates, scores: Table) -> list[Line]:
    displaced = q.displaced_track_curve(min_pt=1400 * MeV, min_chi2_ip=7.4)
    pair = good_pair & (q.pt > 1 * GeV) & q.flight_eta.between(2, 5)
    is_heavy = q.corrected_mass("pi", "pi").named("corrected_mass") > 1 * GeV
    soft_pair = (
        q.both((q.pt > 200 * MeV) & (q.chi2_ip > 4)) & (q.pt > 800 * MeV) & (q.vertex_chi2 < 20) & outside_gas_cell
    )
    triplet = three_tracks(track)
    beauty = network("three_track", triplet, OTHERS, rising=RISING, signal="beauty")
    charm = network("three_track_charm", triplet, OTHERS, rising=RISING, signal="charm")
    return [
        PpLine("Hlt1TrackMVA", track, (q.chi2_per_ndf < 2.5) & displaced & from_beam_collision, tune=["min_curve_pt"]),
        PpLine("Hlt1TwoTrackMVA", two_track, (q.column(scores, "score") > 0.8) & pair & is_heavy, tune=["min_score"]),
        PpLine(
            "Hlt1TwoTrackCharmMVA",
            two_track,
            (q.column(scores, "charm_score").named("score") > 0.8) & soft_pair,
            tune=["min_score"],
        ),
        PpLine("Hlt1ThreeTrackMVA", triplet, beauty > 0.7, tune=["min_score"]),
        PpLine("Hlt1ThreeTrackCharmMVA", triplet, charm > 0.7, tune=["min_score"]),
        _dimuon(track),
    ]
