"""Lines in which the values of input/parameters/SEQUENCE_thresholds.json take the place of those written."""

from winnow_config import Line


class PpLine(Line):
    tuned_in = "hlt1_pp"


class Line2020(Line):
    tuned_in = "hlt1_2020"
