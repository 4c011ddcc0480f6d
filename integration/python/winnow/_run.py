"""The trigger, from raw data to Awkward arrays."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import awkward as ak
import numpy as np

from ._backends import core
from ._events import to_events
from ._listener import Listener
from ._options import Input, Path, RunOptions, input_of, run_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import ObjectReader

_ALL = 2**63 - 1


def iterate(
    mdf: Input,
    geometry: Path | None = None,
    sequence: Path | None = None,
    backend: str = "cpu",
    *,
    batch_size: int = 1000,
    truth: bool = False,
    progress: bool = True,
    **options: Unpack[RunOptions],
) -> Iterator[ak.Array]:
    """Like `run`, but gives `batch_size` events at a time, so that memory does not grow with the input.

    Output files get their names when the iteration reaches its end.
    """
    if not (isinstance(batch_size, int | np.integer) and 1 <= batch_size <= _ALL):
        raise ValueError(f"batch_size must be a whole number from 1 to {_ALL}, not {batch_size!r}")
    keywords = run_keywords(mdf=input_of(mdf), geometry=geometry, sequence=sequence, **options)
    reader = core(backend).ObjectReader(keywords, bool(truth))
    return _batches(reader, int(batch_size), Listener("run", options.get("events"), progress))


def _batches(reader: ObjectReader, batch_size: int, listener: Listener) -> Iterator[ak.Array]:
    layout = json.loads(reader.candidate_layout())
    with listener:
        while (columns := reader.next(batch_size, listener)) is not None:
            yield to_events(columns, reader.lines(), layout)


def run(
    mdf: Input,
    geometry: Path | None = None,
    sequence: Path | None = None,
    backend: str = "cpu",
    *,
    truth: bool = False,
    progress: bool = True,
    **options: Unpack[RunOptions],
) -> ak.Array:
    """Runs a sequence, or a sequence file, and gives one record for each event, accepted or not.

    The default sequence is hlt1_pp, or that of `configuration`. `options` are those of `winnow run`.
    """
    (everything,) = iterate(
        mdf, geometry, sequence, backend, batch_size=_ALL, truth=truth, progress=progress, **options
    )
    return everything
