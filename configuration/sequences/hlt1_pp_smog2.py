"""hlt1_pp with the lines for collisions in the SMOG2 gas cell."""

from winnow_config.blocks.hlt1_pp import hlt1_pp

sequence = hlt1_pp(smog2=True)
