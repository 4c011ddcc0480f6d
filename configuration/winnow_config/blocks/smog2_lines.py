"""The lines for collisions with the gas in the SMOG2 cell. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import Candidates, Line, Table, events
from winnow_config import quantities as q
from winnow_config.blocks.preselections import GAS_CELL_BEGIN, GAS_CELL_END, hadrons, muons
from winnow_config.blocks.technical_lines import BEAM_ONE_ONLY
from winnow_config.expressions import minimum
from winnow_config.units import GeV, MeV, mm

ETA_C = 2983.6 * MeV


def lines(velo_track: Candidates, track: Candidates, two_track: Candidates, activity: Table) -> list[Line]:
    velo_tracks = q.column(activity, "velo_tracks")
    beam_one = q.crossing_type == BEAM_ONE_ONLY
    in_cell = q.z.between(GAS_CELL_BEGIN, GAS_CELL_END)
    from_cell = q.primary_z.between(GAS_CELL_BEGIN, GAS_CELL_END)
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
    kpi_mass = minimum(q.mass("K", "pi"), q.mass("pi", "K"))
    return [
        Line("Hlt1GECPassThrough_LowMult5", events(), (velo_tracks >= 1) & (velo_tracks <= 4), prescale=0.01),
        Line("Hlt1_BESMOG2_NoBias", events(), beam_one, prescale=1e-6),
        Line("Hlt1_BESMOG2_LowMult10", events(), beam_one & (velo_tracks >= 1) & (velo_tracks <= 9), prescale=1e-4),
        Line("Hlt1_SMOG2_MinimumBias", velo_track, (q.hit_count >= 12) & in_cell, prescale=0.05),
        Line("Hlt1Passthrough_PV_in_SMOG2", events(), q.column(activity, "gas_cell_vertices") >= 1, prescale=0.02),
        Line(
            "Hlt1_SMOG2_SingleTrack",
            track,
            in_cell & from_cell & (q.pt >= 1 * GeV) & (q.p >= 3 * GeV) & (q.chi2_per_ndf < 4),
            prescale=0.5,
        ),
        Line(
            "Hlt1_SMOG2_SingleMuon",
            track,
            q.is_muon & in_cell & from_cell & (q.pt > 500 * MeV) & (q.p > 5 * GeV) & (q.chi2_per_ndf < 100),
            prescale=0.5,
        ),
        Line("Hlt1_SMOG2_2BodyGeneric", two_track, pair & q.either(q.pt > 800 * MeV), prescale=0.5),
        Line("Hlt1_SMOG2_D2Kpi", two_track, neutral_pair & (abs(kpi_mass - q.D0).named("mass_offset") < 150 * MeV)),
        Line(
            "Hlt1_SMOG2_eta2pp",
            two_track,
            neutral_pair & (abs(q.mass("p", "p") - ETA_C).named("mass_offset") < 150 * MeV),
        ),
        Line(
            "Hlt1_SMOG2_KsToPiPi",
            two_track,
            from_cell
            & hadrons
            & q.opposite_charges
            & q.both(q.chi2_ip > 100)
            & (q.vertex_chi2 < 10)
            & (q.ip < 0.3 * mm)
            & q.mass("pi", "pi").named("mass").between(400 * MeV, 600 * MeV)
            & (q.z >= GAS_CELL_BEGIN),
        ),
        Line(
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
    ]
