"""What scripts/run, scripts/install and a portable wheel choose, on machines that are made up of stand-in programs."""

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

BASICS = ["bash", "cat", "cp", "dirname", "env", "mkdir", "nproc", "paste", "rm", "sort", "tr", "uname"]
NOTED = 'echo "${0##*/} $*" >>"$HOME/calls"'
MICROMAMBA = f'{NOTED}; mkdir -p build/conda/bin; cp "$HOME/cmake" build/conda/bin'


@pytest.fixture
def machine(tmp_path):
    """Runs scripts/run with these programs and the shell's tools alone. Gives the process and the programs' calls."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")

    def program(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    # The machine is not Debian 12, whatever this one is.
    program(tmp_path / "bin/grep", f'case "$*" in *os-release) exit 1;; esac; exec {shutil.which("grep")} "$@"')
    program(tmp_path / "cmake", NOTED)
    for name in BASICS:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    for preset in ("cpu", "cuda", "hip"):
        program(tmp_path / "build" / preset / "bin/winnow", 'echo "$0 $*" >>"$HOME/calls"')

    def run(programs, **variables):
        for name, text in programs.items():
            program(tmp_path / "bin" / name, text)
        (tmp_path / "calls").write_text("")
        env = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path)} | variables
        process = subprocess.run([tmp_path / "scripts/run"], env=env, capture_output=True, text=True, check=False)
        return process, (tmp_path / "calls").read_text()

    return run


@pytest.mark.parametrize(
    ("programs", "preset", "reason", "option"),
    [
        ({}, "cpu", "no GPU", ""),
        ({"nvidia-smi": "echo NVIDIA-SMI has failed; exit 9", "nvcc": ""}, "cpu", "no GPU", ""),
        ({"nvidia-smi": "echo 9.0"}, "cpu", "is not on the PATH", ""),
        ({"nvidia-smi": "echo 9.0; echo 8.6; echo 9.0", "nvcc": ""}, "cuda", "NVIDIA", "ARCHITECTURES=86;90\n"),
        ({"nvidia-smi": "echo 9.0", "nvcc": "", "cmake": '[ "$2" != cuda ]'}, "cpu", "cuda build failed", ""),
        ({"rocm_agent_enumerator": "echo gfx000", "hipcc": ""}, "cpu", "no GPU", ""),
        ({"rocm_agent_enumerator": "echo gfx000; echo gfx90a", "hipcc": ""}, "hip", "AMD", "ARCHITECTURES=gfx90a\n"),
    ],
    ids=range(7),
)
def test_a_gpu_is_used_if_it_can_be(machine, programs, preset, reason, option):
    process, calls = machine({"cmake": NOTED, "micromamba": MICROMAMBA} | programs)
    assert process.returncode == 0, process.stderr
    assert f"The {preset} back end ran" in process.stdout and reason in process.stdout
    assert f"build/{preset}/bin/winnow check" in calls and option in calls and "micromamba" not in calls


def test_a_back_end_that_is_asked_for_is_built_for_the_card_or_not_at_all(machine):
    programs = {"cmake": NOTED, "nvidia-smi": "echo 8.6"}
    assert (
        "--preset cuda --log-level=WARNING -DWINNOW_CUDA_ARCHITECTURES=86\n"
        in machine(programs, WINNOW_PRESET="cuda")[1]
    )
    assert "ARCHITECTURES" not in machine(programs, WINNOW_PRESET="cpu")[1]
    assert machine({"cmake": '[ "$2" != cuda ]'}, WINNOW_PRESET="cuda")[0].returncode == 1


def test_a_machine_that_cannot_build_gets_one_environment(machine):
    process, calls = machine({"cmake": "exit 1"})
    assert (process.returncode, calls) == (1, "") and "micromamba" in process.stderr
    for creations in (1, 0):
        process, calls = machine({"micromamba": MICROMAMBA})
        assert (process.returncode, calls.count("micromamba create")) == (0, creations) and "cmake --build" in calls


@pytest.mark.parametrize(
    ("processor", "folder"), [("zen3", "winnow"), ("icelake", "x86_64_v4"), ("neoverse_n1", "winnow")]
)
def test_a_portable_wheel_takes_the_best_build_that_the_processor_runs(tmp_path, processor, folder):
    shutil.copy(ROOT / "integration/python/winnow_command.py", tmp_path)
    (tmp_path / "winnow/builds/x86_64_v4").mkdir(parents=True)
    script = f"""import archspec.cpu, winnow_command
archspec.cpu.host = lambda: archspec.cpu.TARGETS["{processor}"]
print(winnow_command.best_build().name, end="")"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == folder
