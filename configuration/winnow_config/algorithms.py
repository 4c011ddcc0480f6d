"""Every algorithm of the build, under its C++ name: `from winnow_config.algorithms import DecodeVelo`."""

import json
from pathlib import Path

from .errors import ConfigurationError, suggestion
from .graph.catalogue import algorithm_of
from .graph.dataflow import Algorithm

_catalogue: dict[str, Algorithm] = {}


def load_catalogue(path: Path) -> None:
    """Learns the algorithms from the output of the program winnow_catalogue."""
    _catalogue.clear()
    _catalogue.update((entry["name"], algorithm_of(entry)) for entry in json.loads(path.read_text(encoding="utf-8")))


def __dir__() -> list[str]:
    # The generator loads its build's catalogue. Any other Python finds the one that pip has put beside this file.
    if not _catalogue and (installed := Path(__file__).with_name("catalogue.json")).exists():
        load_catalogue(installed)
    return list(_catalogue)


def __getattr__(name: str) -> Algorithm:
    if name.startswith("_"):
        raise AttributeError(name)
    if name not in __dir__():
        raise ConfigurationError(f"there is no algorithm {name}; {suggestion(name, _catalogue)}")
    return _catalogue[name]
