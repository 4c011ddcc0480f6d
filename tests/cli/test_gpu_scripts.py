"""The scripts that prepare for a GPU, as far as they go without one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_the_bundle_checks_and_measures_the_emulated_back_end(build, tmp_path):
    build("cpu"), build("emulated")
    subprocess.run([ROOT / "scripts/gpu-check", "emulated"], check=True)
    archive = ROOT / "build/gpu-check-emulated.tar.gz"
    assert archive.stat().st_size < 40e6
    subprocess.run(["tar", "--extract", "--file", archive], cwd=tmp_path, check=True)

    status = subprocess.run(["gpu-check/run", "out put", "1"], cwd=tmp_path, check=False).returncode
    results = json.loads((tmp_path / "out put/results.json").read_text())
    statuses = {check["name"]: check["status"] for check in results["checks"]}
    assert statuses["hlt1_pp has the CPU's digests"] == statuses["algorithms tests"] == "passed"
    assert statuses["arrays tests"] == "passed"
    assert min(results["array_megabytes_per_second"].values()) > 0
    assert statuses["memcheck"] == "not available"
    assert status == 0, statuses
    assert {scan["team_size"] for scan in results["scans"]} == {0, 32, 64, 128, 256}
    assert len({(scan["report"]["sequence"], scan["report"]["digest"]) for scan in results["scans"]}) == 4
    assert statuses["calo_topological has the CPU's digests"] == "passed"
    timed = {step for scan in results["scans"] for step in scan["report"]["algorithm_microseconds"]}
    assert timed >= {"find_velo_tracks", "find_block_clusters", "split_clusters"}


@pytest.mark.parametrize("preset", ["cuda", "hip"])
def test_a_kernels_resources_are_tabulated(build, preset):
    build(preset)
    command = [sys.executable, ROOT / "scripts/kernel_resources.py", preset, "decode_ut"]
    _, row = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    file, kernel, registers, shared, _, _, doubles = row.split()
    assert (file, kernel, doubles) == ("decode_ut", "UtDecoder", "0")
    assert int(registers) > 0
    assert int(shared) > 0
