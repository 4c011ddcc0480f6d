"""Velo tracks and primary vertices."""

from winnow_config import Sequence
from winnow_config.blocks.reconstruction import reconstruct_velo

sequence = Sequence(keep=[reconstruct_velo().histograms])
