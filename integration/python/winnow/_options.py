"""The commands' options as keywords. The compiled module checks their values."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from winnow_config.units import Measure

Path = str | os.PathLike[str]
Input = Path | Sequence[Path]
Properties = Mapping[str, float | bool | Measure]


class RunOptions(TypedDict, total=False):
    """Those of `winnow run`. None is the default."""

    events: int | None
    threads: int | None
    repetitions: int | None
    events_per_slice: int | None
    pool_megabytes: int | None
    device: int | list[int] | None
    properties: Properties | None
    parameters: Path | None
    configuration: Path | None
    encoding_key: int | None
    tck: int | None
    ignore_checksums: bool
    output_file: Path | None
    compress: Literal["zlib", "zstd"] | None
    save_configuration: Path | None
    report: Path | None
    dump: Path | None
    save_objects: Path | None
    bounds: Mapping[str, float | str] | None
    control: float | None
    tables: list[str] | None
    monitor: str | None


class CheckOptions(RunOptions, total=False):
    html: Path | None
    overlay: Path | None
    flow: str | list[str] | None
    candidates: Path | None


class ClientOptions(RunOptions, total=False):
    server: str | None
    server_timeout: float | None
    keys: Path | None


def input_of(mdf: Input) -> bytes:
    if isinstance(mdf, str | os.PathLike):
        return os.fsencode(mdf)
    paths = [os.fsencode(path) for path in mdf]
    if not paths or (len(paths) > 1 and any(b"," in path for path in paths)):
        raise ValueError("mdf must name at least one file, and of several none may have a comma in its path")
    return b",".join(paths)


def _setting(value: object) -> str:
    if isinstance(value, Measure):
        return f"{float(value.value)!r} {value.dimension.unit}".rstrip()
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def run_keywords(**options: Any) -> dict[str, Any]:
    """As the compiled module takes them: a mapping becomes a list of NAME=VALUE."""
    for name, example in [("properties", {"Hlt1TrackMVA.prescale": 0.5}), ("bounds", {"pvs.z": 0.01})]:
        if not isinstance(options.get(name), Mapping | None):
            raise ValueError(f"{name} must map names to values, as in {example}")
        options[name] = [f"{key}={_setting(value)}" for key, value in (options.get(name) or {}).items()]
    return options
