"""Runs the steps of a check within their time, and writes down each result as it comes."""

import json
import os
import shlex
import signal
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Word = str | int | Path


@dataclass
class Outcome:
    status: str
    output: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"


class Steps:
    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder = folder
        self.start = time.monotonic()
        self.deadline = self.start + seconds
        self.environment = dict(os.environ)
        self.results: dict[str, Any] = {
            "format_version": 1,
            "seconds": 0,
            "machine": {},
            "checks": [],
            "scans": [],
            "array_megabytes_per_second": None,
        }
        folder.mkdir(parents=True, exist_ok=True)
        self.log = folder / "log.txt"
        self.log.write_text("")
        self.save()

    def save(self) -> None:
        self.results["seconds"] = round(time.monotonic() - self.start)
        draft = self.folder / "results.json.new"
        draft.write_text(json.dumps(self.results))
        draft.replace(self.folder / "results.json")

    def note(self, name: str, status: str) -> None:
        print(f"{name:78}{status}", flush=True)
        self.results["checks"].append({"name": name, "status": status})
        self.save()

    def require(self, name: str, holds: bool) -> None:
        self.note(name, "passed" if holds else "failed")

    def have_all_passed(self) -> bool:
        return all(check["status"] in ("passed", "skipped", "not available") for check in self.results["checks"])

    def attempt(self, command: Sequence[Word], limit_s: float, **variables: str) -> Outcome:
        """Runs a command, whose output goes straight into the log."""
        limit_s = min(limit_s, self.deadline - time.monotonic())
        if limit_s <= 0:
            return Outcome("no time left")
        words = list(map(str, command))
        with self.log.open("ab", buffering=0) as log:
            settings = [f"{name}={value}" for name, value in variables.items()]
            log.write(f"== {shlex.join(settings + words)}\n".encode())
            output_start = log.tell()
            process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.environment | variables,
                start_new_session=True,
            )
        try:
            status = "passed" if process.wait(limit_s) == 0 else "failed"
        except subprocess.TimeoutExpired:
            status = "timed out"
        finally:
            # Kill its children too: what a profiler has started would hold on to the card.
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        return Outcome(status, self.log.read_bytes()[output_start:].decode(errors="replace"))

    def check(self, name: str, command: Sequence[Word], limit_s: float, **variables: str) -> Outcome:
        outcome = self.attempt(command, limit_s, **variables)
        self.note(name, outcome.status)
        return outcome
