"""The command winnow as pip installs it: the compiled program, plus `export` and sequence files.

It stands outside the package, so that most commands need not wait for NumPy and Awkward to load.
"""

import argparse
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PROGRAM = Path(__file__).parent / "winnow" / "bin" / "winnow"
_FAILED, _WRONG_USAGE, _DONE_WITH_DAMAGE = 1, 2, 3


def _export_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="winnow export", description="Writes reconstructed objects for analysis.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--mdf", metavar="A,B", help="input files, one text file that lists them, or - for a pipe")
    source.add_argument("--objects", metavar="F", help="read a file of --save-objects instead of raw events")
    parser.add_argument("--output", metavar="F", required=True, help="the file to write, named *.parquet or *.root")
    parser.add_argument("-g", "--geometry", metavar="DIR", help="folder of geometry dumps")
    parser.add_argument(
        "--sequence", metavar="NAME", default="hlt1_pp", help="a sequence, or a .py sequence file (default hlt1_pp)"
    )
    parser.add_argument("-n", "--number-of-events", metavar="N", type=int, default=0, help="events to read; 0 is all")
    parser.add_argument("-t", "--threads", metavar="N", type=int, help="threads (default all cores)")
    parser.add_argument(
        "--set", metavar="A.P=VALUE", action="append", default=[], help="change property P of algorithm or line A"
    )
    parser.add_argument("--parameters", metavar="DIR", help="parameter files that replace the built-in ones")
    parser.add_argument("--truth", action="store_true", help="add the true particles and vertices")
    parser.add_argument("--accepted", action="store_true", help="leave out the rejected events")
    options = parser.parse_args(arguments)
    bare = parser.parse_args([f"--objects={options.objects}", f"--output={options.output}"])
    if options.objects and vars(options) | {"accepted": False} != vars(bare):
        parser.error("--objects takes no option but --output")
    return options


def _export(arguments: list[str]) -> int:
    options = _export_options(arguments)
    import winnow
    from winnow._run import run_settings

    backend = winnow.backends()[0]
    mdf = os.fsencode(options.mdf or "")
    inputs = run_settings(backend, None, None, options.parameters, mdf=mdf, geometry=options.geometry)
    inputs.refuse_to_overwrite(os.fsencode(options.objects or options.sequence), os.fsencode(options.output))
    if options.objects:
        winnow.export(winnow.read_objects(options.objects, backend=backend), options.output)
        return 0

    read = flagged = 0

    def batches() -> Iterator[Any]:
        nonlocal read, flagged
        for batch in winnow.iterate(
            options.mdf,
            options.geometry,
            options.sequence,
            backend,
            events=options.number_of_events or None,
            properties=dict(setting.partition("=")[::2] for setting in options.set),
            parameters=options.parameters,
            truth=options.truth,
            threads=options.threads,
        ):
            read += len(batch)
            flagged += int(batch.flagged.to_numpy().sum())
            yield batch[batch.accepted] if options.accepted else batch

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        winnow.export(batches(), options.output)
    damage = any(warning.category is winnow.DamageWarning for warning in caught)
    for warning in caught:
        if warning.category in (winnow.DamageWarning, winnow.RunWarning):
            print(f"winnow: {warning.message}", file=sys.stderr)
    print(f"{read} events read, {flagged} flagged. Wrote {options.output}")
    return _DONE_WITH_DAMAGE if damage or flagged else 0


def _with_compiled_sequence(arguments: list[str]) -> list[str]:
    """Compiles a sequence file among the arguments, puts its name in its place, and tells the program its library."""
    for place, argument in enumerate(arguments):
        option, path = (
            ("--sequence=", argument.partition("=")[2]) if argument.startswith("--sequence=") else ("", argument)
        )
        follows_option = place > 0 and arguments[place - 1] in ("--sequence", "sequences")
        if path.endswith(".py") and (option or follows_option):
            from winnow._user_sequences import compile_sequence

            name, library = compile_sequence(path)
            os.environ["WINNOW_SEQUENCE_LIBRARY"] = str(library)
            os.environ["WINNOW_SEQUENCE_FILE"] = path
            return [*arguments[:place], option + name, *arguments[place + 1 :]]
    return arguments


def _stop(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def main() -> int:
    arguments = sys.argv[1:]
    signal.signal(signal.SIGTERM, _stop)
    try:
        if arguments[:1] == ["export"]:
            return _export(arguments[1:])
        arguments = _with_compiled_sequence(arguments)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        print(f"winnow: {error}", file=sys.stderr)
        return _WRONG_USAGE if isinstance(error, ValueError) else _FAILED
    except KeyboardInterrupt as stop:
        for note in getattr(stop, "__notes__", []):
            print(f"winnow: stopped; {note}", file=sys.stderr)
        return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
    os.execv(_PROGRAM, ["winnow", *arguments])


if __name__ == "__main__":
    sys.exit(main())
