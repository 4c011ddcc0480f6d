"""What each release wrote still opens, whole. tests/released has a folder for each, named after its commit."""

import gzip
import json
import warnings

import awkward as ak
import numpy as np
import pytest
from conftest import ROOT
from mdf_files import LAST_LHCB_TYPE, body_of, source_of, split_banks, split_records, type_of


@pytest.fixture(params=sorted((ROOT / "tests" / "released").iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


def saved_settings(winnow, release, tmp_path, *options):
    path = tmp_path / "saved.json"
    process = winnow("run", "--mdf", release / "events.mdf", *options, "--save-configuration", path)
    return json.loads(path.read_text()), process.stderr


def test_simulated_events_are_checked_without_a_geometry(winnow, release, tmp_path):
    report = winnow.report(tmp_path, "check", "--mdf", release / "events.mdf")
    assert (report["events"]["read"], report["events"]["flagged"], report["warnings"]) == (3, 0, [])
    assert report["physics"]["long_efficiency"]["value"] > 0.8
    assert report["physics"]["signal_efficiency"]["denominator"] > 0


def test_accepted_events_show_their_decisions_and_candidates(winnow, release):
    assert winnow("inspect", release / "accepted.mdf", "--reports").stdout == (release / "accepted.txt").read_text()


def test_events_that_are_accepted_again_keep_their_truth_in_lhcbs_types(build, release, tmp_path):
    cpu, output = build("cpu"), tmp_path / "out.mdf"
    before = cpu.report(
        tmp_path,
        "check",
        "--mdf",
        release / "events.mdf",
        "--set",
        "Hlt1Passthrough.prescale=1",
        "--output-file",
        output,
    )
    types = {type_of(bank) for record in split_records(output.read_bytes()) for bank in split_banks(record)}
    assert max(types) <= LAST_LHCB_TYPE
    after = cpu.report(tmp_path, "check", "--mdf", output, "--set", "Hlt1Passthrough.prescale=1")
    assert after["physics"] == before["physics"]


def test_a_configuration_still_gives_its_form_of_output(build, release, tmp_path):
    def form(path):
        banks = split_banks(split_records(path.read_bytes())[0])[-3:]
        table = json.loads(path.with_name(f"{path.name}.lines.json").read_text())
        return [(type_of(bank), bank[5], source_of(bank)) for bank in banks], body_of(banks[0])[:4], table

    options = ["--configuration", release / "accepted.mdf.config.json", "--output-file", tmp_path / "out.mdf"]
    build("cpu")("--mdf", release / "events.mdf", *options)
    assert form(tmp_path / "out.mdf") == form(release / "accepted.mdf")


def test_a_configuration_keeps_every_setting(winnow, release, tmp_path):
    old = json.loads((release / "accepted.mdf.config.json").read_text())
    new, said = saved_settings(winnow, release, tmp_path, "--configuration", release / "accepted.mdf.config.json")
    assert old["properties"].items() <= new["properties"].items()
    assert new["properties"]["find_primary_vertices.min_tracks"] == 5
    for key in ("sequence", "lines", "routing_bits", "system_bits"):
        assert new[key] == old[key]
    for file, content in old["parameters"].items():
        if not file.startswith("network_"):
            assert new["parameters"][file] == content
    assert said == ""


@pytest.mark.parametrize("sequence", ["hlt1_pp", "hlt1_2020"])
def test_parameter_files_are_used_or_named(winnow, release, tmp_path, sequence):
    folder = release / "parameters"
    new, said = saved_settings(winnow, release, tmp_path, "--parameters", folder, "--sequence", sequence)
    for path in folder.iterdir():
        content = json.loads(path.read_text())
        if path.name in new["parameters"]:
            assert new["parameters"][path.name].keys() == content.keys() - {"origin"}
        elif path.name == f"{sequence}_thresholds.json":
            assert content["chosen"].items() <= new["properties"].items()
        else:
            assert path.name in said


# The inputs of the networks that have gained some since version 1 of their files.
LONG_INPUTS = (
    "log_inverse_p log_slope2 tx_pull y_pull ty_pull curvature_pull x_chi y_chi x_hits stereo_hits log_velo_hits "
    "log_beam_distance2 log_event_tracks log_ut_radius2 ut_hits ut_chi ut_shift_pull ut_y_pull"
)
FIRST_INPUTS = {
    "long_tracks": LONG_INPUTS,
    "long_tracks_without_ut": LONG_INPUTS,
    "downstream_tracks": "log_inverse_p log_ut_radius2 shift_pull pointing_pull slope_pull y_pull ut_hits ut_chi x_chi "
    "y_chi x_hits stereo_hits log_event_hits log_x",
    "two_track": "log_flight_chi2 log_min_chi2_ip log_min_pt log_sum_pt log_pt log_vertex_chi2 log_corrected_mass "
    "log_mass",
}
LATER_NETWORKS = {"vertices", "two_track_charm", "three_track", "three_track_charm", "dimuon", "d0_to_hh", "phi_pi"}


@pytest.mark.parametrize("option", ["--parameters", "--configuration"])
def test_a_network_keeps_its_weights_and_ignores_newer_inputs(build, release, tmp_path, option):
    cpu = build("cpu")
    if option == "--parameters":
        source = release / "parameters"
        old_files = {path.name: json.loads(path.read_text()) for path in source.iterdir()}
    else:
        source = release / "accepted.mdf.config.json"
        old_files = json.loads(source.read_text())["parameters"]
    new_files = saved_settings(cpu, release, tmp_path, option, source)[0]["parameters"]
    for network in json.loads(cpu("examples", "--list").stdout):
        if network["name"] in LATER_NETWORKS:
            continue
        old, new = (files[f"network_{network['name']}.json"] for files in (old_files, new_files))
        names = FIRST_INPUTS.get(network["name"], " ".join(network["inputs"])).split()
        for old_unit, unit in zip(old["weights"], new["weights"], strict=True):
            weights = dict(zip(names, old_unit, strict=True))
            assert unit == pytest.approx([weights.get(name, 0) for name in network["inputs"]], rel=1e-6)
        for key in ("biases", "output_weights", "output_bias"):
            assert new[key] == pytest.approx(old[key], rel=1e-6)


def test_a_report_is_compared(winnow, release):
    assert "hlt1_pp" in winnow("compare", release / "report.json", release / "report.json").stdout


def stored_part(found, stored):
    """Without the fields that a later release derives from the stored ones."""
    if isinstance(stored, dict):
        return {name: stored_part(found[name], value) for name, value in stored.items()}
    return [stored_part(*pair) for pair in zip(found, stored, strict=True)] if isinstance(stored, list) else found


def test_saved_objects_keep_their_values_and_replay(package, release):
    expected = json.loads(gzip.decompress((release / "saved.json.gz").read_bytes()))
    assert stored_part(package.read_objects(release / "saved.wo").tolist(), expected) == expected
    with warnings.catch_warnings(action="error"):
        replayed = package.replay(release / "saved.wo", control=True)
    assert replayed.decisions.tolist() == [event["decisions"] for event in expected]
    off = package.replay(
        release / "saved.wo", properties={"Hlt1TrackMVA.min_curve_pt": 1e5, "Hlt1TrackMVA.prescale": 0}
    )
    assert ak.any(replayed.decisions.Hlt1TrackMVA)
    assert not ak.any(off.decisions.Hlt1TrackMVA)


def test_a_compressed_array_keeps_its_bits(package, release):
    array = package.decompress((release / "array.winz").read_bytes())
    assert array.tobytes() == np.load(release / "array.npy").tobytes()
