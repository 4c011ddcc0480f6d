#!/usr/bin/env python3
"""Loops a file through a pipe, with junk after each copy, and checks the counts, the digest and the memory.

scripts/soak.py events.mdf [--events 1000000] [--threads 1 2] [options of winnow run]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

WINNOW = Path(__file__).resolve().parents[1] / "build" / "cpu" / "bin" / "winnow"
JUNK = b"not a record"
MEMORY_SAMPLES = 10
MAX_GROWTH = 1.05


def resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1000


def run(data: bytes, copies: int, options: list[str]) -> tuple[dict[str, Any], list[float]]:
    """The report, and the memory after each tenth of the input."""
    memory = []
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [str(WINNOW), "run", "--mdf", "-", "--output-file", "/dev/null", "--report", str(report), *options]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdin
            for copy in range(1, copies + 1):
                process.stdin.write(data)
                if copy % max(copies // MEMORY_SAMPLES, 1) == 0:
                    memory.append(resident_megabytes(process.pid))
        if not report.exists():
            sys.exit(f"{' '.join(command)} failed")
        return json.loads(report.read_text()), memory


def totals(report: dict[str, Any], times: int) -> dict[str, int]:
    counts = report["events"] | {name: line["events"] for name, line in report["lines"].items()}
    counts |= {key: report["input"][key] for key in ("bytes_read", "bytes_skipped")}
    return {key: count * times for key, count in counts.items()} | {"digest": int(report["digest"], 16) * times % 2**64}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--threads", nargs="+", default=["1", "2"])
    arguments, options = parser.parse_known_args()

    data = arguments.file.read_bytes() + JUNK
    once, _ = run(data, 1, options)
    copies = -(-arguments.events // once["events"]["read"])
    is_sound = True
    for threads in arguments.threads:
        report, memory = run(data, copies, [*options, "-t", threads])
        is_exact = totals(report, 1) == totals(once, copies)
        is_sound &= is_exact and max(memory[MEMORY_SAMPLES // 2 :]) <= MAX_GROWTH * max(memory[: MEMORY_SAMPLES // 2])
        print(f"-t {threads}: {report['events']}, digest {report['digest']}, {'exact' if is_exact else 'WRONG'}")
        print("  MB after each tenth:", *(f"{megabytes:.0f}" for megabytes in memory), flush=True)
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
