"""The Python half of `winnow export` and `winnow train`. The program passes the parsed options as KEYWORD=VALUE."""

import signal
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import awkward as ak

from ._backends import backends
from ._commands import train
from ._export import export
from ._listener import DamageWarning, RunWarning
from ._objects import read_objects
from ._run import iterate

_FAILED, _WRONG_USAGE, _DONE_WITH_DAMAGE, _STOPPED = 1, 2, 3, 128


def _keywords(words: list[str]) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for name, _, value in (word.partition("=") for word in words):
        match name:
            case "truth" | "accepted":
                keywords[name] = True
            case "events" | "threads" | "events_per_slice" | "pool_megabytes" | "steps" | "seed":
                keywords[name] = int(value)
            case "device":
                keywords.setdefault(name, []).append(int(value))
            case "tables" | "only":
                keywords.setdefault(name, []).append(value)
            case "properties":
                key, _, setting = value.partition("=")
                keywords.setdefault(name, {})[key] = setting
            case _:
                keywords[name] = value
    return keywords


def _export(output: str, objects: str | None = None, accepted: bool = False, **options: Any) -> int:
    backend = backends()[0]
    if objects:
        export(read_objects(objects, backend=backend), output)
        return 0

    read = flagged = 0
    is_damaged = False

    def batches() -> Iterator[ak.Array]:
        nonlocal read, flagged
        for batch in iterate(backend=backend, **options):
            read += len(batch)
            flagged += int(batch.flagged.to_numpy().sum())
            yield batch[batch.accepted] if accepted else batch

    def show(message: Warning | str, category: type[Warning], *_place: object, **_more: object) -> None:
        nonlocal is_damaged
        is_damaged |= category is DamageWarning
        # Only `main` knows which signal stopped the export.
        if category in (DamageWarning, RunWarning) and not str(message).startswith("stopped by"):
            print(f"winnow: {message}", file=sys.stderr)

    warnings.simplefilter("always", UserWarning)
    warnings.showwarning = show
    export(batches(), output)
    print(f"{read} events read, {flagged} flagged. Wrote {output}")
    return _DONE_WITH_DAMAGE if is_damaged or flagged else 0


def _train(**options: Any) -> int:
    warnings.showwarning = lambda message, *_, **__: print(f"winnow: {message}", file=sys.stderr)
    for name, verdict in train(backend=backends()[0], **options).items():
        print(f"{name}: {verdict}")
    return 0


def _stop(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def main() -> int:
    signal.signal(signal.SIGTERM, _stop)
    try:
        return (_export if sys.argv[1] == "export" else _train)(**_keywords(sys.argv[2:]))
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        print(f"winnow: {getattr(error, 'command_words', error)}", file=sys.stderr)
        return _WRONG_USAGE if isinstance(error, ValueError) else _FAILED
    except KeyboardInterrupt as stop:
        for note in getattr(stop, "__notes__", []):
            print(f"winnow: stopped; {note}", file=sys.stderr)
        return _STOPPED + int(stop.args[0] if stop.args else signal.SIGINT)
