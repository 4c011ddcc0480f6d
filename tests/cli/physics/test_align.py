"""`winnow align`, on about the fewest events that it takes."""

import json
import re
import shutil

import numpy as np
import pytest
from browser import drawn
from manual import example

EVENTS = 1200
# Quiet events need fewer passes.
SAMPLE = ["--pile-up", 3, "-n", EVENTS]
HALF_SHIFT, BEAM, DEAD_SENSOR, HOT_CELL = 0.12, {"x": 0.4, "y": -0.3}, 81, 0x48808
FAULTS = [
    *("--move", f"velo_half:1:x={HALF_SHIFT}"),
    *("--move", "velo_module:all:x=~0.025,y=~0.025"),
    *("--move", "scifi_module:all:x=~0.4"),
    *("--beam", f"x={BEAM['x']},y={BEAM['y']}"),
    *("--dead", f"velo_sensor:{DEAD_SENSOR}"),
    *("--hot", f"scifi_cell:{HOT_CELL}"),
]
CHANGED_FILES = {"velo_geometry.bin", "beamline.bin", "ut_geometry.bin", "scifi_geometry.bin"}
REPORTS = {"alignment.json", "alignment.html"}


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.fixture(scope="module")
def folder(cpu, tmp_path_factory):
    """Has events.mdf, the geometry that they record, and the true one."""
    folder = tmp_path_factory.mktemp("align")
    cpu("simulate", *SAMPLE, *FAULTS, "--output-file", folder / "events.mdf")
    cpu("geometry", "--output", folder / "geometry")
    cpu("geometry", *FAULTS, "--output", folder / "true")
    return folder


@pytest.fixture(scope="module")
def report(cpu, folder):
    """Runs the manual's example, which writes the folder `aligned`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for line in example("alignment.md", "winnow align").splitlines():
            cpu(*line.split()[1:])
    return json.loads((folder / "aligned" / "alignment.json").read_text())


@pytest.fixture(scope="module")
def checks(cpu, folder, report):
    check = ["check", "--mdf", folder / "events.mdf", "--sequence", "tracking"]
    return [cpu.report(folder, *check, "-g", folder / name) for name in ("geometry", "aligned", "true")]


def figures(checks, name):
    return [check["physics"][name]["value"] for check in checks]


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_the_tracks_and_vertices_are_restored(checks):
    before, after, true = figures(checks, "long_efficiency")
    assert before + 0.03 < after > true - 0.015
    _, after, true = figures(checks, "long_dp_over_p_resolution")
    assert after < 1.1 * true
    for name in ("pv_x_resolution_mm", "pv_z_resolution_mm"):
        before, after, true = figures(checks, name)
        assert before / 2 > after < 1.2 * true


def test_a_run_warns_before_and_not_after(checks):
    before, after, true = (check["warnings"] for check in checks)
    (warning,) = (line for line in before if "`winnow align`" in line)
    assert all(part in warning for part in ("Velo's halves", "Velo's modules", "SciFi's modules"))
    assert "UT" not in warning
    assert any("the beam is not where" in line for line in before)
    assert after == true == [f"{EVENTS} of {EVENTS} events have absent Velo boards"]


def test_the_movements_are_the_true_ones(report, folder):
    true = json.loads((folder / "true" / "imperfections.json").read_text())["moved"]

    def shifts(kind):
        rows = (row for row in report["movements"] if (row["kind"], row["movement"]) == (kind, "x"))
        return {row["number"]: row["value"] for row in rows if row["tracks"] > 200}

    halves = shifts("velo_half")
    assert halves[1] - halves[0] == pytest.approx(HALF_SHIFT, abs=0.02)
    for kind, fewest in [("velo_module", 40), ("scifi_module", 50)]:
        pairs = np.array([(value, true[kind][str(number)]["x"]) for number, value in shifts(kind).items()])
        assert len(pairs) > fewest
        assert np.corrcoef(pairs.T)[0, 1] > 0.8


def test_what_has_too_few_tracks_is_left_alone(report):
    lonely = {(row["value"], row["error"]) for row in report["movements"] if row["tracks"] < 30}
    assert lonely == {(0, 0)}


def test_the_beam_is_found(report):
    # The whole Velo may slide with the beam, which no track can tell.
    for axis, offset in BEAM.items():
        assert (report["beam"][axis]["before"], report["beam"][axis]["value"]) == (0, pytest.approx(offset, abs=0.05))


def test_dead_and_hot_channels_are_listed(report):
    (dead,), (hot,) = report["dead"], report["hot"]
    assert (dead["kind"], dead["number"], dead["channels"]) == ("velo_module", DEAD_SENSOR // 4, 768 * 256)
    assert dead["first_lhcbid"] % 2**28 == DEAD_SENSOR << 18
    assert (hot["kind"], hot["first_lhcbid"] % 2**28, hot["channels"]) == ("scifi_module", HOT_CELL, 1)
    assert 0.9 * EVENTS < hot["hits"] <= EVENTS


def test_the_folder_is_whole(report, folder):
    old, new = folder / "geometry", folder / "aligned"
    assert names_in(new) == names_in(old) | REPORTS
    assert {name for name in names_in(old) if (old / name).read_bytes() != (new / name).read_bytes()} == CHANGED_FILES
    assert report["events"] == {"used": EVENTS, "flagged": 0}


def test_the_page_has_every_part(report, folder, tmp_path):
    text = drawn(shutil.copyfile(folder / "aligned" / "alignment.html", tmp_path / "page.html"))
    headings = [heading.split(":")[0] for heading in re.findall("<h2>(.*?)</h2>", text)]
    assert headings == ["Mean residuals", "Movements", "Hit efficiencies", "Dead channels", "Hot channels", "Passes"]
    assert text.count("<circle") > sum(row["error"] > 0 for row in report["movements"])
    assert not re.search("NaN|undefined|Infinity", text)


def test_python_writes_a_period_and_does_a_good_detector_no_harm(cpu, package, folder, checks, tmp_path):
    geometry = shutil.copytree(folder / "true", tmp_path / "geometry")
    events = folder / "events.mdf"
    report = package.align(events, geometry / "run-1", geometry, progress=False)
    assert names_in(geometry / "run-1") == CHANGED_FILES | REPORTS
    assert report == json.loads((geometry / "run-1" / "alignment.json").read_text())
    assert report["has_settled"]

    again, true = cpu.report(tmp_path, "check", "--mdf", events, "--sequence", "tracking", "-g", geometry), checks[2]
    assert (again["digest"] != true["digest"], again["warnings"]) == (True, true["warnings"])
    after, before = figures([again, true], "long_efficiency")
    assert after > before - 0.003

    with pytest.raises(RuntimeError, match="too few events"):
        package.align(events, tmp_path / "few", events=5, progress=False)


def test_too_few_events_are_refused(cpu, folder, tmp_path):
    problem = cpu.problem("align", "--mdf", folder / "events.mdf", "-n", 20, "--output", tmp_path / "out", status=1)
    assert problem == "winnow: too few events to align: 20 can be used, and it takes 200"
    assert names_in(tmp_path) == set()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--pile-up 0", "too few tracks to align: 200 events have 0 good long tracks, and it takes 3000"),
        ("--pile-up 1 --magnet-off", "the magnet's field seems to be off"),
        ("--pile-up 0 --open-velo 27", "ODIN says that the Velo is open"),
    ],
    ids=["no tracks", "no field", "open Velo"],
)
def test_useless_events_are_refused(cpu, tmp_path, options, cause):
    cpu("simulate", "-n", 200, *options.split(), "--output-file", tmp_path / "events.mdf")
    assert cause in cpu.problem("align", "--mdf", tmp_path / "events.mdf", "--output", tmp_path / "out", status=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin"])
def test_a_pipe_is_refused(cpu, tmp_path, pipe):
    assert "not in a pipe" in cpu.problem("align", "--mdf", pipe, "--output", tmp_path / "out", status=2)
    assert names_in(tmp_path) == set()


@pytest.mark.parametrize(
    ("present", "output", "cause"),
    [
        ("polarity.bin", ".", "already holds polarity.bin, which would be overwritten"),
        ("alignment.html", ".", "already holds alignment.html, which would be overwritten"),
        ("file", "file", "is not a folder"),
        ("file", "file/out", "is no writable folder"),
    ],
)
def test_an_output_that_is_in_the_way_is_refused_at_once(cpu, folder, tmp_path, present, output, cause):
    (tmp_path / present).write_text("mine")
    process = cpu("align", "--mdf", folder / "events.mdf", "--output", tmp_path / output, status=2)
    assert (cause in process.stderr, process.stdout) == (True, "")
    assert (names_in(tmp_path), (tmp_path / present).read_text()) == ({present}, "mine")
