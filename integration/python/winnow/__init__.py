"""A first-level software trigger, its objects as Awkward arrays, and an error-bounded codec. See docs/python.md."""

import os
import pkgutil
import sys

# Another build of the package, further along the path, adds its back end.
__path__ = pkgutil.extend_path(__path__, __name__)

from . import jagged
from ._backends import backends
from ._codec import compress, decompress
from ._commands import align, bench, check, process, simulate, thresholds, train
from ._export import export
from ._listener import DamageWarning, RunWarning
from ._objects import read_objects, replay
from ._run import iterate, run

# The compiled module reads a sequence file with this Python.
os.environ.setdefault("WINNOW_PYTHON", sys.executable)

__all__ = [
    "DamageWarning",
    "RunWarning",
    "align",
    "backends",
    "bench",
    "check",
    "compress",
    "decompress",
    "export",
    "iterate",
    "jagged",
    "process",
    "read_objects",
    "replay",
    "run",
    "simulate",
    "thresholds",
    "train",
]
