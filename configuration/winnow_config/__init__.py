"""Sequences and lines of winnow, and the generator that turns them into C++. See docs/sequences.md."""

from .dataflow import Step, Table
from .errors import ConfigurationError
from .sequence import Sequence

__all__ = ["ConfigurationError", "Sequence", "Step", "Table"]
