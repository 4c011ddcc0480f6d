"""Sequences and lines of winnow, and the generator that turns them into C++. See docs/sequences.md."""

from .errors import ConfigurationError
from .generate.user_algorithms import load_algorithm
from .graph.dataflow import Step, Table
from .graph.sequence import Sequence
from .language.candidates import Candidates, events
from .language.histograms import Axis, HistogramLine
from .language.lines import Line
from .language.networks import network
from .language.particles import Combine, Particles

__all__ = [
    "Axis",
    "Candidates",
    "Combine",
    "ConfigurationError",
    "HistogramLine",
    "Line",
    "Particles",
    "Sequence",
    "Step",
    "Table",
    "events",
    "load_algorithm",
    "network",
]
