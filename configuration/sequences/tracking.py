"""The tracks and primary vertices of hlt1_pp."""

from winnow_config import Sequence
from winnow_config.algorithms import MonitorCurvature
from winnow_config.blocks.reconstruction import monitor_modules, reconstruct_all_tracks, reconstruct_velo

velo = reconstruct_velo()
tracks = reconstruct_all_tracks(velo)
assert tracks.downstream
curvature = MonitorCurvature(tracks.long.tracks).curvature_histograms
modules = monitor_modules(velo, tracks.long)
sequence = Sequence(keep=[velo.histograms, tracks.long.fitted, tracks.downstream, curvature, modules])
