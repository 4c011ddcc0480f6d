"""Velo tracks and primary vertices."""

from winnow_config import Sequence
from winnow_config.algorithms import DecodeOdin

sequence = Sequence(keep=[DecodeOdin().odin])
