"""The whole trigger: no event cut, no pT threshold, every kind of track, and the full menu."""

from winnow_config.blocks.hlt1_pp import hlt1_pp

sequence = hlt1_pp()
