"""What `winnow align` runs: long tracks and Velo tracks, as terms of the alignment's fit."""

from winnow_config import Sequence
from winnow_config.algorithms import DecodeScifi, DecodeUt, GlobalEventCut, LineariseTracks, MonitorCurvature
from winnow_config.blocks.reconstruction import monitor_modules, reconstruct_all_tracks, reconstruct_velo

velo = reconstruct_velo()
long = reconstruct_all_tracks(velo).long
terms = LineariseTracks(
    velo.hits,
    velo.tracks,
    velo.states,
    velo.primary_vertices,
    DecodeUt().ut_hits,
    DecodeScifi().scifi_hits,
    long.tracks,
)
curvature = MonitorCurvature(long.tracks).curvature_histograms

sequence = Sequence(
    keep=[terms.alignment_terms, monitor_modules(velo, long, prescale=1), curvature],
    event_cut=GlobalEventCut(max_clusters=20000),
)
