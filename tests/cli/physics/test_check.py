"""`winnow check` against score.py, an independent scorer that comes with the real samples."""

import json
import subprocess
import sys

import pytest
from mdf_files import TRUE_PARTICLES, join_banks, split_banks, split_records, type_of

# The scorer reads a dump's shortest decimals as doubles, which moves a vertex by up to half a float's last place.
DUMP_ROUNDING = {"rel": 1e-3, "abs": 1e-6}
FULL_SAMPLES = ["minbias-2023", "minbias-2021", "minbias-extra"]
PRODUCTS = {"velo": ("velo_", "pv_", "malformed_"), "tracking": ""}


@pytest.mark.parametrize(
    ("sequence", "name"),
    [("velo", name) for name in [*FULL_SAMPLES, "velo-minbias"]] + [("tracking", name) for name in FULL_SAMPLES],
)
@pytest.mark.lhcb
def test_the_report_agrees_with_the_scorer(winnow, samples, sample, tmp_path, sequence, name):
    physics = winnow.report(tmp_path, "check", "--sequence", sequence, *sample(name), "--dump", tmp_path)["physics"]
    scorer, scores = samples.parent / "tools" / "score.py", tmp_path / "scores.json"
    subprocess.run([sys.executable, scorer, samples / name / "events.mdf", tmp_path, "--json", scores], check=True)
    expected = {key: it for key, it in json.loads(scores.read_text()).items() if key.startswith(PRODUCTS[sequence])}

    del physics["tables"], physics["curves"]
    assert physics.keys() == expected.keys()
    assert physics["velo_efficiency"]["numerator"] > 0
    for key, figure in expected.items():
        if figure["numerator"] is None and figure["value"] is not None:
            figure["value"] = pytest.approx(figure["value"], **DUMP_ROUNDING)
        assert physics[key] == figure, key


@pytest.mark.parametrize("name", ["minbias-2023", "minbias-2021"])
@pytest.mark.lhcb
def test_the_denominators_are_allens(winnow, sample, tmp_path, name):
    tables = winnow.report(tmp_path, "check", "--sequence", "tracking", *sample(name))["physics"]["tables"]
    for table, row, particles in [
        ("velo_tracks", "01_velo", 1125),
        ("upstream_tracks", "02_velo+UT", 957),
        ("long_tracks", "01_long", 634),
        ("long_tracks", "02_long_P>5GeV", 416),
        ("long_tracks", "03_long_strange", 19),
        ("long_tracks", "04_long_strange_P>5GeV", 12),
        ("long_tracks", "07_long_electrons", 50),
        ("long_tracks", "11_noVelo_UT", 66),
    ]:
        assert tables[table][row]["efficiency"]["denominator"] == particles, row
    assert [tables["primary_vertices"][row]["rate"]["denominator"] for row in ("isolated", "close")] == [36, 23]


def test_threads_and_batches_change_no_figure(winnow, sample, tmp_path):
    check = ["check", "--sequence", "velo", *sample("minbias-2023")]
    alone = winnow.report(tmp_path, *check, "-t", 1, "--events-per-slice", 10)
    shared = winnow.report(tmp_path, *check, "-t", 3, "-r", 2, "--events-per-slice", 3)
    assert alone["physics"] == shared["physics"]


@pytest.mark.parametrize(("name", "has_vertices"), [("minbias-2023", True), ("velo-minbias", False)])
@pytest.mark.lhcb
def test_only_what_can_be_judged_is_printed(winnow, sample, name, has_vertices):
    text = winnow("check", "--sequence", "velo", *sample(name), "-n", 3, "--details").stdout
    assert "01_velo" in text
    assert "long tracks" not in text
    assert ("primary vertices" in text) == has_vertices


@pytest.mark.lhcb
def test_absent_or_cut_truth_is_an_error(winnow, samples, sample):
    check = ["check", "--sequence", "velo"]
    assert "no truth" in winnow.problem(*check, *sample("minbias-2018-compressed"), status=1)

    folder = samples / "minbias-2023"
    banks = split_banks(split_records((folder / "events.mdf").read_bytes())[0])
    banks.remove([bank for bank in banks if type_of(bank) == TRUE_PARTICLES][-1])
    line = winnow.problem(*check, "-g", folder / "geometry", "--mdf", "-", stdin=join_banks(banks), status=1)
    assert line.endswith("record at byte 0: the true particles are cut short")
