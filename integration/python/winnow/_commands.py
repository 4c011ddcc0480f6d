"""The calls that do what a command does, and give what it prints as a dictionary."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._backends import backends, core
from ._listener import Listener
from ._options import CheckOptions, ClientOptions, Input, Path, Properties, RunOptions, input_of, run_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _report(
    task: Callable[[dict[str, Any], Listener], str], progress: bool, mdf: Input, **options: Any
) -> dict[str, Any]:
    with Listener(task.__name__, options.get("events"), progress) as listener:
        return dict(json.loads(task(run_keywords(mdf=input_of(mdf), **options), listener)))


def process(
    mdf: Input,
    geometry: Path | None = None,
    sequence: Path | None = None,
    backend: str = "cpu",
    *,
    progress: bool = True,
    **options: Unpack[ClientOptions],
) -> dict[str, Any]:
    """`winnow run`: writes the files that `options` ask for and gives the report. It builds no arrays."""
    return _report(core(backend).run, progress, mdf, geometry=geometry, sequence=sequence, **options)


def check(
    mdf: Input,
    geometry: Path | None = None,
    sequence: Path | None = None,
    backend: str = "cpu",
    *,
    progress: bool = True,
    **options: Unpack[CheckOptions],
) -> dict[str, Any]:
    """`winnow check`: gives the report, with the comparison to the truth under "physics"."""
    return _report(core(backend).check, progress, mdf, geometry=geometry, sequence=sequence, **options)


def bench(
    mdf: Input,
    geometry: Path | None = None,
    sequence: Path | None = None,
    backend: str = "cpu",
    *,
    progress: bool = True,
    **options: Unpack[RunOptions],
) -> dict[str, Any]:
    """`winnow bench`: gives the report, with "bench", "per_event" and "algorithm_microseconds"."""
    return _report(core(backend).bench, progress, mdf, geometry=geometry, sequence=sequence, **options)


def simulate(
    output_file: Path,
    events: int = 1000,
    seed: int = 1,
    process: str = "minbias",
    *,
    pile_up: float | None = None,
    gas: float | None = None,
    gun: str | None = None,
    hepmc: Path | None = None,
    geometry: Path | None = None,
    polarity: Literal["down", "up"] | None = None,
    readout: Literal["simulation", "run3"] | None = None,
    field: Path | None = None,
    move: str | Sequence[str] | None = None,
    dead: str | Sequence[str] | None = None,
    hot: str | Sequence[str] | None = None,
    beam: str | None = None,
    open_velo: float | None = None,
    detector_seed: int | None = None,
    magnet_off: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> None:
    """`winnow simulate`: writes events with their truth as an MDF file."""
    keywords = {
        "output_file": output_file,
        "events": events,
        "seed": seed,
        "process": process,
        "pile_up": pile_up,
        "gas": gas,
        "gun": gun,
        "hepmc": hepmc,
        "geometry": geometry,
        "polarity": polarity,
        "readout": readout,
        "field": field,
        "move": move,
        "dead": dead,
        "hot": hot,
        "beam": beam,
        "open_velo": open_velo,
        "detector_seed": detector_seed,
        "magnet_off": magnet_off,
        "threads": threads,
    }
    with Listener("simulate", events, progress) as listener:
        # The simulation runs on the host, so any back end will do.
        core(backends()[0]).simulate(keywords, listener)


def align(
    mdf: Input,
    output: Path,
    geometry: Path | None = None,
    *,
    events: int | None = None,
    threads: int | None = None,
    device: int | list[int] | None = None,
    parameters: Path | None = None,
    properties: Properties | None = None,
    backend: str = "cpu",
    progress: bool = True,
) -> dict[str, Any]:
    """`winnow align`: fits the beam line and the trackers to `mdf`, and writes the geometry folder `output`.

    The result is that folder's alignment.json, with the "movements", the "beam", and the "dead" and "hot" channels.
    """
    keywords = {
        "mdf": input_of(mdf),
        "output": output,
        "geometry": geometry,
        "events": events,
        "threads": threads,
        "device": device,
        "parameters": parameters,
        "properties": run_keywords(properties=properties)["properties"],
    }
    with Listener("align", None, progress) as listener:
        return dict(json.loads(core(backend).align(keywords, listener)))


def thresholds(
    mdf: Input,
    signals: Path | Sequence[Path],
    output: Path,
    *,
    rate_khz: float = 1000,
    geometry: Path | None = None,
    sequence: Path | None = None,
    parameters: Path | None = None,
    backend: str = "cpu",
    progress: bool = True,
) -> dict[str, Any]:
    """`winnow thresholds`: sets the lines for a total rate on `mdf`, and writes them into the folder `output`.

    Each of `signals` is a simulated sample of one signal. The result has the "chosen" values, the "rate_khz" that they
    give on so many "events", for each of the "signals" its "efficiency" and "events", and the "path" of the file.
    """
    keywords = {
        "mdf": input_of(mdf),
        "signals": signals,
        "output": output,
        "rate_khz": rate_khz,
        "geometry": geometry,
        "sequence": sequence,
        "parameters": parameters,
    }
    with Listener("thresholds", None, progress) as listener:
        chosen, reached_khz, events, found, path = core(backend).thresholds(keywords, listener)
    return {
        # The shortest decimal of each 32-bit value, as the command prints it.
        "chosen": {name: float(str(np.float32(value))) for name, value in chosen.items()},
        "rate_khz": reached_khz,
        "events": events,
        "signals": [{"efficiency": efficiency, "events": count} for efficiency, count in found],
        "path": os.fsdecode(path),
    }
