"""`winnow tune` and --parameters."""

import gzip
import json
import subprocess

import pytest
from conftest import ROOT

SHIPPED = ROOT / "input" / "parameters" / "magnet.json"


@pytest.fixture
def field(samples):
    return samples / "field" / "field_down_fit.bin"


@pytest.mark.lhcb
def test_the_shipped_model_is_what_tune_makes(build, field, tmp_path):
    build("cpu")("tune", "--field", field, "--output", tmp_path, "--events", 0)
    # Maths libraries differ in their last bits, and the toy tracks use them.
    shipped = json.loads(SHIPPED.read_text(), parse_float=lambda text: pytest.approx(float(text), rel=1e-4))
    assert json.loads((tmp_path / "magnet.json").read_text()) == shipped


@pytest.mark.lhcb
def test_the_built_in_dipole_bends_as_the_official_map_does(build, samples):
    text = gzip.decompress((samples / "field" / "official_map_transports.csv.gz").read_bytes())
    program = build("cpu").path.parents[1] / "tests" / "input" / "input_tests"
    subprocess.run([program, "[official]"], input=text.split(b"\n", 1)[1].replace(b",", b" "), check=True)


@pytest.mark.lhcb
def test_a_new_model_changes_the_long_tracks_and_still_finds_them(winnow, field, sample, tmp_path):
    winnow("tune", "--field", field, "--output", tmp_path, "--tracks", 2000, "--events", 3, "--seed", 2)
    check = ["check", "--sequence", "tracking", *sample("minbias-2023")]
    usual, tuned = winnow.report(tmp_path, *check), winnow.report(tmp_path, *check, "--parameters", tmp_path)
    assert tuned["stage_digests"]["scifi_seeds"] != usual["stage_digests"]["scifi_seeds"]
    efficiency = [report["physics"]["long_efficiency"]["value"] for report in (usual, tuned)]
    assert efficiency[1] == pytest.approx(efficiency[0], abs=0.03)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda grid: b"", "not a field grid"),
        (lambda grid: grid[:8] + bytes(4) + grid[12:], "does not describe a grid"),
        (lambda grid: grid[:-2], "ends before the grid does"),
        (lambda grid: grid[:48] + bytes(len(grid) - 48), "kick along the beam is 0 MeV"),
    ],
)
@pytest.mark.lhcb
def test_a_bad_field_is_refused(winnow, field, tmp_path, spoil, cause):
    (tmp_path / "field.bin").write_bytes(spoil(field.read_bytes()))
    assert cause in winnow.problem("tune", "--field", tmp_path / "field.bin", "--output", tmp_path, status=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "not a folder with"), ("{", "magnet.json"), ('{"format_version": 99}', "format version is 99")],
)
def test_bad_parameters_are_refused(winnow, sample, tmp_path, text, cause):
    if text is not None:
        (tmp_path / "magnet.json").write_text(text)
    assert cause in winnow.problem(*sample("minbias-2021"), "--parameters", tmp_path, status=1)


def test_the_noise_is_refitted_and_decides_the_topological_clusters(build, sample, tmp_path):
    cpu = build("cpu")
    cpu("tune", "--output", tmp_path, "--tracks", 1000, "--events", 200, "--seed", 5)
    path = tmp_path / "ecal_noise.json"
    tuned = json.loads(path.read_text())
    shipped = json.loads((ROOT / "input/parameters/ecal_noise.json").read_text())
    ratios = sorted(new / old for new, old in zip(tuned["rms"], shipped["rms"], strict=True))
    assert 0.7 < ratios[600] < 1 < ratios[-600] < 1.3

    run = ["--sequence", "calo_topological", *sample("minbias-2023")]
    assert cpu.report(tmp_path, *run)["digest"] != cpu.report(tmp_path, *run, "--parameters", tmp_path)["digest"]
    tuned["rms"][7] = 0
    path.write_text(json.dumps(tuned))
    assert "/rms/7 must lie between" in cpu.problem(*run, "--parameters", tmp_path, status=1)
