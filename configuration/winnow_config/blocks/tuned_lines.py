"""Lines in which the values of input/parameters/SEQUENCE_thresholds.json take the place of those written.

Only the thresholds that a line names in `tune` may move. What is written is the loosest value that they may take.
"""

from winnow_config import Line


class PpLine(Line):
    tuned_in = "hlt1_pp"
    usual_tune = ()


class Smog2Line(PpLine):
    tuned_in = "hlt1_pp_smog2"


class Line2020(PpLine):
    tuned_in = "hlt1_2020"
