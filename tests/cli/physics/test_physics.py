"""Floors under the physics on the real samples, judged by score.py, the independent scorer that comes with them."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.lhcb

# As (lowest, highest).
TRACKING = {
    "long_efficiency": (0.87, 1),
    "long_efficiency_p5": (0.93, 1),
    "long_ghost_rate": (0, 0.05),
    "long_clone_rate": (0, 0.01),
    "long_dp_over_p_resolution": (0, 0.005),
    "downstream_efficiency_p5": (0.5, 1),
    "downstream_ghost_rate": (0, 0.12),
    "pv_efficiency_strict": (0.95, 1),
    "pv_false_rate": (0, 0.02),
    "pv_z_pull_width": (0.7, 1.5),
}
LIGHT_TRACKING = {
    "long_efficiency": (0.5, 1),
    "long_efficiency_p3_pt05": (0.88, 1),
    "long_ghost_rate": (0, 0.03),
    "long_dp_over_p_resolution": (0, 0.006),
    "long_clone_rate": (0, 0.01),
}
VELO = {"velo_efficiency": (0.985, 1), "velo_ghost_rate": (0, 0.009), "velo_clone_rate": (0, 0.01)}


@pytest.mark.parametrize(
    ("sequence", "names", "options", "limits"),
    [
        ("tracking", ["minbias-2023", "minbias-extra"], [], TRACKING),
        ("hlt1_2020", ["minbias-2021"], ["--event-cut"], LIGHT_TRACKING),
        ("velo", ["velo-minbias"], [], VELO),
        ("velo", ["velo-bsphiphi"], [], VELO),
    ],
    ids=["tracking", "hlt1_2020", "velo-minbias", "velo-bsphiphi"],
)
def test_the_figures_keep_their_level(build, samples, sample, tmp_path, sequence, names, options, limits):
    operands = []
    for name in names:
        build("cpu")("run", "--sequence", sequence, *sample(name), "--dump", tmp_path / name)
        operands += ["--also", samples / name / "events.mdf", tmp_path / name]
    scorer, scores = samples.parent / "tools" / "score.py", tmp_path / "scores.json"
    subprocess.run([sys.executable, scorer, *operands[1:], *options, "--json", scores], check=True)

    figures = json.loads(scores.read_text())
    for key, (lowest, highest) in limits.items():
        assert lowest <= figures[key]["value"] <= highest, key
