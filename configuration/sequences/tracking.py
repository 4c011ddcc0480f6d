"""Velo, upstream and long tracks and primary vertices, without an event cut."""

from winnow_config import Sequence
from winnow_config.blocks.reconstruction import reconstruct_long_tracks, reconstruct_velo

velo = reconstruct_velo()
sequence = Sequence(keep=[velo.primary_vertices, reconstruct_long_tracks(velo).fitted])
