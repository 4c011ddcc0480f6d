"""The alignment and technical lines of 2023. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import Candidates, Line, Step, Table, events
from winnow_config import quantities as q
from winnow_config.algorithms import CountLuminosity, DecodeEcal, DecodeMuon, DecodeOdin, DecodeScifi
from winnow_config.blocks.menu_2020 import heavy_dimuon
from winnow_config.blocks.muon_lines import displaced_dimuon, neutral_pair
from winnow_config.blocks.preselections import d0
from winnow_config.blocks.reconstruction import Velo
from winnow_config.blocks.tuned_lines import PpLine
from winnow_config.units import GeV, MeV, mm

BEAM_ONE_ONLY = 1


def alignment(track: Candidates, two_track: Candidates) -> list[Line]:
    good = (q.pt >= 500 * MeV) & (q.chi2_per_ndf <= 2)
    phi = abs(q.phi).named("phi")
    rich1 = (q.p >= 30 * GeV) & q.eta.between(1.6, 2.04) & (phi.between(0.5, 0.8) | phi.between(2.3, 2.65))
    rich2 = (q.p >= 60 * GeV) & q.eta.between(2.65, 2.8) & (phi.between(0.55, 0.65) | phi.between(2.49, 2.59))
    return [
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
