"""docs/tutorial.md as it is written, on fewer and quieter events."""

import shlex

import numpy as np
import pytest
from manual import example

FEWEST_EVENTS = 7600  # for 20 kHz


def test_a_decay_gets_its_line(build, package, tmp_path, monkeypatch):
    cpu = build("cpu")
    monkeypatch.chdir(tmp_path)
    line, study = example("tutorial.md", "standard_candidates"), example("tutorial.md", "winnow.thresholds")
    assert len((line + study).splitlines()) <= 20
    cpu(
        *shlex.split(example("tutorial.md", "-n 30000"))[1:-4],
        "-n",
        FEWEST_EVENTS,
        "--pile-up",
        0.7,
        "--output-file",
        "minbias.mdf",
    )
    (tmp_path / "lambda_c.py").write_text(line)
    names = {}
    exec(study.replace("6000,", "1500, pile_up=0,"), names)

    tuned = names["tuned"]
    assert len(tuned["chosen"]) == 6
    report = package.process("minbias.mdf", sequence="lambda_c.py", parameters="tuned")
    assert report["lines"]["Hlt1LambdaC"]["rate_khz"] == pytest.approx(tuned["rate_khz"])
    assert tuned["rate_khz"] <= 20 + 2 * tuned["rate_error_khz"]
    assert np.median(names["masses"]) == pytest.approx(2286.5, abs=6)
    rates = [point["rate_khz"] for point in tuned["curve"]]
    assert rates[0] >= tuned["held_out"]["rate_khz"] >= rates[-1]

    (signal,) = tuned["signals"]
    assert signal["efficiency"] > 0.05
    kept = round(signal["efficiency"] * signal["events"])
    last_stage = cpu(*shlex.split(example("tutorial.md", "--flow"))[1:]).stdout.splitlines()[-1].split()
    assert last_stage[:2] == ["prescale", f"{kept}/1500"]
