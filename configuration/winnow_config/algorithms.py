"""Every algorithm of the build, under its C++ name: `from winnow_config.algorithms import DecodeVelo`."""

import json
from pathlib import Path

from .dataflow import Algorithm
from .errors import ConfigurationError, suggestion
from .fields import PropertyField, TableField

_catalogue: dict[str, Algorithm] = {}


def load_catalogue(path: Path) -> None:
    """Learns the algorithms from the output of the program winnow_catalogue."""
    catalogue = json.loads(path.read_text(encoding="utf-8"))
    if catalogue.get("format_version") != 1:
        raise ConfigurationError(f"{path} is not a catalogue of format version 1")
    _catalogue.clear()
    for entry in catalogue["algorithms"]:
        entry["tables"] = tuple(
            TableField(columns=tuple(field.pop("columns", ())), **field) for field in entry["tables"]
        )
        entry["properties"] = tuple(PropertyField(**field) for field in entry["properties"])
        _catalogue[entry["name"]] = Algorithm(**entry)


def __getattr__(name: str) -> Algorithm:
    if name.startswith("_"):
        raise AttributeError(name)
    if name not in _catalogue:
        raise ConfigurationError(f"there is no algorithm {name}; {suggestion(name, _catalogue)}")
    return _catalogue[name]
