"""The lines for collisions with the gas in the SMOG2 cell. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import Candidates, Combine, Line, Particles, Table, events
from winnow_config import quantities as q
from winnow_config.blocks.hadron_lines import lambda_mass
from winnow_config.blocks.preselections import GAS_CELL_BEGIN, GAS_CELL_END, hadrons, muons, v0
from winnow_config.blocks.technical_lines import BEAM_ONE_ONLY
from winnow_config.blocks.tuned_lines import Smog2Line
from winnow_config.expressions import minimum
from winnow_config.units import GeV, MeV, mm

ETA_C = 2983.6 * MeV
in_cell = q.z.between(GAS_CELL_BEGIN, GAS_CELL_END)
from_cell = q.primary_z.between(GAS_CELL_BEGIN, GAS_CELL_END)


def _prompt_pairs(track: Candidates) -> list[Line]:
    tracks = Particles("pi+", track, from_cell & (q.pt > 700 * MeV) & (q.chi2_per_ndf < 10), name="select_gas_tracks")
    pair = Combine(
        "X -> pi+ pi-",
        tracks,
        max_doca=0.1 * mm,
        before_fit=q.either(q.pt > 1100 * MeV),
        cut=in_cell,
        name="combine_gas_pairs",
    )
    eta_c = (
        q.mass("p", "p").between(2800 * MeV, 3200 * MeV)
        & q.both((q.p > 25 * GeV) & (q.pt > 1 * GeV) & (q.chi2_ip < 5))
        & q.either(q.pt > 1200 * MeV)
        & (q.flight_chi2 < 20)
    )
    jpsi = q.mass("mu", "mu").between(2950 * MeV, 3250 * MeV)
    return [
        Smog2Line("Hlt1_SMOG2_etacTopp", pair, eta_c),
        Smog2Line("Hlt1_SMOG2_2BodyGenericPrompt", pair, prescale=0.01),
        Smog2Line("Hlt1_SMOG2_JPsiToMuMuTaP_PosTag", pair, q.child(0, q.is_muon) & jpsi),
        Smog2Line("Hlt1_SMOG2_JPsiToMuMuTaP_NegTag", pair, q.child(1, q.is_muon) & jpsi),
    ]


def _lines_of_2025(track: Candidates, two_track: Candidates) -> list[Line]:
    single = in_cell & from_cell & (q.chi2_per_ndf < 4.5)
    lambdas = (
        from_cell
        & (q.vertex_chi2 < 10)
        & v0
        & (lambda_mass < 1140 * MeV)
        & q.faster((q.pt > 450 * MeV) & (q.chi2_ip > 16))
        & q.slower((q.chi2_ip > 42) & (q.pt > 150 * MeV))
        & (q.flight_z > 12 * mm)
        & (q.flight_chi2 > 180)
        & (q.direction_cosine > 0.99985)
    )
    return [
        Smog2Line("Hlt1_SMOG2_SingleTrackHighPt", track, single & (q.pt > 3 * GeV), prescale=0.1),
        Smog2Line("Hlt1_SMOG2_SingleTrackVeryHighPt", track, single & (q.pt > 5 * GeV)),
        Smog2Line("Hlt1_SMOG2_L0Toppi", two_track, lambdas),
        Smog2Line(
            "Hlt1_SMOG2_DisplacedDiMuon", two_track, from_cell & muons & (q.vertex_chi2 < 25) & (q.flight_chi2 > 100)
        ),
    ]


def lines(velo_track: Candidates, track: Candidates, two_track: Candidates, activity: Table) -> list[Line]:
    velo_tracks = q.column(activity, "velo_tracks")
    beam_one = q.crossing_type == BEAM_ONE_ONLY
    pair = (
        in_cell
        & from_cell
        & hadrons
        & q.either(q.p > 3 * GeV)
        & q.both(q.chi2_per_ndf < 4)
        & (q.vertex_chi2 < 25)
        & (q.doca <= 0.5 * mm)
    )
    neutral_pair = pair & q.either(q.pt > 400 * MeV) & q.opposite_charges
    detached = pair & q.either(q.pt > 800 * MeV) & q.both((q.pt > 500 * MeV) & (q.chi2_ip > 7)) & (q.flight_chi2 > 25)
    kpi_mass = minimum(q.mass("K", "pi"), q.mass("pi", "K"))
    return [
        Smog2Line("Hlt1GECPassThrough_LowMult5", events(), (velo_tracks >= 1) & (velo_tracks <= 4), prescale=0.01),
        Smog2Line("Hlt1_BESMOG2_NoBias", events(), beam_one, prescale=1e-6),
        Smog2Line(
            "Hlt1_BESMOG2_LowMult10", events(), beam_one & (velo_tracks >= 1) & (velo_tracks <= 9), prescale=1e-4
        ),
        Smog2Line("Hlt1_SMOG2_MinimumBias", velo_track, (q.hit_count >= 12) & in_cell, prescale=0.05),
        Smog2Line("Hlt1Passthrough_PV_in_SMOG2", events(), q.column(activity, "gas_cell_vertices") >= 1, prescale=0.02),
        Smog2Line(
            "Hlt1_SMOG2_SingleTrack",
            track,
            in_cell & from_cell & (q.pt >= 1 * GeV) & (q.p >= 3 * GeV) & (q.chi2_per_ndf < 4),
            prescale=0.5,
        ),
        Smog2Line(
            "Hlt1_SMOG2_SingleMuon",
            track,
            q.is_muon & in_cell & from_cell & (q.pt > 1250 * MeV) & (q.p > 5 * GeV) & (q.chi2_per_ndf < 100),
        ),
        Smog2Line(
            "Hlt1_SMOG2_2BodyGeneric",
            two_track,
            detached & (q.mass("pi", "pi").named("mass") > 1300 * MeV),
            prescale=0.3,
        ),
        Smog2Line(
            "Hlt1_SMOG2_D2Kpi",
            two_track,
            detached & q.opposite_charges & (abs(kpi_mass - q.D0).named("mass_offset") < 100 * MeV),
        ),
        Smog2Line(
            "Hlt1_SMOG2_eta2pp",
            two_track,
            neutral_pair & (abs(q.mass("p", "p") - ETA_C).named("mass_offset") < 150 * MeV),
        ),
        Smog2Line(
            "Hlt1_SMOG2_KsToPiPi",
            two_track,
            from_cell
            & hadrons
            & q.opposite_charges
            & q.both(q.chi2_ip > 100)
            & (q.vertex_chi2 < 10)
            & (q.ip < 0.3 * mm)
            & q.mass("pi", "pi").named("mass").between(450 * MeV, 600 * MeV)
            & (q.z >= GAS_CELL_BEGIN)
            & q.both(q.pt > 250 * MeV),
            prescale=0.3,
        ),
        Smog2Line(
            "Hlt1_SMOG2_DiMuonHighMass",
            two_track,
            in_cell
            & from_cell
            & muons
            & q.opposite_charges
            & (q.mass("mu", "mu").named("mass") >= 2700 * MeV)
            & q.both((q.pt >= 500 * MeV) & (q.p >= 3 * GeV) & (q.chi2_per_ndf < 3))
            & (q.doca < 0.5 * mm)
            & (q.vertex_chi2 < 25),
        ),
        *_lines_of_2025(track, two_track),
        *_prompt_pairs(track),
    ]
