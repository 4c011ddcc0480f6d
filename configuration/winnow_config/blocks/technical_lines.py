"""The alignment and technical lines of 2023 and 2025. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import Candidates, Line, Step, Table, events
from winnow_config import quantities as q
from winnow_config.algorithms import (
    CountLuminosity,
    DecodeEcal,
    DecodeMuon,
    DecodeOdin,
    DecodeScifi,
    FindMaterialSeeds,
    FindPseudoVertices,
    FindQuirks,
)
from winnow_config.blocks.menu_2020 import heavy_dimuon
from winnow_config.blocks.muon_lines import displaced_dimuon, neutral_pair
from winnow_config.blocks.preselections import d0
from winnow_config.blocks.reconstruction import Velo
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.units import GeV, MeV, mm

NO_BEAM, BEAM_ONE_ONLY, BEAM_TWO_ONLY, BOTH_BEAMS = range(4)


def alignment(track: Candidates, two_track: Candidates) -> list[Line]:
    good = (q.pt >= 500 * MeV) & (q.chi2_per_ndf <= 2)
    phi = abs(q.phi).named("phi")
    rich1 = (q.p >= 30 * GeV) & q.eta.between(1.6, 2.04) & (phi.between(0.5, 0.8) | phi.between(2.3, 2.65))
    rich2 = (q.p >= 60 * GeV) & q.eta.between(2.65, 2.8) & (phi.between(0.55, 0.65) | phi.between(2.49, 2.59))
    upsilon = (
        neutral_pair
        & q.both((q.pt > 1800 * MeV) & (q.p > 20 * GeV))
        & q.mass("mu", "mu").named("mass").between(8 * GeV, 150 * GeV)
        & (q.pt > 2 * GeV)
        & (q.doca < 0.2 * mm)
        & (q.vertex_chi2 < 10)
    )
    return [
        PpLine("Hlt1UpsilonAlignment", two_track, upsilon),
        PpLine("Hlt1D2KPiAlignment", two_track, d0("K", "pi"), prescale=0.1),
        PpLine("Hlt1DiMuonHighMassAlignment", two_track, heavy_dimuon(9 * GeV) & neutral_pair),
        PpLine("Hlt1DiMuonJpsiMassAlignment", two_track, heavy_dimuon(2500 * MeV) & neutral_pair, prescale=0.1),
        PpLine("Hlt1DisplacedDiMuonAlignment", two_track, displaced_dimuon(2700 * MeV) & q.opposite_charges),
        PpLine("Hlt1RICH1Alignment", track, rich1 & good),
        PpLine("Hlt1RICH2Alignment", track, rich2 & good),
    ]


def monitoring(velo_track: Candidates, activity: Table, event_cut: Step) -> list[Line]:
    """The monitoring lines. `event_cut` gates only the one that samples the events that would pass it."""
    beam_gas = (q.crossing_type == BEAM_ONE_ONLY) & (q.hit_count >= 12) & q.z.between(-550 * mm, -300 * mm)
    return [
        PpLine("Hlt1VeloMicroBias", velo_track, q.always, prescale=1e-4),
        PpLine("Hlt1BeamGas", velo_track, beam_gas, prescale=1e-3),
        PpLine("Hlt1NVELODisplacedTrack", events(), q.column(activity, "displaced_velo_tracks") >= 3, prescale=1e-3),
        PpLine("Hlt1NMaterialVertexSeeds", events(), q.column(activity, "material_vertex_seeds") >= 2, prescale=1e-2),
        PpLine("Hlt1Passthrough", events(), q.always, prescale=1e-4),
        PpLine("Hlt1GECPassthrough", events(), q.always, prescale=1e-4).behind(event_cut),
        PpLine("Hlt1TAEPassthrough", events(), q.is_time_alignment),
        PpLine("Hlt1ODINLumi", events(), q.is_luminosity),
        PpLine("Hlt1ODIN1kHzLumi", events(), q.is_luminosity & q.is_first_of_30_orbits),
        PpLine("Hlt1ODINNoBias", events(), q.is_no_bias, prescale=1e-4),
    ]


def quirks(velo: Velo) -> Line:
    chains = FindQuirks(velo.hits).quirks
    return PpLine("Hlt1Quirks", Candidates(chains), q.column(chains, "pair_count") >= 6)


def special_running(velo: Velo, velo_track: Candidates) -> list[Line]:
    """The lines for imaging the beams and the material, for closing the Velo, and for calibration triggers."""
    odin = DecodeOdin()
    groups, seeds = FindPseudoVertices(velo.states).pseudo_vertices, FindMaterialSeeds(velo.states).material_seeds
    z, tracks = q.column(groups, "z", mm), q.column(groups, "track_count")
    imaging = {
        "NoBeam": (q.crossing_type == NO_BEAM, 1),
        "BeamOne": (q.crossing_type == BEAM_ONE_ONLY, 0.01),
        "BeamTwo": (q.crossing_type == BEAM_TWO_ONLY, 0.065),
        "UpBeamBeam": ((q.crossing_type == BOTH_BEAMS) & (z < -250 * mm), 0.001),
        "DownBeamBeam": ((q.crossing_type == BOTH_BEAMS) & (z > 250 * mm), 0.05),
        "IRBeamBeam": ((q.crossing_type == BOTH_BEAMS) & z.between(-250 * mm, 250 * mm) & (tracks >= 28), 4e-5),
    }
    seed_z = q.column(seeds, "z", mm)
    return [
        *(
            PpLine(f"Hlt1BGIPseudoPVs{name}", Candidates(groups, odin.odin), cut, prescale=prescale)
            for name, (cut, prescale) in imaging.items()
        ),
        PpLine(
            "Hlt1MaterialVertexSeedsDownstreamz", Candidates(seeds), seed_z.between(300 * mm, 1000 * mm), prescale=5e-4
        ),
        PpLine("Hlt1MaterialVertexSeeds_DWFS", Candidates(seeds), seed_z.between(700 * mm, 1000 * mm), prescale=0.01),
        PpLine("Hlt1VeloMicroBiasVeloClosing", velo_track, q.is_velo_open, prescale=0.003),
        PpLine("Hlt1NonZeroSuppress", events(), q.column(odin.odin_trigger, "is_not_zero_suppressed") > 0),
        PpLine("Hlt1ODINCalib", events(), q.column(odin.odin_trigger, "is_calibration") > 0),
    ]


def luminosity_counters(velo: Velo, stubs: Table) -> Table:
    """What the events of the luminosity lines carry."""
    return CountLuminosity(
        DecodeOdin().odin,
        velo.states,
        velo.primary_vertices,
        DecodeScifi().scifi_hits,
        DecodeMuon().muon_hits,
        stubs,
        DecodeEcal().ecal_digits,
        velo.exits,
        velo.hits,
    ).luminosity_counters
