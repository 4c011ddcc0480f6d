"""scripts/train.py, `winnow examples` and `winnow thresholds`."""

import json
import re
import subprocess
import sys

import pytest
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
    assert f"{signal['value']:.1%} of {signal['denominator']} in" in printed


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
    assert "search ends at" in cpu.problem(*tune, events[1], status=1)
    assert "it has no signal" in cpu.problem(*tune, events[0], status=1)
    assert "--rate" in cpu.problem(*tune, events[1], "--rate", 100, status=2)
    write_choices(tmp_path, {"Hlt1TrackMVA.min_curve_pt": [2000, 1000]})
    assert "from the loosest" in cpu.problem(*tune, events[1], status=1)
    write_choices(tmp_path, {"Hlt1Absent.prescale": [1]})
    assert "Hlt1Absent.prescale" in cpu.problem(*tune, events[1], status=2)
