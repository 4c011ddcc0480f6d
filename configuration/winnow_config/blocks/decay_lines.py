"""The lines on whole decays. But for hh, φπ and φφ, the cuts are from the LHCb collaboration's HLT1."""

from functools import reduce

from winnow_config import Candidates, Combine, Line, Particles, network
from winnow_config import quantities as q
from winnow_config.blocks.preselections import outside_gas_cell
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.expressions import Cut, Value, minimum
from winnow_config.units import GeV, Measure, MeV, fs, mm

K_PLUS = q.known_mass("K+")
good_track = q.chi2_per_ndf < 10
good_flight = q.flight_eta.between(2, 5)
# How far the first daughter decays behind its parent.
separation = (q.child(0, q.z) - q.z).named("separation")


def _near(mass: Value, name: str, half_window: Measure) -> Cut:
    return abs(mass - q.known_mass(name)).named("mass_offset") < half_window


def _hadrons(species: str, track: Candidates, name: str) -> Particles:
    return Particles(species, track, (q.ip > 0.06 * mm) & (q.pt > 250 * MeV) & good_track, name=name)


def _d0_to_hh(track: Candidates) -> Line:
    """Half of all D0 decays have a track too close to the collision for the two-track vertices. The score sees neither
    the mass nor the hypotheses, so it treats Kπ, KK and ππ alike."""
    masses = (q.mass(first, second) for first in ("pi", "K") for second in ("pi", "K"))
    offset = reduce(minimum, (abs(mass - q.D0) for mass in masses)).named("mass_offset")
    pair = Combine(
        "X -> pi+ pi-",
        Particles("pi+", track, (q.chi2_ip > 1) & (q.pt > 300 * MeV) & good_track, name="select_d0_tracks"),
        max_doca=0.2 * mm,
        max_mass=1915 * MeV,
        before_fit=(q.mass > 1300 * MeV) & (q.largest(q.chi2_ip) > 4),
        cut=(q.flight_chi2 > 6) & (q.flight_z > 0 * mm) & (q.chi2_ip < 25) & outside_gas_cell & (offset < 50 * MeV),
        name="combine_d0_to_hh",
    )
    rising = [q.flight_chi2, q.smallest(q.chi2_ip), q.largest(q.chi2_ip), q.smallest(q.pt), q.pt]
    others = [q.chi2_ip, q.vertex_chi2, q.pointing_angle, q.flight_radius, q.vertex_isolation]
    score = network("d0_to_hh", pair, others, rising=rising, signal="charm", units=8)
    return PpLine("Hlt1D2HHMVA", pair, score > 0.5, tune=["min_score"])


def _d_star(track: Candidates) -> list[Line]:
    d0 = Combine(
        "[D0 -> K- pi+]cc",
        _hadrons("K+", track, "select_charm_kaons"),
        _hadrons("pi+", track, "select_charm_pions"),
        max_doca=0.2 * mm,
        max_mass=1990 * MeV,
        before_fit=(q.mass > 1740 * MeV) & (q.pt > 500 * MeV),
        cut=_near(q.mass, "D0", 100 * MeV)
        & (q.vertex_chi2 < 20)
        & (q.flight_chi2 > 25)
        & (q.direction_cosine > 0.9997)
        & (q.lifetime > 200 * fs)
        & good_flight
        & (q.z > -200 * mm),
        name="combine_d0_for_d_star",
    )
    slow = Particles("pi+", track, (q.chi2_ip < 4) & (q.pt > 150 * MeV) & good_track, name="select_slow_pions")
    d_star = Combine("[D*(2010)+ -> D0 pi+]cc", d0, slow, max_doca=0.2 * mm, max_mass=2150 * MeV, name="combine_d_star")
    cut = ((q.mass - q.child(0, q.mass)).named("mass_difference") < 160 * MeV) & (q.child(0, q.pt) > 500 * MeV)
    return [
        PpLine("Hlt1Dst2D0Pi", d_star, cut, tune=["min_child_0_pt"], matched="Dst"),
        PpLine("Hlt1Dst2D0PiAlignment", d_star, cut, tune=["min_child_0_pt"], matched="Dst"),
    ]


def _d0_to_ks_hh(name: str, ks: Combine, track: Candidates, max_doca: Measure, prescale: float) -> Line:
    d0 = Combine(
        "X -> KS0 pi+ pi-",
        ks,
        _hadrons("pi+", track, "select_charm_pions"),
        max_doca=max_doca,
        max_mass=1990 * MeV,
        before_fit=q.pt > 1500 * MeV,
        name=f"{ks.table.producer.name}_hh",
    )
    masses = (q.mass("KS0", first, second) for first in ("pi", "K") for second in ("pi", "K"))
    offset = reduce(minimum, (abs(mass - q.D0) for mass in masses)).named("mass_offset")
    ctau = (q.flight_distance / q.p * q.D0).named("ctau")
    cut = (q.vertex_chi2 < 20) & (offset < 100 * MeV) & (ctau > 0.0615 * mm) & (q.direction_cosine > 0.999)
    tune = ["min_pt", "max_vertex_chi2", "min_direction_cosine"]
    return PpLine(name, d0, cut & (q.pt > 1500 * MeV) & good_flight & outside_gas_cell, prescale=prescale, tune=tune)


def _phi(track: Candidates) -> list[Line]:
    """Two in three Ds decays have a track that is not displaced, so only the whole vertex must be."""
    kaons = Particles("K+", track, (q.pt > 200 * MeV) & (q.p > 2 * GeV) & good_track, name="select_phi_kaons")
    phi = Combine(
        "phi(1020) -> K+ K-",
        kaons,
        max_doca=0.2 * mm,
        max_mass=1050 * MeV,
        before_fit=_near(q.mass, "phi(1020)", 30 * MeV) & (q.pt > 600 * MeV) & (q.largest(q.chi2_ip) > 1),
        cut=q.vertex_chi2 < 10,
        name="combine_phi",
    )
    with_track = Combine(
        "X -> phi(1020) pi",
        phi,
        Particles("pi+", track, (q.pt > 250 * MeV) & good_track, name="select_phi_partners"),
        max_doca=0.2 * mm,
        max_mass=2060 * MeV,
        before_fit=(q.mass > 1620 * MeV) & (q.pt > 1200 * MeV),
        cut=(q.flight_chi2 > 4) & (q.flight_z > 0 * mm) & (q.vertex_chi2 < 25) & outside_gas_cell,
        name="combine_phi_h",
    )
    hard_kaons = q.both((q.p > 3 * GeV) & (q.pt > 450 * MeV) & (q.chi2_ip > 4))
    tau = (
        q.child(1, q.is_muon & (q.p > 3 * GeV) & (q.pt > 350 * MeV) & (q.chi2_ip > 9) & q.eta.between(2, 5))
        & q.child(0, (q.pt > 900 * MeV) & (q.flight_chi2 > 10) & hard_kaons)
        & q.mass("phi(1020)", "mu").named("tau_mass").between(1620 * MeV, 2050 * MeV)
        & (q.pt > 2500 * MeV)
        & (q.flight_distance / q.p * q.known_mass("tau+")).named("ctau").between(0.07 * mm, 1 * mm)
        & good_flight
    )
    # The score does not see the mass, so the window keeps its sidebands around the D+ and the Ds.
    rising = [
        q.flight_chi2,
        q.child(1, q.chi2_ip),
        q.child(0, q.smallest(q.chi2_ip)),
        q.child(1, q.pt),
        q.child(0, q.pt),
        q.pt,
    ]
    phi_offset = q.child(0, abs(q.mass - q.known_mass("phi(1020)")).named("mass_offset") / MeV)
    others = [q.chi2_ip, q.vertex_chi2, q.lifetime, q.flight_radius, phi_offset]
    score = network("phi_pi", with_track, others, rising=rising, signal="charm", units=8)
    charm = q.mass.between(1820 * MeV, 2020 * MeV) & (score > 0.7)
    two = Combine(
        "B_s0 -> phi(1020) phi(1020)",
        phi,
        max_doca=0.2 * mm,
        max_mass=5700 * MeV,
        before_fit=q.mass > 5 * GeV,
        cut=(q.flight_z > 0 * mm) & outside_gas_cell,
        name="combine_phi_phi",
    )
    beauty = q.both(q.pt > 600 * MeV) & (q.vertex_chi2 < 30) & (q.flight_chi2 > 1) & (q.chi2_ip < 25)
    return [
        PpLine("Hlt1TauToPhiMu", with_track, tau),
        PpLine("Hlt1D2PhiPi", with_track, charm, tune=["min_score"]),
        PpLine("Hlt1B2PhiPhi", two, beauty, tune=["min_both_pt", "min_flight_chi2", "max_chi2_ip"]),
    ]


def far_tracks(species: str, track: Candidates, identity: Cut = q.always) -> Particles:
    """The soft tracks of decays that lie far from the collision."""
    cut = identity & (q.ip > 0.5 * mm) & (q.pt > 80 * MeV) & (q.p > 3 * GeV) & good_track
    return Particles(species, track, cut, name=f"select_far_{species}")


def _kaon_decays(track: Candidates) -> list[Line]:
    def kaon(name: str, daughters: str, *lists: Particles) -> Combine:
        cut = (q.vertex_chi2 < 20) & (q.pt > 100 * MeV) & (q.flight_radius > 3 * mm) & (q.direction_cosine > 0.99)
        descriptor = f"[K+ -> {daughters}]cc"
        return Combine(descriptor, *lists, max_doca=0.2 * mm, max_mass=650 * MeV, cut=cut, name=f"combine_kaon_{name}")

    pions = far_tracks("pi", track)
    muonic = kaon("mumu", "mu+ mu- pi+", far_tracks("mu", track, q.is_muon), pions)
    electronic = kaon("ee", "e+ e- pi+", far_tracks("e", track, q.is_electron), pions)
    where = good_flight & outside_gas_cell
    return [
        PpLine("Hlt1Kplus2PiMuMu", muonic, _near(q.mass, "K+", 30 * MeV) & where),
        PpLine(
            "Hlt1Kplus2PiEE",
            electronic,
            q.mass.between(K_PLUS - 100 * MeV, K_PLUS + 50 * MeV) & (q.mass_of(0, 1) > 50 * MeV) & where,
        ),
        PpLine(
            "Hlt1Kplus2PiPiPi",
            kaon("pipi", "pi+ pi- pi+", pions),
            q.mass.between(K_PLUS - 60 * MeV, K_PLUS + 130 * MeV) & where,
            prescale=0.01,
        ),
    ]


def _v0_decays(track: Candidates) -> list[Line]:
    v0_track = (q.chi2_ip > 12) & (q.ip > 0.08 * mm) & (q.pt > 100 * MeV) & good_track
    pions = Particles("pi+", track, v0_track, name="select_v0_pions")
    ks = Combine(
        "KS0 -> pi+ pi-",
        pions,
        max_doca=0.5 * mm,
        max_mass=560 * MeV,
        before_fit=q.both(q.pt > 200 * MeV),
        cut=q.mass.between(455 * MeV, 545 * MeV) & (q.vertex_chi2 < 20) & (q.z > -180 * mm),
        name="combine_long_ks",
    )
    lambdas = Combine(
        "[Lambda0 -> p+ pi-]cc",
        Particles("p+", track, v0_track & (q.pt > 400 * MeV), name="select_v0_protons"),
        pions,
        max_doca=0.18 * mm,
        max_mass=1150 * MeV,
        cut=q.mass.between(1090 * MeV, 1140 * MeV)
        & (q.vertex_chi2 < 24)
        & (q.flight_z > 12 * mm)
        & (q.flight_radius > 2 * mm),
        name="combine_long_lambda",
    )
    hard = Particles("pi+", track, v0_track & (q.pt > 700 * MeV), name="select_v0_partners")
    v0 = (q.pt > 1400 * MeV) & (q.doca < 0.1 * mm) & (q.vertex_chi2 < 16) & (q.flight_chi2 > 240)
    detached = (
        q.z.between(-200 * mm, 250 * mm)
        & (q.flight_z > 1.5 * mm)
        & (q.flight_radius > 0.12 * mm)
        & (separation > 8 * mm)
    )
    pt_sum = q.total(q.pt).named("pt_sum")
    lambda_h = Combine(
        "[X -> Lambda0 pi]cc", lambdas, hard, max_doca=0.1 * mm, max_mass=3600 * MeV, name="combine_lambda_h"
    )
    ks_h = Combine("X -> KS0 pi", ks, hard, max_doca=0.1 * mm, max_mass=2100 * MeV, name="combine_ks_h")

    is_xi_or_omega = q.mass.between(1292 * MeV, 1352 * MeV) | q.mass("Lambda0", "K").between(1647 * MeV, 1697 * MeV)
    xi = Combine(
        "[Xi- -> Lambda0 pi-]cc",
        lambdas,
        pions,
        max_doca=0.15 * mm,
        max_mass=1700 * MeV,
        before_fit=is_xi_or_omega & q.child(1, (q.chi2_ip > 24) & (q.ip > 0.15 * mm)),
        cut=(separation > 4 * mm)
        & (q.flight_z > 12 * mm)
        & (q.flight_radius > 0.7 * mm)
        & (q.direction_cosine > 0.9997),
        name="combine_xi",
    )
    partners = _hadrons("pi+", track, "select_charm_pions")
    xi_h = Combine("[X -> Xi- pi]cc", xi, partners, max_doca=0.15 * mm, max_mass=6 * GeV, name="combine_xi_h")
    return [
        _d0_to_ks_hh("Hlt1D2Kshh", ks, track, 0.5 * mm, 1),
        PpLine(
            "Hlt1LambdaLLDetachedTrack",
            lambda_h,
            q.child(0, v0 & (q.child(0, q.pt) > 1200 * MeV) & q.child(1, (q.pt > 130 * MeV) & (q.chi2_ip > 64)))
            & detached
            & (pt_sum > 2800 * MeV),
        ),
        PpLine(
            "Hlt1KsLLDetachedTrack",
            ks_h,
            q.child(0, v0 & q.both((q.pt > 470 * MeV) & (q.chi2_ip > 64)))
            & detached
            & (q.mass > 1500 * MeV)
            & (pt_sum > 2500 * MeV)
            & (q.direction_cosine > 0.999),
        ),
        PpLine(
            "Hlt1XiOmegaLLL",
            xi_h,
            q.child(1, (q.pt > 280 * MeV) & (q.chi2_ip > 6))
            & (separation > 4 * mm)
            & (q.flight_z > 1 * mm)
            & (q.flight_radius > 0.075 * mm)
            & q.z.between(-200 * mm, 640 * mm),
        ),
    ]


def long_decays(track: Candidates) -> list[Line]:
    return [_d0_to_hh(track), *_d_star(track), *_phi(track), *_kaon_decays(track), *_v0_decays(track)]


def downstream_decays(downstream: Candidates, track: Candidates) -> list[Line]:
    pion = (q.pt > 300 * MeV) & (q.p > 3 * GeV) & (q.ip > 0.25 * mm) & good_track
    ks = Combine(
        "KS0 -> pi+ pi-",
        Particles("pi+", downstream, pion, name="select_downstream_pions"),
        max_mass=700 * MeV,
        cut=q.mass.between(420 * MeV, 540 * MeV)
        & (q.vertex_chi2 < 10)
        & (q.pt > 1 * GeV)
        & (q.direction_cosine > 0.999),
        name="combine_downstream_ks",
    )
    two = Combine("D0 -> KS0 KS0", ks, max_mass=2200 * MeV, name="combine_downstream_ks_ks")
    hard = q.both((q.pt > 1200 * MeV) & q.both(q.pt > 450 * MeV))
    return [
        _d0_to_ks_hh("Hlt1DownstreamD2Kshh", ks, track, 2.5 * mm, 0.25),
        PpLine("Hlt1D02KsKsDDDD", two, hard & _near(q.mass, "D0", 150 * MeV) & (q.vertex_chi2 < 20)),
    ]
