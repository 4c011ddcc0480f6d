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
    return _batches(reader, int(batch_size), Listener("run", progress))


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

    Arguments:
        mdf: a file of raw events, or a list of them.
        geometry: the folder of geometry dumps. Events of `simulate` need none.
        sequence: a name or a .py file. The default is hlt1_pp, or that of `configuration`.
        backend: one of `backends()`.
        truth: adds the true particles and vertices of simulated events.
        progress: whether to show a bar.
        events, threads: how many. The default is all events, on all cores.
        properties: changed settings, such as {"Hlt1TrackMVA.min_curve_pt": 2 * GeV}.
        parameters: a folder of tuned thresholds or trained networks.
        output_file, save_objects, report, dump: files to write as well.
        The other options of `winnow run` are keywords too; docs/python.md lists them.

    The fields of an event, in MeV and mm:
        run, event, accepted, flagged: its numbers, whether it is kept, and whether it could not be judged.
        decisions: a boolean for each line.
        candidates: for each line, a list of what fired it, with all that was cut on.
        long_tracks, downstream_tracks, photons: lists with p, pt, eta, phi, px, py, pz and charge. Their `.momentum`
            is a vector of the `vector` package, as is that of candidates. A track's x, y and z are its position.
        velo_tracks, pvs, vertices, clusters: further lists. `.fields` names their columns.

    A wrong argument raises ValueError. Input that cannot be read raises RuntimeError, which is also a
    FileNotFoundError or the like if the system has refused.
    """
    (everything,) = iterate(
        mdf, geometry, sequence, backend, batch_size=_ALL, truth=truth, progress=progress, **options
    )
    return everything
