"""hlt1_pp without the UT, and so without downstream tracks."""

from winnow_config.blocks.hlt1_pp import hlt1_pp

sequence = hlt1_pp(use_ut=False)
