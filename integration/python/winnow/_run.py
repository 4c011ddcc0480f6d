"""The trigger, from raw data to Awkward arrays."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import awkward as ak
import numpy as np

from ._backends import core
from ._events import to_events
from ._user_sequences import compile_sequence

Path = str | os.PathLike[str]
Properties = Mapping[str, float | bool]

_MAX_THREADS = 1024
_ALL = 2**63 - 1


class DamageWarning(UserWarning):
    """Some bytes of the input were skipped."""


class RunWarning(UserWarning):
    """What `winnow run` would warn of: flagged events, a geometry that does not fit, a setting that is not used."""


def warn_of(messages: list[bytes], category: type[Warning] = RunWarning) -> None:
    """Issues each message as a warning, attributed to the user's line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(os.fsdecode(message), category, stacklevel=level)


def run_settings(
    backend: str,
    sequence: Path | None,
    properties: Properties | None,
    parameters: Path | None = None,
    *,
    mdf: bytes = b"",
    geometry: Path | None = None,
    events: int = 0,
    threads: int = 0,
) -> Any:
    if not isinstance(properties, Mapping | None):
        raise ValueError("properties must map names to values, as in {'Hlt1TrackMVA.prescale': 0.5}")
    name = os.fspath(sequence or "")
    if name.endswith(".py"):
        if backend != "cpu":
            raise ValueError("a sequence file runs on the cpu back end; for another, compile it into winnow")
        name, library = compile_sequence(name)
        core(backend).load_sequence_library(os.fsencode(library))
    settings = [
        f"{key}={str(value).lower() if isinstance(value, bool | np.bool_) else value}"
        for key, value in (properties or {}).items()
    ]
    folders = (os.fsencode(folder or "") for folder in (geometry, parameters))
    return core(backend).RunSettings(mdf, *folders, name, settings, events, threads)


def _input_of(mdf: Path | Sequence[Path]) -> bytes:
    if isinstance(mdf, str | os.PathLike):
        return os.fsencode(mdf)
    paths = [os.fsencode(path) for path in mdf]
    if not paths or (len(paths) > 1 and any(b"," in path for path in paths)):
        raise ValueError("mdf must name at least one file, and of several none may have a comma in its path")
    return b",".join(paths)


def iterate(
    mdf: Path | Sequence[Path],
    geometry: Path | None = None,
    sequence: Path = "hlt1_pp",
    backend: str = "cpu",
    *,
    batch_size: int = 1000,
    events: int | None = None,
    properties: Properties | None = None,
    parameters: Path | None = None,
    truth: bool = False,
    threads: int | None = None,
) -> Iterator[ak.Array]:
    """Like `run`, but gives `batch_size` events at a time, so that memory does not grow with the input."""
    for name, count, limit in [
        ("batch_size", batch_size, _ALL),
        ("events", events, _ALL),
        ("threads", threads, _MAX_THREADS),
    ]:
        if count is not None and not (isinstance(count, int | np.integer) and 1 <= int(count) <= limit):
            raise ValueError(f"{name} must be a whole number from 1 to {limit}, not {count!r}")
    settings = run_settings(
        backend,
        sequence,
        properties,
        parameters,
        mdf=_input_of(mdf),
        geometry=geometry,
        events=int(events or 0),
        threads=int(threads or 0),
    )
    return _batches(core(backend).ObjectReader(settings, truth), int(batch_size))


def _batches(reader: Any, batch_size: int) -> Iterator[ak.Array]:
    while True:
        columns = reader.next(batch_size)
        warn_of(reader.take_damage(), DamageWarning)
        warn_of(reader.take_warnings())
        if columns is None:
            return
        yield to_events(columns, reader.lines())


def run(
    mdf: Path | Sequence[Path],
    geometry: Path | None = None,
    sequence: Path = "hlt1_pp",
    backend: str = "cpu",
    *,
    events: int | None = None,
    properties: Properties | None = None,
    parameters: Path | None = None,
    truth: bool = False,
    threads: int | None = None,
) -> ak.Array:
    """Runs a sequence, or a sequence file, and gives one record for each event, accepted or not."""
    options: dict[str, Any] = {"properties": properties, "parameters": parameters, "truth": truth, "threads": threads}
    (everything,) = iterate(mdf, geometry, sequence, backend, batch_size=_ALL, events=events, **options)
    return everything
