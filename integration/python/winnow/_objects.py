"""The files of `winnow run --save-objects`."""

import json
import os

import awkward as ak
import numpy as np

from ._backends import core
from ._events import to_events
from ._listener import warn_of
from ._options import Path, Properties, run_keywords


def read_objects(
    path: Path, *, event: tuple[int, int] | None = None, control: bool = False, backend: str = "cpu"
) -> ak.Array:
    """The saved events, or with `control` the share that was also kept losslessly.

    With `event`, which is a run and an event number, only that one is read. KeyError says that it is not there.
    `attrs` holds the columns' bounds and the run's configuration.
    """
    if event is not None and not (isinstance(event, tuple | list) and len(event) == 2):
        raise ValueError(f"event must be a run and an event number, not {event!r}")
    file = core(backend).ObjectFile(os.fsencode(path))
    header = json.loads(file.header())
    columns = file.read(control) if event is None else file.read_event(control, tuple(map(int, event)))
    if event is not None and not columns:
        raise KeyError(f"{os.fspath(path)} has no event {event[1]} of run {event[0]}")
    columns = columns or {name: np.empty(0, column["type"]) for name, column in header["columns"].items()}
    events = to_events(columns, header["configuration"]["lines"], header.get("candidates", {}))
    bounds = {name: column for name, column in header["columns"].items() if column.pop("type") == "float32"}
    bounds.pop("candidate_values.value", None)
    return ak.Array(events, attrs={"bounds": bounds, "configuration": header["configuration"]})


def replay(
    path: Path,
    sequence: Path | None = None,
    *,
    properties: Properties | None = None,
    control: bool = False,
    backend: str = "cpu",
) -> ak.Array:
    """Makes the vertices from saved objects and decides the lines again, with the settings that they were saved with.

    `properties` changes thresholds, and `sequence` may be a file with further lines.
    """
    file = core(backend).ObjectFile(os.fsencode(path))
    columns, lines, layout, messages = file.replay(control, run_keywords(sequence=sequence, properties=properties))
    for message in messages:
        warn_of(message)
    return to_events(columns, lines, json.loads(layout))
