"""The scripts that prepare for a GPU, as far as they go without one."""

import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.fixture(scope="module")
def archive(build):
    build("cpu"), build("emulated")
    subprocess.run([ROOT / "scripts/gpu-check", "emulated", "--as-built"], check=True)
    return ROOT / "build/gpu-check-emulated.tar.gz"


class Bundle:
    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "gpu-check"
        (folder / "tools").mkdir()

    def script(self, path, text):
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    def tool(self, name, text):
        self.script(self.folder / "tools" / name, text)

    def before_the_program(self, text):
        program = self.path / "bin/winnow"
        self.script(program, f'{text}\nexec "{program.rename(program.with_name("real"))}" "$@"')

    def run(self, parts, *options, status=0):
        """Gives the checks' statuses. The whole of results.json is in `results`."""
        env = os.environ | {"PATH": f"{self.folder / 'tools'}:{os.environ['PATH']}", "ROCM_PATH": str(self.folder)}
        command = ["gpu-check/run", "out put", "1", "--only", parts, *options]
        process = subprocess.run(command, cwd=self.folder, env=env, check=False)
        self.results = json.loads((self.folder / "out put/results.json").read_text())
        statuses = {check["name"]: check["status"] for check in self.results["checks"]}
        assert process.returncode == status, (statuses, (self.folder / "out put/log.txt").read_text()[-2000:])
        return statuses


@pytest.fixture
def bundle(archive, tmp_path):
    subprocess.run(["tar", "--extract", "--file", archive], cwd=tmp_path, check=True)
    return Bundle(tmp_path)


def test_the_bundle_checks_and_measures_the_emulated_back_end(archive, bundle):
    assert archive.stat().st_size < 40e6
    for name in ("algorithms", "selections"):  # ctest runs them, and they are slow
        (bundle.path / "tests" / name).unlink()
    statuses = bundle.run("bus,digests,speed,tests,scans")
    assert set(statuses.values()) == {"passed"}
    for case in ("hlt1_pp", "calo_topological", "super-pixels", "the Run 3 readout", "an overflow"):
        assert f"{case} has the CPU's digests" in statuses
    assert {"an event was retried", "a luminosity event has the CPU's bytes", "arrays tests"} <= set(statuses)

    machine, scans = bundle.results["machine"], bundle.results["scans"]
    assert (machine["libraries"], machine["workaround"]) == ({}, {})
    assert min(machine["copy_gigabytes_per_second"].values()) > 0
    assert min(bundle.results["array_megabytes_per_second"].values()) > 0
    assert {scan["team_size"] for scan in scans} == {0, 64, 256}
    assert {scan["streams"] for scan in scans} == {1, 2, 4, 16, 32}
    assert len({(scan["report"]["sequence"], scan["report"]["digest"]) for scan in scans}) == 4
    timed = {step for scan in scans for step in scan["report"]["algorithm_microseconds"]}
    assert timed >= {"find_velo_tracks", "find_block_clusters", "split_clusters"}


def test_a_failed_smoke_test_is_repeated_and_a_wrong_digest_fails(bundle):
    bundle.before_the_program(
        '[ "$WINNOW_GRAPHS" = 0 ] || exit 1\n[ "$1" = bench ] && set -- "$@" --set fit_velo_tracks.hit_error=0.02'
    )
    statuses = bundle.run("speed", status=1)
    assert [status for name, status in statuses.items() if name.startswith("smoke")] == ["failed", "failed", "passed"]
    assert bundle.results["machine"]["workaround"] == {"WINNOW_GRAPHS": "0"}
    assert [status for name, status in statuses.items() if name.startswith("bench")] == ["failed"] * 4
    assert bundle.results["scans"] == []


def test_a_tool_that_refuses_the_device_is_skipped_and_a_finding_is_not(bundle):
    bundle.tool("compute-sanitizer", '[ "$2" = memcheck ] && echo Invalid write || echo Device not supported; exit 1')
    bundle.tool("ncu", 'while [ "$1" != --log-file ]; do shift; done; echo Kernel >"$2"; shift 2; exec "$@"')
    statuses = bundle.run("sanitizers,profile", status=1)
    tools = [statuses[f"{tool} of hlt1_pp"] for tool in ("memcheck", "racecheck", "ncu")]
    assert tools == ["failed", "skipped", "passed"]
    assert (bundle.folder / "out put/ncu.csv").read_text() == "Kernel\n"


def test_results_are_written_as_they_come_and_a_hang_ends_in_time(bundle):
    bundle.before_the_program('cp "out put/results.json" so-far.json; sleep 1000')
    bundle.script(bundle.path / "bin/winnow-cpu", "")
    statuses = bundle.run("speed", "--seconds", "5", status=1)
    assert list(statuses.values()) == ["passed", "timed out", *["no time left"] * 3, "not run"]
    assert len(json.loads((bundle.folder / "so-far.json").read_text())["checks"]) == 1


def test_only_libraries_that_the_machine_lacks_are_lent(bundle):
    """A test program needs a library of the bundle's, and a HIP runtime of another number than the machine's."""

    def link(output, source, *options):
        output.parent.mkdir(exist_ok=True)
        subprocess.run(["cc", "-xc", "-", "-xnone", "-o", output, *options], input=source, text=True, check=True)

    rare, runtime = bundle.path / "lib/librare.so.1", bundle.folder / "lib/libamdhip64.so.1006"
    link(rare, "int rare(void) { return 1; }", "-shared", "-Wl,-soname,librare.so.1")
    link(runtime, "int runtime(void) { return 1; }", "-shared", "-Wl,-soname,libamdhip64.so.1005")
    for program in bundle.path.glob("tests/*"):
        bundle.script(program, "echo {}")
    link(bundle.path / "tests/rare", "int rare(), runtime(); int main() { return rare() - runtime(); }", rare, runtime)
    (bundle.path / "lib/libstdc++.so.6").write_text("too old for the driver")

    assert bundle.run("tests")["rare tests"] == "passed"
    assert bundle.results["machine"]["libraries"] == {"librare.so.1": str(rare), "libamdhip64.so.1005": str(runtime)}


@pytest.mark.parametrize("preset", ["cuda", "hip"])
def test_a_kernels_resources_are_tabulated(build, preset):
    build(preset)
    command = [sys.executable, ROOT / "scripts/kernel_resources.py", preset, "decode_ut"]
    _, row = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    file, kernel, registers, shared, _, _, doubles = row.split()
    assert (file, kernel, doubles) == ("decode_ut", "UtDecoder", "0")
    assert int(registers) > 0
    assert int(shared) > 0
