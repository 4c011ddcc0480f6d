"""The compiled modules, one for each back end."""

import functools
import importlib
import importlib.util
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from ._core import Core

_NAMES = ("cpu", "cuda", "hip", "emulated")


def backends() -> list[str]:
    """The names of the back ends that this installation has."""
    return [name for name in _NAMES if importlib.util.find_spec(f"winnow._{name}")]


@functools.cache
def core(backend: str) -> "Core":
    if backend not in backends():
        raise ValueError(f"there is no back end {backend!r}; this installation has {', '.join(backends())}")
    return cast("Core", importlib.import_module(f"winnow._{backend}"))
