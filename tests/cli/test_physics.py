"""Floors under the physics on the real samples, judged by score.py, the independent scorer that comes with them."""

import json
import subprocess
import sys

import pytest

# Allen's level, as (lowest, highest).
TRACKS = {
    "velo_efficiency": (0.98, 1),
    "velo_ghost_rate": (0, 0.013),
    "long_efficiency_p3_pt05": (0.83, 1),
    "long_ghost_rate": (0, 0.07),
    "long_dp_over_p_resolution": (0, 0.009),
    "long_clone_rate": (0, 0.015),
}
VERTICES = {"pv_efficiency_strict": (0.93, 1), "pv_false_rate": (0, 0.02), "pv_z_pull_width": (0.7, 1.5)}


@pytest.mark.parametrize(
    ("sequence", "names", "options", "limits"),
    [
        ("tracking", ["minbias-2023", "minbias-extra"], [], TRACKS | VERTICES),
        ("hlt1_2020", ["minbias-2021"], ["--event-cut"], TRACKS | {"long_efficiency": (0.5, 1)}),
    ],
    ids=["tracking", "hlt1_2020"],
)
def test_the_figures_reach_allens_level(build, samples, sample, tmp_path, sequence, names, options, limits):
    operands = []
    for name in names:
        build("cpu")("run", "--sequence", sequence, *sample(name), "--dump", tmp_path / name)
        operands += ["--also", samples / name / "events.mdf", tmp_path / name]
    scorer, scores = samples.parent / "tools" / "score.py", tmp_path / "scores.json"
    subprocess.run([sys.executable, scorer, *operands[1:], *options, "--json", scores], check=True)

    figures = json.loads(scores.read_text())
    for key, (lowest, highest) in limits.items():
        assert lowest <= figures[key]["value"] <= highest, key
