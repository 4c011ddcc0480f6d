"""Runs clang-tidy on every source file, or on those named, as the first preset that has it compiles it.

Build the presets first. Files that are compiled alike are checked together, which saves reading their headers again.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from unity import ROOT, commands_of_sources, join

PRESETS = ["cpu", "emulated", "cuda", "hip"]
# Files that are checked under a second preset, to reach the headers and branches that only that back end compiles.
CHECKED_AGAIN = [
    ("emulated", "tests/backend/team_trials.cpp"),
    ("cuda", "device/backend/power.cpp"),
    ("hip", "device/backend/power.cpp"),
    ("hip", "device/backend/gpu/runtime_gpu.cpp"),
    ("hip", "device/kernel/digest.cpp"),
]


def flags_of_sources(preset: str) -> dict[Path, list[str]]:
    database = ROOT / "build" / preset / "compile_commands.json"
    if not database.exists():
        return {}
    flags: dict[Path, list[str]] = {}
    for entry in commands_of_sources(database):
        words = shlex.split(entry["command"])
        known_to_clang = [word for word in words[1 : words.index("-o")] if word != "-Wshadow=local"]
        flags.setdefault(Path(entry["file"]), known_to_clang)
    return flags


def makes_no_difference(flag: str) -> bool:
    """Whether files that differ in this flag can be checked together. The build has already checked their includes."""
    return flag.startswith(("-I", "-O", "-fPI", "-fno-tree", "-fsanitize", "-Wno-subobject", "-DBOOST_", "-DFMT_"))


def check(unit: Path, flags: list[str]) -> bool:
    # GCC finds shadowed names, and one file's may shadow another's here.
    # Clang also blames us for what libstdc++ 12 itself calls.
    extra = ["-Wno-shadow", "-Wno-deprecated-declarations", "-fno-caret-diagnostics", "-Qunused-arguments"]
    if "hip" in flags:
        extra.append("--cuda-host-only")
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit)]
    command += [f"--extra-arg={flag}" for flag in extra]
    process = subprocess.run([*command, "--", *flags], capture_output=True, check=False)
    sys.stdout.buffer.write(process.stdout + process.stderr)
    return process.returncode == 0


def main() -> None:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *(sys.argv[1:] or ["*.cpp"])]
    names = [name for name in subprocess.check_output(listing, cwd=ROOT, text=True).split() if name.endswith(".cpp")]
    if not names:
        sys.exit("scripts/tidy: no source file has such a name")
    builds = {preset: flags_of_sources(preset) for preset in PRESETS}
    wanted = [(next((it for it in PRESETS if ROOT / name in builds[it]), "cpu"), name) for name in names]
    wanted += [it for it in CHECKED_AGAIN if it[1] in names and it not in wanted]

    paths = defaultdict(list)
    folders: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for preset, name in wanted:
        if ROOT / name not in builds[preset]:
            sys.exit(f"scripts/tidy: {name} is in no preset that has been built, or not in {preset}")
        flags = builds[preset][ROOT / name]
        kind = tuple(flag for flag in flags if not makes_no_difference(flag))
        paths[kind].append(ROOT / name)
        folders[kind].update(flag for flag in flags if flag.startswith("-I"))

    cores = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", len(os.sched_getaffinity(0))))
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch, ThreadPoolExecutor(cores) as workers:
        checks = [
            workers.submit(check, unit, [*kind, f"-I{ROOT}", *sorted(folders[kind])])
            for number, kind in enumerate(paths)
            for unit in join(Path(scratch, str(number)), paths[kind])
        ]
    sys.exit(0 if all(it.result() for it in checks) else 1)


if __name__ == "__main__":
    main()
