"""Users' own algorithms: the example of docs/extending.md, and the walk-through of the first release."""

import json
import os
import re
import shutil
import subprocess
import sys

import awkward as ak
import pytest
from conftest import ROOT, Winnow

EXAMPLE = ROOT / "examples" / "strange_tracks"


def copy_source(to):
    to.mkdir()
    for path in ROOT.iterdir():
        if path.is_dir() and path.name != "build" and not path.name.startswith("."):
            shutil.copytree(path, to / path.name)
    for name in ("CHANGELOG.md", "CMakeLists.txt", "CMakePresets.json", "CONTRIBUTING.md", "LICENSE", "README.md"):
        shutil.copy2(ROOT / name, to)


def test_the_first_releases_walk_through_makes_a_line_that_fires_and_installs(build, sample, tmp_path):
    """In a copy of the source, which goes after installing. With ccache, little but the page's own code is compiled."""
    original_cache = (build("cpu").path.parents[1] / "CMakeCache.txt").read_text()
    events = sample("minbias-2023")
    page = (ROOT / "tests/released/b3c0426/extending.md").read_text()
    source = tmp_path / "winnow"
    copy_source(source)
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(files) == 4
    for name, text in files:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text)

    work = tmp_path / "work"
    work.mkdir()

    def run(*command, cwd=source):
        process = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
        assert process.returncode == 0, process.stdout + process.stderr

    # The options of the original build, so that ccache recognises its objects.
    options = re.findall(r"^WINNOW_(?:WERROR|CPU_ARCHITECTURE):.*", original_cache, re.MULTILINE)
    run("cmake", "--preset", "cpu", "-DWINNOW_TESTS=OFF", *(f"-D{option}" for option in options))
    run("cmake", "--build", "--preset", "cpu", "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2"))
    run("cmake", "--install", "build/cpu", "--prefix", tmp_path / "prefix")
    shutil.rmtree(source)
    winnow = tmp_path / "prefix" / "bin" / "winnow"
    run(winnow, "simulate", "--process", "b2jpsik", "-n", "10", "--output-file", "a.mdf", cwd=work)
    run(winnow, "run", "--mdf", "a.mdf", "--output-file", "b.mdf", cwd=work)
    assert (work / "b.mdf").stat().st_size > 0

    def fired(*settings):
        run(winnow, "run", *events, "--sequence", "material", "--report", "r.json", *settings, cwd=work)
        return json.loads((work / "r.json").read_text())["lines"]["Hlt1MaterialTrack"]["events"]

    assert 0 < fired(*re.search(r"^--set .*", page, re.MULTILINE)[0].split()) < fired()
    assert fired("--set", "Hlt1MaterialTrack.min_distance=1000") == 0
    assert fired("--set", "measure_axis_distances.min_slope=100") == 0


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """The example's sequence file, in a copy outside the tree."""
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("outside") / "mine") / "strange_tracks.py"


def installed(program, folder):
    subprocess.run(["cmake", "--install", program.path.parents[1], "--prefix", folder], check=True, capture_output=True)
    copy = Winnow(program.preset)
    copy.path = folder / "bin" / "winnow"
    return copy


def test_the_manual_shows_the_example_as_it_is():
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", (ROOT / "docs/extending.md").read_text(), re.M | re.S)
    assert len(files) == 3
    assert all(text == (EXAMPLE / name).read_text() for name, text in files)


def test_the_example_runs_with_an_installed_winnow_and_has_one_digest(build, mine, signal_file, tmp_path):
    options = ["run", "--mdf", signal_file, "--sequence", mine, "-n", 30]
    programs = [installed(build(preset), tmp_path / preset) for preset in ("cpu", "emulated")]
    on_cpu, emulated = (program.report(tmp_path, *options) for program in programs)
    assert on_cpu["digest"] == emulated["digest"]
    assert on_cpu["histograms"]["beam_distance_mm"] == emulated["histograms"]["beam_distance_mm"]
    assert 0 < on_cpu["lines"]["Hlt1StrangeTracks"]["events"] < 30
    flat = programs[0].report(tmp_path, *options, "--set", "score_strange_tracks.min_slope=100")
    assert flat["events"]["accepted"] == 0


@pytest.mark.parametrize("preset", ["cuda", "hip"])
def test_the_example_compiles_and_loads_for_a_gpu(build, preset, mine, tmp_path):
    shown = installed(build(preset), tmp_path)("sequences", mine).stdout
    assert "score_strange_tracks.min_slope = 0.01" in shown


def test_its_columns_join_the_velo_tracks_and_its_network_has_learnt(package, mine, signal_file):
    events = package.run(signal_file, sequence=mine, truth=True, tables=["velo_states"])
    tracks = events.velo_tracks
    beam = events.table_velo_states_beam.value
    x, y = tracks.x - beam[:, 0], tracks.y - beam[:, 1]
    expected = abs(x * tracks.ty - y * tracks.tx) / (tracks.tx**2 + tracks.ty**2 + 1e-8) ** 0.5
    assert ak.max(abs(tracks.beam_distance - expected)) < 1e-3
    fires = ak.sum((tracks.hit_count >= 4) & (tracks.strange_score > 0.5), axis=1) >= 2
    assert ak.all(fires == events.decisions.Hlt1StrangeTracks)
    matched = tracks[tracks.true_particle >= 0]
    is_from_ks = events.true_particles.mother_pid[matched.true_particle] == 310
    assert ak.mean(matched.strange_score[is_from_ks]) > 3 * ak.mean(matched.strange_score[~is_from_ks])


def test_a_new_network_is_refused_until_the_trainer_has_made_its_weights(build, mine, signal_file, tmp_path):
    winnow = build("cpu")
    weights = mine.with_name("network_strange_tracks.json")
    kept = weights.rename(tmp_path / "kept")
    try:
        run = ["run", "--mdf", signal_file, "--sequence", mine]
        assert "the network strange_tracks has no weights" in winnow(*run, status=2).stderr
        options = ["--winnow", winnow.path, "--sequence", mine, "--only", "strange_tracks", "--steps", "300"]
        train = [sys.executable, ROOT / "scripts/train.py", *options, "--output", tmp_path / "trained", signal_file]
        subprocess.run(train, check=True, capture_output=True)
        assert winnow.report(tmp_path, *run, "--parameters", tmp_path / "trained")["events"]["read"] == 120
    finally:
        kept.rename(weights)


def test_a_mistake_in_a_users_kernel_is_shown_with_its_line(build, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "mine")
    source = folder / "score_strange_tracks.cpp"
    source.write_text(source.read_text().replace("states.ty", "states.tz"))
    last_line = build("cpu")("sequences", folder / "strange_tracks.py", status=2).stderr.splitlines()[-1]
    assert re.search(r"score_strange_tracks.cpp:\d+:\d+: error: .*tz", last_line)


def test_a_forgotten_resize_flags_the_events_and_a_forgotten_relation_is_refused(build, signal_file, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "mine")
    run = ["run", "--mdf", signal_file, "-n", 3, "--sequence", folder / "strange_tracks.py"]
    source, header = folder / "score_strange_tracks.cpp", folder / "score_strange_tracks.h"
    source.write_text(source.read_text().replace("!strange_scores.resize(tracks.size()) || ", ""))
    assert build("cpu").report(tmp_path, *run, status=3)["flagged_by_cause"] == {
        "an output that was not resized to the table that it follows in score_strange_tracks": 3
    }
    header.write_text(header.read_text().replace("strange_scores, follows(tracks)", "strange_scores"))
    assert "the output strange_scores must say follows" in build("cpu").problem(*run, status=2)
