"""Follows the short tutorials from top to bottom, on fewer events."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from manual import example


@pytest.fixture
def follow(build, tmp_path, monkeypatch):
    """Runs a page's block of commands, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(build("cpu").path.parent), prepend=":")

    def run(page, words, events=150):
        text = re.sub(r"-n \d+", f"-n {events}", example(page, words))
        process = subprocess.run(["bash", "-ec", text], capture_output=True, text=True, check=False)
        assert process.returncode == 0, process.stderr
        return process.stdout + process.stderr

    return run


def test_a_first_run(follow):
    accepted = int(re.search(r"(\d+) accepted", follow("first-run.md", "-n 1000"))[1])
    assert len(follow("first-run.md", "--decisions").splitlines()) == accepted > 0
    assert re.search(r"of all +on signal\n +any line .* 9\d\.\d\d ± ", follow("first-run.md", "b2jpsik"))
    assert "Hlt1DiMuonHighMass.min_mass=" in follow("first-run.md", "winnow sequences")
    before, after = re.search(
        r"(\d+)/150 .*\n +cut \d+: mass >= 3300 +(\d+)/", follow("first-run.md", "--flow")
    ).groups()
    assert int(before) > 30 and int(after) < 3


@pytest.mark.filterwarnings("error")
def test_a_line_of_your_own(follow, package, capsys):
    follow("own-line.md", "--save-objects")
    Path("d_plus.py").write_text(example("own-line.md", "standard_candidates"))
    assert "Hlt1MyDPlus.min_pt=1000" in follow("own-line.md", "winnow sequences")
    exec(example("own-line.md", "winnow.replay"), {})
    shares = [float(it) for it in re.findall(r"([\d.]+)% of", capsys.readouterr().out)]
    assert shares == sorted(shares, reverse=True) and shares[0] > shares[3] > 0
    online = int(re.search(r"Hlt1MyDPlus +(\d+)", follow("own-line.md", "--flow"))[1])
    assert online == pytest.approx(1.5 * shares[1], abs=2.1)


def test_comparing_two_machines(follow):
    follow("two-machines.md", "winnow simulate", events=20)
    follow("two-machines.md", "winnow bench")
    text = follow("two-machines.md", "winnow compare")
    assert "agree" in text.splitlines()[0] and "spread" in text and "their cost" in text


def test_aligning(follow):
    assert "winnow align" in follow("aligning.md", "--move", events=500)
    follow("aligning.md", "winnow align")
    assert "winnow align" not in follow("aligning.md", "-g aligned")
    before, after = (
        json.loads(Path(f"{it}.json").read_text())["physics"]["long_efficiency"] for it in ("before", "after")
    )
    assert before["value"] < 0.8 and after["value"] > 0.9
    movements = json.loads(Path("aligned/alignment.json").read_text())["movements"]
    assert [it for it in movements if it["value"] != 0 and not it["error"] > 0] == []
