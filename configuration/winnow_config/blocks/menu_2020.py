"""The trigger lines of 2020. The cuts are those of the LHCb collaboration's HLT1 of that year."""

from winnow_config import Candidates, Line, Step, Table, events
from winnow_config.algorithms import ComputeImpactParameters, FindTwoTrackVertices
from winnow_config.blocks.tuned_lines import Line2020
from winnow_config.expressions import Cut, Value, minimum
from winnow_config.quantities import (
    D0,
    always,
    both,
    chi2_ip,
    chi2_per_ndf,
    corrected_mass,
    crossing_type,
    displaced_track_curve,
    doca,
    either,
    flight_chi2,
    flight_eta,
    flight_radius,
    flight_z,
    ip,
    is_luminosity,
    is_muon,
    is_no_bias,
    mass,
    p,
    pt,
    sin2_opening_angle,
    vertex_chi2,
    z,
)
from winnow_config.units import GeV, Measure, MeV, mm

_displaced = displaced_track_curve(min_pt=2 * GeV, min_chi2_ip=7.4)
_muon = is_muon & (chi2_per_ndf < 100)
_dimuon = both(is_muon) & (doca <= 0.2 * mm) & (vertex_chi2 < 25)
_dimuon_mass = mass("mu", "mu").named("mass")

# The lines of 2023 build on these cuts too.
high_pt_muon = _muon & (pt > 6 * GeV) & (p > 6 * GeV)
low_pt_muon = is_muon & (ip >= 4 * mm) & (chi2_ip >= 7.4) & (pt >= 80 * MeV) & (chi2_per_ndf <= 100)
soft_dimuon = (
    both(is_muon & (chi2_ip >= 100))
    # The gap holds Ks → ππ with both pions taken for muons.
    & ((_dimuon_mass.named("low_mass") < 400 * MeV) | _dimuon_mass.between(475 * MeV, 600 * MeV))
    & (flight_eta > 0)
    & (flight_radius.named("radius") > 3 * mm)
    & z.between(-375 * mm, 635 * mm)
    & (doca < 0.1 * mm)
    & (ip / flight_z < 0.04)
    & (sin2_opening_angle > 4e-6)
)
low_pt_dimuon = (
    both(is_muon & (ip >= 0.1 * mm) & (chi2_ip >= 1) & (pt > 80 * MeV) & (p > 3 * GeV))
    & (_dimuon_mass > 220 * MeV)
    & (vertex_chi2 < 25)
    & (doca < 0.2 * mm)
)


def displaced_muon(min_pt: Measure) -> Cut:
    return _muon & displaced_track_curve(min_pt=min_pt, min_chi2_ip=7.4)


def light_dimuon(min_pt: Measure) -> Cut:
    return _dimuon & both((chi2_ip >= 4) & (pt >= min_pt) & (p >= 3 * GeV))


def heavy_dimuon(min_mass: Measure) -> Cut:
    return _dimuon & (_dimuon_mass >= min_mass) & both((pt >= 300 * MeV) & (p >= 6 * GeV))


def odin_lines() -> list[Line]:
    crossings = ["Hlt1NoBeams", "Hlt1BeamOne", "Hlt1BeamTwo", "Hlt1BothBeams"]
    return [
        Line2020("Hlt1PassThrough", events(), always, prescale=1e-4),
        *(Line2020(name, events(), crossing_type == code, prescale=1e-3) for code, name in enumerate(crossings)),
        Line2020("Hlt1ODINNoBias", events(), is_no_bias, prescale=1e-3),
        Line2020("Hlt1ODINLumi", events(), is_luminosity, prescale=1e-3),
    ]


def track_lines(track: Candidates) -> list[Line]:
    return [
        Line2020("Hlt1TrackMVA", track, (chi2_per_ndf < 2.5) & _displaced),
        Line2020("Hlt1TrackMuonMVA", track, displaced_muon(2 * GeV)),
        Line2020("Hlt1SingleHighPtMuon", track, high_pt_muon),
        Line2020("Hlt1LowPtMuon", track, low_pt_muon, prescale=0),
    ]


def hadron_lines(two_track: Candidates) -> list[Line]:
    def offset(first: str, second: str) -> Value:
        return abs(mass(first, second) - D0)

    def d0_line(name: str, mass_offset: Value) -> Line:
        return Line2020(
            name,
            two_track,
            (vertex_chi2 < 10)
            & (pt > 2 * GeV)
            & both((pt > 500 * MeV) & (chi2_ip > 9))
            & (mass_offset.named("mass_offset") < 100 * MeV)
            & flight_eta.between(2, 5),
        )

    return [
        Line2020(
            "Hlt1TwoTrackMVA",
            two_track,
            (vertex_chi2 < 25)
            & (pt > 2 * GeV)
            & both((pt > 700 * MeV) & (chi2_ip > 12))
            & either(chi2_ip >= 16)
            & (corrected_mass("pi", "pi").named("corrected_mass") > 1 * GeV)
            & flight_eta.between(2, 5)
            & (flight_chi2 > 0),
        ),
        d0_line("Hlt1D2KPi", minimum(offset("K", "pi"), offset("pi", "K"))),
        d0_line("Hlt1D2PiPi", offset("pi", "pi")),
        d0_line("Hlt1D2KK", offset("K", "K")),
    ]


def dimuon_lines(two_track: Candidates) -> list[Line]:
    return [
        Line2020("Hlt1DiMuonHighMass", two_track, heavy_dimuon(2700 * MeV)),
        Line2020("Hlt1DiMuonLowMass", two_track, light_dimuon(500 * MeV)),
        Line2020("Hlt1DiMuonSoft", two_track, soft_dimuon),
        Line2020("Hlt1LowPtDiMuon", two_track, low_pt_dimuon, prescale=0),
    ]


def menu_2020(
    *, event_cut: Step, velo_tracks: Table, primary_vertices: Table, fitted_tracks: Table, muon_ids: Table
) -> list[Line]:
    impacts = ComputeImpactParameters(fitted_tracks, primary_vertices).impact_parameters
    vertices = FindTwoTrackVertices(fitted_tracks, impacts, muon_ids).two_track_vertices
    track = Candidates(fitted_tracks, impacts, muon_ids)
    two_track = Candidates(vertices, fitted_tracks, impacts, muon_ids, primary_vertices)
    gated = [
        Line2020("Hlt1GECPassthrough", events(), always, prescale=1e-4),
        Line2020("Hlt1VeloMicroBias", Candidates(velo_tracks), always, prescale=1e-3),
        *track_lines(track),
        *hadron_lines(two_track),
        *dimuon_lines(two_track),
    ]
    return odin_lines() + [line.behind(event_cut) for line in gated]
