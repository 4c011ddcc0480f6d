"""A first-level software trigger, its objects as Awkward arrays, and an error-bounded codec. See docs/python.md."""

import pkgutil

# Another build of the package, further along the path, adds its back end.
__path__ = pkgutil.extend_path(__path__, __name__)

from . import jagged
from ._backends import backends
from ._codec import compress, decompress
from ._export import export
from ._objects import read_objects, replay
from ._run import DamageWarning, RunWarning, iterate, run

__all__ = [
    "DamageWarning",
    "RunWarning",
    "backends",
    "compress",
    "decompress",
    "export",
    "iterate",
    "jagged",
    "read_objects",
    "replay",
    "run",
]
