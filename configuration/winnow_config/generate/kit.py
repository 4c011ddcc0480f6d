"""The headers and compiler commands that come with winnow, and a cache of what they have built."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ..errors import ConfigurationError

_SHOWN_BYTES = 4000  # of a compiler's complaints


def digest(texts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for text in texts:
        total.update(hashlib.sha256(os.fsencode(text)).digest())
    return total.hexdigest()[:24]


def call(command: list[str], what: str) -> str:
    if not shutil.which(command[0]):
        raise ConfigurationError(
            f"{what} needs the compiler {command[0]}; install it, or name another in CXX, CUDACXX or HIPCXX"
        )
    process = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if process.returncode != 0:
        sys.stderr.write(process.stderr[:_SHOWN_BYTES])
        first = next((line for line in process.stderr.splitlines() if "error" in line), "")
        raise ConfigurationError(f"{what} does not compile: {first}")
    return process.stdout


class Kit:
    """`folder` is one that cmake/kit.cmake has filled."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.commands = json.loads((folder / "commands.json").read_text(encoding="utf-8"))

    def command(self, role: str) -> list[str]:
        """For a `host` source, a `kernel` source, or to `link` a library."""
        entry = self.commands[role]
        found = entry["compiler"] if Path(entry["compiler"]).exists() else Path(entry["compiler"]).name
        return [
            os.environ.get(entry["variable"]) or found,
            *filter(None, entry["flags"]),
            f"-I{self.folder / 'include'}",
        ]

    @cached_property
    def _fingerprint(self) -> str:
        folders = os.walk(self.folder / "include", followlinks=True)
        headers = sorted(Path(folder, name) for folder, _, names in folders for name in names if name.endswith(".h"))
        # Machines with different processors or compilers may share a home folder.
        machine = call([self.command("host")[0], "-march=native", "-dM", "-E", "-xc++", os.devnull], "a sequence file")
        return digest([*sorted(machine.splitlines()), *(path.read_bytes() for path in headers)])

    @cached_property
    def cache(self) -> Path:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "winnow"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def path_of(self, command: list[str], text: str, suffix: str) -> Path:
        return self.cache / f"{digest([self._fingerprint, *command, text])}{suffix}"

    def build(self, command: list[str], text: str, suffix: str, what: str) -> Path:
        """Runs the command on a source with this text, if it has any, unless the result is in the cache."""
        path = self.path_of(command, text, suffix)
        if not path.exists():
            # Other processes may be building the same file.
            with tempfile.TemporaryDirectory(dir=self.cache) as folder:
                source, built = Path(folder, "source.cpp"), Path(folder, path.name)
                source.write_text(text, encoding="utf-8")
                call([*command, *([str(source)] if text else []), "-o", str(built)], what)
                built.replace(path)
        return path

    def link(self, path: Path, target: Path) -> None:
        """Makes one name in the cache stand for another."""
        with tempfile.TemporaryDirectory(dir=self.cache) as folder:
            made = Path(folder, path.name)
            made.symlink_to(target.name)
            made.replace(path)
