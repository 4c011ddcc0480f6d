"""The beam is found in each event, wherever the conditions put it."""

import math
import shutil
import struct

import pytest


@pytest.fixture(scope="module")
def check(build, tmp_path_factory):
    """The report on events whose beam is at `true`, with conditions that put it at `stated`."""
    cpu, folder = build("cpu"), tmp_path_factory.mktemp("beam")
    cpu("geometry", "--output", folder / "geometry")

    def geometry(beam):
        path = folder / f"geometry {beam}"
        if not path.exists():
            shutil.copytree(folder / "geometry", path)
            (path / "beamline.bin").write_bytes(struct.pack("<2f", *beam))
        return path

    def run(true, stated, *options, program=cpu):
        events = folder / f"{true}.mdf"
        if not events.exists():
            cpu("simulate", "-n", 120, "--seed", 5, "-g", geometry(true), "--output-file", events)
        return program.report(folder, "check", "--mdf", events, "-g", geometry(stated), *options)

    return run


@pytest.mark.parametrize(("distance", "degrees"), [(0.1, 0), (0.3, 90), (1, 200), (2, 0), (2, 135), (2, 270)])
def test_stale_conditions_change_neither_vertices_nor_rate(check, distance, degrees):
    stated = distance * math.cos(math.radians(degrees)), distance * math.sin(math.radians(degrees))
    right, stale = check((0, 0), (0, 0)), check((0, 0), stated)
    for figure, tolerance in ("pv_efficiency_strict", 0.01), ("long_efficiency", 0.003), ("long_ghost_rate", 0.003):
        assert stale["physics"][figure]["value"] == pytest.approx(right["physics"][figure]["value"], abs=tolerance)
    assert abs(stale["events"]["accepted"] - right["events"]["accepted"]) <= 1
    assert math.hypot(stale["beam"]["x"], stale["beam"]["y"]) < 0.01
    assert right["warnings"] == []
    (warning,) = stale["warnings"]
    assert "the beam is not where" in warning


def test_a_beam_off_the_axis_is_measured_and_adds_no_ghosts(check):
    centred, moved = check((0, 0), (0, 0)), check((1.2, -0.6), (1.2, -0.6))
    assert (moved["beam"]["x"], moved["beam"]["y"]) == pytest.approx((1.2, -0.6), abs=0.01)
    assert moved["physics"]["long_ghost_rate"]["value"] < centred["physics"]["long_ghost_rate"]["value"] + 0.007
    assert moved["warnings"] == []


@pytest.mark.parametrize("preset", ["one-lane", "emulated", "sanitize"])
def test_every_back_end_finds_the_same_beam(check, build, preset):
    options = [(0, 0), (1.5, -1), "-n", 3, "--sequence", "velo"]
    assert check(*options, program=build(preset))["digest"] == check(*options)["digest"]


def test_a_beam_beyond_reach_gives_a_warning(check):
    (warning,) = check((0, 0), (8, 0), "-n", 10, "--sequence", "velo")["warnings"]
    assert "few Velo tracks form vertices" in warning


def test_the_tilt_holds_everywhere_and_the_crossing_angles_in_the_gas_cell(build, tmp_path):
    cpu, geometry = build("cpu"), tmp_path / "geometry"
    cpu("geometry", "--output", geometry)

    def found(events, tilt, crossing_urad):
        variance_z = 2500
        covariance = [1e-3, 0, 1e-3, tilt * variance_z, -tilt * variance_z, variance_z]
        content = struct.pack("<I11f", 2, 0, 0, 0, *covariance, crossing_urad, -crossing_urad)
        (geometry / "beamline.bin").write_bytes(content)
        report = cpu.report(tmp_path, "check", "--mdf", events, "-g", geometry, "--sequence", "hlt1_pp_smog2")
        return report["physics"]["pv_efficiency"]["value"]

    gas, beams = tmp_path / "gas.mdf", tmp_path / "beams.mdf"
    cpu("simulate", "-n", 12, "--pile-up", 3, "--gas", 2, "--beam", "tx=0.003,ty=-0.003", "--output-file", gas)
    cpu("simulate", "-n", 6, "--output-file", beams)
    assert found(gas, 0.003, 0) > found(gas, 0, 0) + 0.15
    assert found(gas, 0.002, 2000) > found(gas, 0.002, 0) + 0.1
    assert found(beams, 0, 6000) == found(beams, 0, 0) == found(beams, math.nan, math.nan)
