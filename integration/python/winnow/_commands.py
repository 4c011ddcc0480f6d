"""The calls that do what a command does, and give what it prints as a dictionary."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._backends import backends, core
from ._listener import Listener
from ._options import CheckOptions, ClientOptions, Input, Path, Properties, RunOptions, input_of, run_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _report(
    task: Callable[[dict[str, Any], Listener], str], progress: bool, mdf: Input, **options: Any
) -> dict[str, Any]:
    with Listener(task.__name__, progress) as listener:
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
    """`winnow run`: writes the files that `options` ask for and gives the report. It builds no arrays.

    The arguments are those of `run`, and `server`, `server_timeout` and `keys` for a server that does the work.
    The report is a dictionary. Its "events" has the numbers that were "read", "accepted" and "flagged", and "lines" has
    the "events", "rate_khz" and "rate_error_khz" of each. `winnow.histograms` takes its histograms out.
    """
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
    """`winnow check`: gives the report of `process`, with the comparison to the truth under "physics".

    The arguments are those of `run`, and these:
        html: where to write a page of plots.
        overlay: the report of another check, to show on that page.
        flow: a line or a list of them, for a table of where each loses the signal.
        candidates: a CSV file of offline candidates, for their TIS and TOS.

    "physics" has figures such as "signal_efficiency", "long_efficiency" and "long_ghost_rate", each with its "value",
    "numerator" and "denominator", and all "tables" and "curves".
    """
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
    """`winnow bench`: measures the speed, with the arguments of `run`.

    It gives the report of `process`, with the "throughput_hz", its rounds under "bench", the host's time and the bytes
    under "per_event", and the "algorithm_microseconds".
    """
    return _report(core(backend).bench, progress, mdf, geometry=geometry, sequence=sequence, **options)


def simulate(
    output_file: Path,
    events: int = 1000,
    seed: int = 1,
    process: str = "minbias",
    *,
    decay: str | None = None,
    signal_hepmc: Path | None = None,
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
    """`winnow simulate`: writes events with their truth as an MDF file.

    Arguments:
        output_file, events, seed: where to write, how many events, and which. The run number is 1000000 + seed.
        process: "minbias", "gun", or a named signal such as "b2jpsik".
        decay: any other signal, such as "[B+ -> (D~0 -> K+ pi-) pi+]cc".
        signal_hepmc, hepmc: files of another generator, to take the signal or the pile-up from.
        pile_up, gas: the mean number of collisions of the beams (7.6), and with the gas in the SMOG2 cell (0).
        gun: what the gun fires, such as "particle=mu+,p=5000:100000,eta=2:5,count=1".
        geometry, polarity, readout, field: the detector, by default the built-in one with the magnet down.
        move, dead, hot, beam, open_velo, detector_seed, magnet_off: its faults, as docs/simulation.md has them.
        threads: all cores by default. The events do not depend on it.
        progress: whether to show a bar.
    """
    keywords = {
        "output_file": output_file,
        "events": events,
        "seed": seed,
        "process": process,
        "decay": decay,
        "signal_hepmc": signal_hepmc,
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
    with Listener("simulate", progress) as listener:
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
    with Listener("align", progress) as listener:
        return dict(json.loads(core(backend).align(keywords, listener)))


def _named_numbers(name: str, numbers: Mapping[Any, float] | None) -> list[bytes]:
    if not isinstance(numbers, Mapping | None):
        raise ValueError(f"{name} must map names to numbers, not be {numbers!r}")
    return [os.fsencode(key) + f"={value}".encode() for key, value in (numbers or {}).items()]


def thresholds(
    mdf: Input,
    signals: Path | Sequence[Path] | Mapping[Path, float],
    output: Path,
    *,
    rate_khz: float | None = None,
    budgets_khz: Mapping[str, float] | None = None,
    html: Path | None = None,
    geometry: Path | None = None,
    sequence: Path | None = None,
    parameters: Path | None = None,
    backend: str = "cpu",
    progress: bool = True,
) -> dict[str, Any]:
    """`winnow thresholds`: sets the lines for a rate on `mdf`, and writes them into the folder `output`.

    Each of `signals` is a simulated sample of one signal, and a mapping gives them weights. `rate_khz` is for all lines
    together, and 1000 unless there are `budgets_khz` for single lines; without it, only those lines move.

    The result has the "chosen" values and the "path" of their file; the "rate_khz" that they give on so many "events",
    that of each of the "lines", and for each of the "signals" its "efficiency" and "events"; the same for the events
    that were "held_out" of the tuning; and those events' "curve" of efficiency against rate.
    """
    keywords = {
        "mdf": input_of(mdf),
        "signals": list(signals) if isinstance(signals, Mapping) else signals,
        "weights": _named_numbers("signals", signals if isinstance(signals, Mapping) else None),
        "output": output,
        "rate_khz": rate_khz,
        "budgets": _named_numbers("budgets_khz", budgets_khz),
        "html": html,
        "geometry": geometry,
        "sequence": sequence,
        "parameters": parameters,
    }
    with Listener("thresholds", progress) as listener:
        result, path = core(backend).thresholds(keywords, listener)
    return dict(json.loads(result), path=os.fsdecode(path))


def train(
    mdf: Input,
    output: Path,
    *,
    sequence: Path = "hlt1_pp",
    only: str | Sequence[str] = (),
    geometry: Path | None = None,
    steps: int = 20000,
    seed: int = 1,
    backend: str = "cpu",
    progress: bool = True,
) -> dict[str, str]:
    """`winnow train`: trains networks on simulated minimum bias and signals, and writes them into the folder `output`.

    They are those in `only`, or else the sequence file's own, or else all. Parameter files that are already in the
    folder are used. The result says for each network how well it judges the examples.
    """
    from ._training import train_networks

    def write_examples(folder: Path, names: list[str], parameters: Path | None) -> None:
        keywords = run_keywords(mdf=input_of(mdf), sequence=sequence, geometry=geometry, parameters=parameters)
        with Listener("train", progress) as listener:
            core(backend).examples(keywords, {"output": folder, "only": names}, listener)

    declared = json.loads(core(backend).networks({"sequence": sequence}))
    names = [only] if isinstance(only, str) else list(only)
    samples = os.fsdecode(input_of(mdf)).split(",")
    return dict(train_networks(declared, write_examples, samples, output, names, steps, seed))
