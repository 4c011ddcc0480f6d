"""Kernels over Awkward arrays with one level of lists. They follow Awkward's rules for `axis=1`. See docs/python.md."""

from ._binning import histogram, lookup, searchsorted
from ._physics import closest_mass, dense_network, nearest_in_delta_r, opposite_sign_pairs
from ._reducers import all, any, argmax, argmin, count, count_nonzero, max, min, prod, sum
from ._structure import argsort, at, broadcast, combinations, compact, flatten, local_index, pad, sort

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "argsort",
    "at",
    "broadcast",
    "closest_mass",
    "combinations",
    "compact",
    "count",
    "count_nonzero",
    "dense_network",
    "flatten",
    "histogram",
    "local_index",
    "lookup",
    "max",
    "min",
    "nearest_in_delta_r",
    "opposite_sign_pairs",
    "pad",
    "prod",
    "searchsorted",
    "sort",
    "sum",
]
