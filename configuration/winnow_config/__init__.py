"""Sequences and lines of winnow, and the generator that turns them into C++. See docs/sequences.md."""

from .candidates import Candidates, events
from .dataflow import Step, Table
from .errors import ConfigurationError
from .lines import Line
from .sequence import Sequence

__all__ = ["Candidates", "ConfigurationError", "Line", "Sequence", "Step", "Table", "events"]
