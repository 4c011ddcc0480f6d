"""The trigger of 2020: the event cut, forward tracking above a pT threshold, and that year's lines."""

from winnow_config import Sequence
from winnow_config.algorithms import DecodeMuon, GlobalEventCut, IdentifyMuons, MonitorCurvature
from winnow_config.blocks.menu_2020 import menu_2020
from winnow_config.blocks.reconstruction import monitor_modules, reconstruct_forward_tracks, reconstruct_velo
from winnow_config.units import MeV

event_cut = GlobalEventCut()
velo = reconstruct_velo()
long_tracks = reconstruct_forward_tracks(velo, min_pt=300 * MeV)

sequence = Sequence(
    lines=menu_2020(
        event_cut=event_cut,
        velo_tracks=velo.tracks,
        primary_vertices=velo.primary_vertices,
        fitted_tracks=long_tracks.fitted,
        muon_ids=IdentifyMuons(long_tracks.tracks, DecodeMuon().muon_hits).muon_ids,
    ),
    keep=[
        velo.histograms,
        MonitorCurvature(long_tracks.tracks).curvature_histograms,
        monitor_modules(velo, long_tracks),
    ],
    event_cut=event_cut,
)
