"""Sequences and lines of winnow, and the generator that turns them into C++. See docs/sequences.md."""

from .errors import ConfigurationError
from .generate.user_algorithms import load_algorithm
from .graph.dataflow import Step, Table
from .graph.sequence import Sequence
from .language.candidates import Candidates, events
from .language.lines import Line

__all__ = ["Candidates", "ConfigurationError", "Line", "Sequence", "Step", "Table", "events", "load_algorithm"]
