#!/usr/bin/env python3
"""Holds the physics and the instruction counts to the references in tests/references, on fixed simulated events.

It exits with 1 if any figure has moved, for better or worse. --renew then records the new ones. Counting needs Valgrind
and an x86 processor, and first builds the program for AVX2 in build/counting.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SEED = 501
SAMPLES = {
    "minbias": ["-n", "600"],
    "bs2phiphi": ["-n", "200", "--process", "bs2phiphi"],
    "crowded": ["-n", "10", "--pile-up", "38"],
}
CHECKS = [("hlt1_pp", "minbias"), ("hlt1_2020", "minbias"), ("hlt1_pp", "bs2phiphi"), ("hlt1_pp", "crowded")]
COUNTED_EVENTS = 40

# The same events give the same figures, so a move is no accident. Another processor may simulate other events.
SIGMAS_FOR_SAME_EVENTS = 1
SIGMAS_FOR_OTHER_EVENTS = 8
INSTRUCTION_SHARE = 0.03
THOUSAND_INSTRUCTIONS = 3

Figures = dict[str, Any]


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=ROOT)


def simulate(winnow: Path, sample: str, folder: Path) -> Path:
    path = folder / f"{sample}.mdf"
    if not path.exists():
        call(winnow, "simulate", "--seed", str(SEED), *SAMPLES[sample], "--output-file", path)
    return path


def measure_physics(winnow: Path, folder: Path) -> Figures:
    """Each share is [value, entries]. The digest of the Velo's hits tells whether the events are the same."""
    figures: Figures = {}
    for sequence, sample in CHECKS:
        path = folder / "report.json"
        call(winnow, "check", "--sequence", sequence, "--mdf", simulate(winnow, sample, folder), "--report", path)
        report = json.loads(path.read_text())
        physics = report["physics"]
        shares = {
            name: [[figure["value"], figure["denominator"]]]
            for name, figure in physics.items()
            if name not in ("tables", "curves") and figure["numerator"] is not None
        }
        for curve in physics["curves"] if sample == "minbias" else []:
            if curve["is_ratio"]:
                name = f"{curve['series']} {curve['measure']} against {curve['variable']}"
                shares[name] = [list(it) for it in zip(curve["values"], curve["entries"], strict=True)]
        figures[f"{sequence} on {sample}"] = {"events": report["stage_digests"]["velo_hits"]} | {
            name: [[round(value or 0, 5), entries] for value, entries in bins] for name, bins in shares.items()
        }
    return figures


def moves_in_physics(old: Figures, new: Figures) -> Iterator[str]:
    sigmas = SIGMAS_FOR_SAME_EVENTS if old["events"] == new["events"] else SIGMAS_FOR_OTHER_EVENTS
    yield from (f"{name} has come or gone" for name in old.keys() ^ new.keys())
    for name in sorted(old.keys() & new.keys() - {"events"}):
        for place, ((was, old_entries), (now, entries)) in enumerate(zip(old[name], new[name], strict=True)):
            count = max(min(entries, old_entries), 1)
            if abs(now - was) > sigmas * math.sqrt((abs(was * (1 - was)) + 1 / count) / count):
                where = f", bin {place}" if len(old[name]) > 1 else ""
                yield f"{name}{where}: {was:.2%} is now {now:.2%} of {entries}"


def build_for_counting() -> Path:
    """Valgrind cannot run AVX-512, and counts are only comparable for one set of instructions."""
    call("cmake", "--preset", "cpu", "-B", "build/counting", "-DWINNOW_CPU_ARCHITECTURE=x86-64-v3")
    call("cmake", "--build", "build/counting", "--target", "winnow")
    return ROOT / "build" / "counting" / "bin" / "winnow"


def instructions_by_kernel(profile: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for function, costs in re.findall(r"^fn=(.*)\n((?:.+\n)*)", profile, re.MULTILINE):
        kernel = re.search(r"(?:RunOnEvent|launch_over_events)<(?:[^,<]*::)?(\w+),", function)
        # The line after a call has the cost of the callee.
        own = re.sub(r"^calls=.*\n.*\n", "", costs, flags=re.MULTILINE)
        counts[kernel[1] if kernel else "all else"] += sum(map(int, re.findall(r"^\d+ (\d+)$", own, re.MULTILINE)))
    return counts


def count_instructions(winnow: Path, folder: Path) -> Figures:
    """Thousands for an event, from the difference that one more repetition makes."""

    def count(sequence: str, repetitions: int) -> Counter[str]:
        profile = folder / "callgrind.out"
        valgrind = ["valgrind", "-q", "--tool=callgrind", "--compress-strings=no", "--compress-pos=no"]
        options = ["--sequence", sequence, "-n", str(COUNTED_EVENTS), "-t", "1", "-r", str(repetitions)]
        events = simulate(winnow, "minbias", folder)
        call(*valgrind, f"--callgrind-out-file={profile}", winnow, "run", "--mdf", events, *options)
        return instructions_by_kernel(profile.read_text())

    figures: Figures = {}
    for sequence in ("hlt1_2020", "hlt1_pp"):
        counts = count(sequence, 2) - count(sequence, 1)
        figures[sequence] = {
            name: round(total / COUNTED_EVENTS / 1000)
            for name, total in [("total", counts.total()), *sorted(counts.items())]
        }
    return figures


def moves_in_instructions(old: Figures, new: Figures) -> Iterator[str]:
    for name in sorted(old | new):
        was, now = old.get(name, 0), new.get(name, 0)
        if abs(now - was) > INSTRUCTION_SHARE * was + THOUSAND_INSTRUCTIONS:
            yield f"{name}: {was} k instructions are now {now} k"


def file_text(figures: Figures) -> str:
    """JSON with a line for each figure, so that a renewal reads well as a diff."""
    groups = (
        f' "{group}": {{\n' + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in members.items()) + "\n }"
        for group, members in figures.items()
    )
    return "{\n" + ",\n".join(groups) + "\n}\n"


def hold(path: Path, figures: Figures, moves_in: Callable[[Figures, Figures], Iterator[str]], renew: bool) -> bool:
    old = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    moves = [f"{group} has no reference" for group in figures if group not in old]
    moves += [f"{group}: {move}" for group in figures if group in old for move in moves_in(old[group], figures[group])]
    print(*moves, f"{path.name}: {len(moves)} figures have moved", sep="\n")
    if renew:
        path.write_text(file_text(figures), encoding="utf-8")
    return renew or not moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["physics", "instructions"])
    parser.add_argument("--renew", action="store_true", help="make today's figures the references")
    parser.add_argument("--winnow", type=Path, help="the program to use for both, in place of build/cpu and its own")
    parser.add_argument("--references", type=Path, default=ROOT / "tests" / "references", help="their folder")
    arguments = parser.parse_args()
    given = arguments.winnow and arguments.winnow.resolve()

    holds = True
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only != "instructions":
            figures = measure_physics(given or ROOT / "build" / "cpu" / "bin" / "winnow", Path(folder))
            holds &= hold(arguments.references / "physics.json", figures, moves_in_physics, arguments.renew)
        if arguments.only != "physics":
            figures = count_instructions(given or build_for_counting(), Path(folder))
            holds &= hold(arguments.references / "instructions.json", figures, moves_in_instructions, arguments.renew)
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"references.py: {error}")
