"""scripts/train.py, `winnow examples` and `winnow thresholds`."""

import json
import re
import runpy
import subprocess
import sys
import warnings

import pytest
import tomllib
from conftest import ROOT
from mdf_files import MUON, split_records, without


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.fixture(scope="module")
def events(cpu, tmp_path_factory):
    """Minimum bias and a signal."""
    paths = [tmp_path_factory.mktemp("training") / "events.mdf" for _ in range(2)]
    cpu("simulate", "--pile-up", 2, "-n", 600, "--output-file", paths[0])
    cpu("simulate", "--pile-up", 2, "-n", 100, "--process", "bs2phiphi", "--output-file", paths[1])
    return paths


def test_training_is_reproducible_and_its_network_works(cpu, events, tmp_path):
    def train(folder):
        options = ["--only", "long_tracks", "--steps", "1000", "--winnow", cpu.path, "--output", folder]
        subprocess.run([sys.executable, ROOT / "scripts" / "train.py", *options, events[1]], check=True)
        return (folder / "network_long_tracks.json").read_text()

    assert train(tmp_path / "a") == train(tmp_path / "b")
    usual = cpu.report(tmp_path, "check", "--mdf", events[0])
    trained = cpu.report(tmp_path, "check", "--mdf", events[0], "--parameters", tmp_path / "a")
    assert trained["digest"] != usual["digest"]
    for key in ("long_efficiency", "long_ghost_rate"):
        assert trained["physics"][key]["value"] == pytest.approx(usual["physics"][key]["value"], abs=0.02)


def test_the_menus_recipe_is_followed(package, events, tmp_path, monkeypatch):
    shipped = tomllib.loads((ROOT / "scripts" / "menu.toml").read_text())
    assert all(any(re.fullmatch(it, name) for name in shipped["signals"]) for it in shipped["networks"].values())
    (tmp_path / "minbias-training.mdf").symlink_to(events[0])
    (tmp_path / "minbias-tuning.mdf").symlink_to(events[0])
    recipe = tmp_path / "recipe.toml"
    recipe.write_text("""minimum_bias = { training = [1, 1], tuning = [1, 1] }
networks = { two_track = "b.*" }
budgets_khz = { Hlt1DownstreamKsToPiPi = 600 }
signals = { b = ["B0 -> K+ pi-", 40, 1, 1] }""")
    monkeypatch.setattr(sys, "argv", ["tune_menu.py", str(tmp_path), "--recipe", str(recipe)])
    with warnings.catch_warnings(action="ignore"):
        runpy.run_path(str(ROOT / "scripts" / "tune_menu.py"), run_name="__main__")
    written = {path.name for path in (tmp_path / "parameters").iterdir()}
    assert written == {"network_two_track.json", "hlt1_pp_thresholds.json", "hlt1_pp_no_ut_thresholds.json"}
    assert (
        300
        < package.process(events[0], parameters=tmp_path / "parameters")["lines"]["Hlt1DownstreamKsToPiPi"]["rate_khz"]
        < 900
    )


def test_a_network_of_another_shape_is_refused(winnow, events, tmp_path):
    (tmp_path / "network_seeds.json").write_text((ROOT / "input" / "parameters" / "network_muons.json").read_text())
    assert "must have" in winnow.problem("--mdf", events[0], "--parameters", tmp_path, status=1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda it: it["biases"].append(0), "/biases must have 12 entries"),
        (lambda it: it["weights"][3].pop(), "/weights/3 must have 12 entries"),
        (lambda it: it.update(output_bias=1e39), "/output_bias must be a number"),
        (lambda it: it.pop("output_weights"), "must have the key output_weights"),
    ],
)
def test_a_fault_in_a_parameter_file_is_located(cpu, events, tmp_path, spoil, cause):
    content = json.loads((ROOT / "input" / "parameters" / "network_muons.json").read_text())
    spoil(content)
    (tmp_path / "network_muons.json").write_text(json.dumps(content))
    assert cause in cpu.problem("--mdf", events[0], "--parameters", tmp_path, status=1)


def test_no_output_replaces_a_parameter_or_geometry_file(cpu, events, tmp_path):
    write_choices(tmp_path, {})
    cpu("geometry", "--output", tmp_path)
    run = [*LIGHT, "--mdf", events[0], "--parameters", tmp_path, "-g", tmp_path, "--report"]
    for name in ("hlt1_2020_thresholds.json", "polarity.bin"):
        assert "would be overwritten" in cpu.problem(*run, tmp_path / name, status=2)


def test_there_are_examples_without_the_ut(cpu, events, tmp_path):
    cpu("examples", "--mdf", events[1], "--sequence", "hlt1_pp_no_ut", "--only", "long_tracks", "--output", tmp_path)
    assert {row[0] for row in (tmp_path / "long_tracks.csv").read_text().splitlines()} == {"0", "1"}


LIGHT = ["--sequence", "hlt1_2020"]


def write_choices(folder, choices):
    content = {"format_version": 1, "choices": choices, "chosen": {}}
    (folder / "hlt1_2020_thresholds.json").write_text(json.dumps(content))


@pytest.fixture(scope="module")
def soft_signal(cpu, tmp_path_factory):
    """The search stops where a looser threshold gains no signal, so nearly every step must gain some."""
    path = tmp_path_factory.mktemp("soft_signal") / "events.mdf"
    cpu("simulate", "--pile-up", 0, "-n", 1000, "--process", "d2kpi", "--output-file", path)
    return path


def test_a_run_has_the_rate_that_the_thresholds_were_set_for(cpu, events, soft_signal, tmp_path):
    write_choices(tmp_path, {"Hlt1TrackMVA.min_curve_pt": list(range(200, 2000, 20))})
    tune = ["thresholds", "--mdf", events[0], "--signal", soft_signal, "--parameters", tmp_path, "--output", tmp_path]
    printed = cpu(*tune, *LIGHT, "--rate", 1600).stdout
    report = cpu.report(tmp_path, *LIGHT, "--mdf", events[0], "--parameters", tmp_path)
    rate_khz = 30_000 * report["events"]["accepted"] / report["events"]["read"]
    assert 1440 <= rate_khz <= 1600
    assert f"{rate_khz:.0f} kHz on 600 events" in printed

    physics = cpu.report(tmp_path, "check", *LIGHT, "--mdf", soft_signal, "--parameters", tmp_path)["physics"]
    signal = physics["signal_efficiency"]
    assert re.search(rf"events.mdf +{100 * signal['value']:.1f} ± [\d.]+% of {signal['denominator']} ", printed)


def test_a_budget_moves_the_matched_lines_together_and_no_others(package, events, soft_signal, tmp_path):
    page = tmp_path / "curves.html"
    tuned = package.thresholds(events[0], soft_signal, tmp_path, budgets_khz={"Hlt1D2KK": 300}, html=page)
    by_line = {line: {} for line in ("Hlt1D2KPi", "Hlt1D2KK", "Hlt1D2PiPi")}
    for name, value in tuned["chosen"].items():
        line, _, threshold = name.partition(".")
        by_line[line][threshold] = value
    assert by_line["Hlt1D2KPi"] == by_line["Hlt1D2KK"] == by_line["Hlt1D2PiPi"]
    assert len(by_line["Hlt1D2KK"]) == 6
    lines = package.process(events[0], parameters=tmp_path)["lines"]
    assert {name: lines[name]["rate_khz"] for name in by_line} == {
        name: it["rate_khz"] for name, it in tuned["lines"].items()
    }
    assert tuned["held_out"]["events"] == 150
    assert '"curve"' in page.read_text()


def test_a_line_that_takes_most_of_the_rate_is_named(cpu, events):
    loose = ["--set", "Hlt1TrackMVA.min_curve_pt=0", "--set", "Hlt1TrackMVA.min_curve_chi2_ip=0.1"]
    process = cpu("check", "--mdf", events[0], "--details", *loose)
    assert re.search(r"Hlt1TrackMVA alone takes \d+% of the rate", process.stderr)
    assert "Exclusive rates" in process.stdout and "Largest overlaps" in process.stdout
    assert "alone takes" not in cpu("check", "--mdf", events[1], *loose).stderr


def test_flagged_events_are_no_part_of_the_rate(cpu, events, soft_signal, tmp_path):
    write_choices(tmp_path, {"Hlt1TrackMVA.min_curve_pt": list(range(200, 2000, 20))})
    records = split_records(events[0].read_bytes())
    flagged = b"".join([*records, *(without(record, MUON) for record in records[:30])])
    tune = ["thresholds", *LIGHT, "--mdf", "-", "--signal", soft_signal, "--parameters", tmp_path, "--output", tmp_path]
    process = cpu(*tune, "--rate", 1600, stdin=flagged, status=3)
    assert "30 of 630 events flagged for no muon banks" in process.stderr
    assert 1440 <= int(re.search(r"(\d+) kHz on 600 events", process.stdout)[1]) <= 1600


def test_impossible_thresholds_are_refused(cpu, events, tmp_path):
    tune = ["thresholds", *LIGHT, "--mdf", events[0], "--parameters", tmp_path, "--output", tmp_path, "--signal"]
    write_choices(tmp_path, {"Hlt1PassThrough.prescale": [1]})
    assert "tightest thresholds leave all lines together at 30000.0 kHz" in cpu.problem(*tune, events[1], status=1)
    assert "it has no signal" in cpu.problem(*tune, events[0], status=1)
    assert "--rate" in cpu.problem(*tune, events[1], "--rate", 0, status=2)
    assert "needs at least 1500 minimum-bias events" in cpu.problem(*tune, events[1], "--rate", 100, status=1)
    assert "no --signal is named" in cpu.problem(*tune, events[1], "--weight", "other.mdf=2", status=2)
    assert "has no threshold that may move" in cpu.problem(*tune, events[1], "--budget", "Hlt1D2KK=500", status=2)
    assert "LINE=KHZ" in cpu.problem(*tune, events[1], "--budget", "Hlt1D2KK=5 kHz", status=2)
    write_choices(tmp_path, {"Hlt1TrackMVA.min_curve_pt": [2000, 1000]})
    assert "from the loosest" in cpu.problem(*tune, events[1], status=1)
    write_choices(tmp_path, {"Hlt1Absent.prescale": [1]})
    assert "Hlt1Absent.prescale" in cpu.problem(*tune, events[1], status=2)
