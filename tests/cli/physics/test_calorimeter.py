"""Clusters, electrons and photons, on LHCb's events and on simulated ones."""

import csv
import os
import subprocess
from collections import Counter

import pytest
from conftest import ROOT

SIMULATED_EVENTS = 1000


@pytest.fixture(scope="module")
def simulated(build, tmp_path_factory):
    """B → K*γ, with its pile-up."""
    path = tmp_path_factory.mktemp("calo") / "events.mdf"
    build("cpu")("simulate", "--process", "b2kstgamma", "-n", SIMULATED_EVENTS, "--seed", 900, "--output-file", path)
    yield path
    path.unlink()


def compare_with_serial(preset, events, **env):
    program = ROOT / "build" / preset / "tests" / "algorithms" / "algorithms_tests"
    env = os.environ | {name: str(value) for name, value in env.items()} | {"WINNOW_CLUSTER_EVENTS": str(events)}
    process = subprocess.run([program, "[file]"], env=env, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout[-2000:]
    return process.stdout


@pytest.mark.parametrize(("preset", "seed"), [("cpu", 1), ("emulated", 1), ("emulated", 2), ("emulated", 3)])
@pytest.mark.parametrize("name", ["minbias-2021", "minbias-2023"])
def test_real_events_have_the_serial_topological_clusters(build, samples, name, preset, seed):
    output = compare_with_serial(
        build(preset).preset,
        samples / name / "events.mdf",
        WINNOW_CLUSTER_GEOMETRY=samples / name / "geometry",
        WINNOW_EMULATED_SEED=seed,
        WINNOW_EMULATED_WARP=32 * (1 + seed % 2),
    )
    assert "10 events compared" in output


def test_simulated_events_have_the_serial_topological_clusters(simulated):
    assert f"{SIMULATED_EVENTS} events compared" in compare_with_serial("cpu", simulated)


@pytest.mark.lhcb
def test_3x3_seeds_are_as_many_as_lhcbs_but_for_ties(winnow, sample, tmp_path):
    winnow("run", "--sequence", "calo_3x3", *sample("minbias-2023"), "--dump", tmp_path)
    clusters = list(csv.DictReader((tmp_path / "calo_clusters.csv").read_text().splitlines()))
    digits = csv.DictReader((tmp_path / "ecal_digits.csv").read_text().splitlines())
    adc = {(row["event"], row["cell_index"]): row["adc"] for row in digits}

    def is_strict(row):
        return [adc[row["event"], cell] for cell in row["cells"].split()].count(adc[row["event"], row["seed"]]) == 1

    counts = Counter(row["event"] for row in clusters if is_strict(row))
    assert list(counts.values()) == [190, 60, 94, 75, 102, 31, 74, 116, 118, 165]


def test_real_electrons_leave_their_momentum_in_the_ecal(winnow, sample, tmp_path):
    electrons = winnow.report(tmp_path, "check", *sample("minbias-2023"))["physics"]["tables"]["electron_id"][
        "electrons"
    ]
    assert electrons["median_E/p"]["value"] == pytest.approx(1, abs=0.15)
    assert electrons["identified"]["value"] > 0.7


@pytest.mark.parametrize("sequence", ["hlt1_pp", "calo_topological"])
def test_photons_are_found_and_make_the_pi0(build, simulated, tmp_path, sequence):
    physics = build("cpu").report(tmp_path, "check", "--mdf", simulated, "--sequence", sequence)["physics"]
    assert physics["photon_efficiency"]["value"] > 0.95
    assert physics["tables"]["photons"]["ET>2GeV_alone"]["resolution"]["value"] < 0.08
    assert abs(physics["tables"]["pi0"]["all"]["offset"]["value"]) < 0.03
    if sequence == "hlt1_pp":
        assert physics["tables"]["line_efficiency"]["Hlt1B2KstGamma"]["on_signal"]["value"] > 0.15
        assert physics["tables"]["electron_id"]["pions"]["identified"]["value"] < 0.03


def test_electrons_are_identified_and_bremsstrahlung_narrows_the_jpsi(build, tmp_path):
    build("cpu")("simulate", "--process", "b2jpsieek", "-n", 400, "--seed", 900, "--output-file", tmp_path / "a.mdf")
    # The tuned threshold moves with the rates of the other lines.
    threshold = ["--set", "Hlt1TrackElectronMVA.min_curve_pt=2000"]
    tables = build("cpu").report(tmp_path, "check", "--mdf", tmp_path / "a.mdf", *threshold)["physics"]["tables"]
    assert tables["electron_id"]["electrons"]["identified"]["value"] > 0.9
    bare, recovered = (tables["mass_peaks"][name] for name in ("Jpsi_ee", "Jpsi_ee_recovered"))
    assert recovered["resolution"]["value"] < 0.8 * bare["resolution"]["value"]
    assert abs(recovered["offset"]["value"]) < 0.5 * abs(bare["offset"]["value"])
    assert tables["line_efficiency"]["Hlt1TrackElectronMVA"]["on_signal"]["value"] > 0.2
