"""A first-level software trigger, its objects as Awkward arrays, and an error-bounded codec. See docs/python.md."""

import os
import pkgutil
import sys

import winnow_command

# Another build of the package, further along the path, adds its back end.
__path__ = [str(winnow_command.best_build()), *pkgutil.extend_path(__path__, __name__)]

from . import jagged
from ._backends import backends, core
from ._codec import compress, decompress
from ._commands import align, bench, check, process, simulate, thresholds, train
from ._conversions import histograms, to_dataframe
from ._export import export
from ._listener import DamageWarning, RunWarning
from ._objects import read_objects, replay
from ._run import iterate, run

# The compiled module reads a sequence file with this Python.
os.environ.setdefault("WINNOW_PYTHON", sys.executable)


def __getattr__(name: str) -> str:
    # It comes from the compiled module, which is loaded only when it is needed.
    if name == "__version__":
        return core(backends()[0]).version
    raise AttributeError(f"module 'winnow' has no attribute {name!r}")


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
    "histograms",
    "iterate",
    "jagged",
    "process",
    "read_objects",
    "replay",
    "run",
    "simulate",
    "thresholds",
    "to_dataframe",
    "train",
]
