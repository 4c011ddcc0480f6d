"""Checks and measures winnow on this machine's card. Exits with 1 if a check failed or had no time left."""

import argparse
import sys
import tempfile
import traceback
from pathlib import Path

from .machine import lend_libraries
from .parts import Parts
from .steps import Steps

# The most valuable parts come first, since the time may run out.
PARTS = ["bus", "digests", "speed", "tests", "sanitizers", "profile", "scans"]
# These parts help to find out why nothing runs.
PARTS_AFTER_A_FAILED_SMOKE_TEST = ["bus", "tests", "sanitizers"]
MAX_EVENTS = 99_999


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("gpu-check/run", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write results.json, log.txt and ncu.csv")
    parser.add_argument(
        "events", type=int, nargs="?", default=4000, help="number of events to simulate for timing (default 4000)"
    )
    parser.add_argument(
        "--only", metavar="PART,...", default=",".join(PARTS), help="run only some of " + ", ".join(PARTS)
    )
    parser.add_argument("--seconds", type=float, default=540, help="time limit for the whole check (default 540)")
    arguments = parser.parse_args()
    arguments.only = arguments.only.split(",")
    if unknown := set(arguments.only) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; there are {', '.join(PARTS)}")
    if not 1 <= arguments.events <= MAX_EVENTS:
        parser.error(f"the events must be from 1 to {MAX_EVENTS}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    bundle = Path(__file__).resolve().parents[1]
    try:
        steps = Steps(arguments.folder, arguments.seconds)
    except OSError as error:
        sys.exit(f"gpu-check/run: {error}")
    steps.environment["PATH"] += ":/usr/local/cuda/bin"
    with tempfile.TemporaryDirectory() as work:
        steps.results["machine"]["libraries"] = lend_libraries(bundle, Path(work, "lib"), steps.environment)
        parts = Parts(steps, bundle, Path(work), arguments.events)
        possible = PARTS if parts.smoke_test() else PARTS_AFTER_A_FAILED_SMOKE_TEST
        for name in arguments.only:
            if name not in possible:
                steps.note(name, "not run")
                continue
            try:
                getattr(parts, name)()
            except Exception:  # time with a card is too dear to give up the other parts
                traceback.print_exc()
                steps.note(name, "failed")
            steps.save()
    sys.exit(0 if steps.have_all_passed() else 1)


main()
