"""For runs with the magnet off: only lines that need no momentum."""

from winnow_config import Candidates, Line, Sequence
from winnow_config import quantities as q
from winnow_config.algorithms import (
    CountActivity,
    DecodeEcal,
    DecodeMuon,
    DecodeOdin,
    FindBremsstrahlung,
    FindMuonStubs,
    GlobalEventCut,
    RequireBeams,
)
from winnow_config.blocks import calo_lines, muon_lines, technical_lines
from winnow_config.blocks.reconstruction import reconstruct_velo

velo = reconstruct_velo()
odin = DecodeOdin().odin
velo_track = Candidates(velo.tracks, velo.states, odin)
stubs = FindMuonStubs(DecodeMuon().muon_hits).muon_stubs
energy_ahead = FindBremsstrahlung(velo.tracks, velo.exits, DecodeEcal().ecal_digits).bremsstrahlung

collision_lines = [
    # Straight tracks are wanted for the alignment, and any collision has them.
    Line("Hlt1NoFieldMicroBias", Candidates(odin, velo.primary_vertices), q.primary_vertex_count >= 1, prescale=0.02),
    muon_lines.muon_stub(stubs),
    calo_lines.high_et(velo_track, energy_ahead),
]
activity = CountActivity(velo.states, velo.primary_vertices).activity

sequence = Sequence(
    lines=[
        *(line.when(RequireBeams(odin)) for line in collision_lines),
        *technical_lines.monitoring(velo_track, activity, GlobalEventCut()),
    ],
    keep=[technical_lines.luminosity_counters(velo, stubs), velo.histograms],
)
