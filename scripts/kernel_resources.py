"""Tabulates what each GPU kernel uses: registers, shared memory, stack, spills and double precision.

    cmake --build --preset cuda --target winnow
    python3 scripts/kernel_resources.py cuda [NAME ...]

It compiles the preset's kernels again, for the first of its architectures. Names such as find_velo_tracks choose files.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from unity import commands_of_sources


@dataclass(frozen=True)
class Usage:
    symbol: str
    registers: int
    shared_bytes: int
    stack_bytes: int
    spilled_bytes: int
    double_instructions: int


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


def under_cuda(command: list[str], folder: Path, scratch: Path) -> list[Usage]:
    targets = [word for word in command if word.startswith("--generate-code")]
    architecture = f"-arch=sm_{number(r'compute_([0-9]+)', targets[0])}"
    command = [word for word in command if word not in targets]
    subprocess.run([*command, architecture, "--ptx", "-o", scratch / "code.ptx"], cwd=folder, check=True)
    assembler = [str(Path(command[0]).with_name("ptxas")), "--verbose", "--fmad=false", architecture, "code.ptx"]
    log = subprocess.run(assembler, cwd=scratch, check=True, capture_output=True, text=True).stderr
    bodies = {body.partition("(")[0]: body for body in (scratch / "code.ptx").read_text().split(".entry ")[1:]}
    return [
        Usage(
            symbol := section.partition("'")[0],
            number(r"Used (\d+) registers", section),
            number(r"(\d+) bytes smem", section),
            number(r"(\d+) bytes stack frame", section),
            number(r"(\d+) bytes spill stores", section),
            len(re.findall(r"^\s+[a-z][a-z0-9.]*\.f64", bodies[symbol], re.MULTILINE)),
        )
        for section in log.split("Compiling entry function '")[1:]
    ]


def under_hip(command: list[str], folder: Path, scratch: Path) -> list[Usage]:
    targets = [word for word in command if word.startswith(("--offload-arch", "--cuda-gpu-arch"))]
    command = [word for word in command if word not in [*targets[1:], "--cuda-host-only"]]
    subprocess.run([*command, "--cuda-device-only", "-S", "-w", "-o", scratch / "code.s"], cwd=folder, check=True)
    code, _, metadata = (scratch / "code.s").read_text().partition("amdhsa.kernels:")
    return [
        Usage(
            symbol := re.findall(r"\.symbol: +(\S+)\.kd", section)[0],
            number(r"\.vgpr_count: +(\d+)", section),
            number(r"\.group_segment_fixed_size: +(\d+)", section),
            number(r"\.private_segment_fixed_size: +(\d+)", section),
            4 * number(r"\.vgpr_spill_count: +(\d+)", section),
            len(re.findall(r"\bv_\w+_f64", code.partition(f"\n{symbol}:")[2].partition(".Lfunc_end")[0])),
        )
        for section in metadata.split("\n  - ")
        if ".symbol:" in section
    ]


def measure(preset: str, entry: dict[str, str]) -> list[Usage]:
    command = shlex.split(entry["command"])
    del command[command.index("-o") : command.index("-o") + 2]
    command.remove("-c")
    with tempfile.TemporaryDirectory() as scratch:
        return (under_cuda if preset == "cuda" else under_hip)(command, Path(entry["directory"]), Path(scratch))


def kernel_name(symbol: str) -> str:
    name = subprocess.run(["c++filt", symbol], check=True, capture_output=True, text=True).stdout
    name = name.replace("(anonymous namespace)::", "")
    if call := re.search(r"RunOn\w+<(?:[^,]*::)?(\w+), \S*Call(?:Run|<&\(?(.*))", name):
        return f"{call[1]}::{re.split(r'[(,]', call[2])[0].rpartition('::')[2]}" if call[2] else str(call[1])
    return str(re.findall(r"(\w+) ?>", name)[0]) if ">" in name else name.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("preset", choices=["cuda", "hip"])
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    root = Path(__file__).resolve().parents[1]
    database = root / "build" / arguments.preset / "compile_commands.json"
    if not database.exists():
        sys.exit(f"kernel_resources.py: build the {arguments.preset} preset first")

    kernels = {
        Path(entry["file"]).stem: entry
        for entry in commands_of_sources(database)
        if re.search(r" -x (cu|hip) ", entry["command"]) and " -o tests/" not in entry["command"]
    }
    if unknown := set(arguments.names) - set(kernels):
        parser.error(f"there is no kernel file {min(unknown)}; there are {', '.join(kernels)}")
    print(f"{'file':30}{'kernel':44}{'registers':>10}{'shared B':>10}{'stack B':>9}{'spilled B':>11}{'doubles':>9}")
    names = arguments.names or list(kernels)
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        results = workers.map(lambda name: measure(arguments.preset, kernels[name]), names)
        for name, usages in zip(names, results, strict=True):
            for it in usages:
                print(
                    f"{name:30}{kernel_name(it.symbol):44}{it.registers:10}{it.shared_bytes:10}{it.stack_bytes:9}"
                    f"{it.spilled_bytes:11}{it.double_instructions:9}"
                )


if __name__ == "__main__":
    main()
