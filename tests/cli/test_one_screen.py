"""What run, check and bench print by default, and the views of a line and of a simulated file."""

import os
import pty
import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.fixture(scope="module")
def minbias_file(cpu, tmp_path_factory):
    path = tmp_path_factory.mktemp("screen") / "minbias.mdf"
    cpu("simulate", "--pile-up", 2, "-n", 100, "--output-file", path)
    return path


@pytest.mark.parametrize("command", [["run"], ["check"], ["bench", "-r", 1]], ids=lambda it: it[0])
def test_the_results_fit_a_screen(cpu, signal_file, minbias_file, command):
    for path, is_signal in [(signal_file, True), (minbias_file, False)]:
        process = cpu(*command, "--mdf", path)
        lines = (process.stdout + process.stderr).splitlines()
        assert len(lines) <= 50 and max(map(len, lines)) <= 100
        assert ("kHz" in process.stdout, "Efficiencies" in process.stdout) == (not is_signal, is_signal)
        assert not re.search(r"0\.0+ ± 0\.0+\b", process.stdout)
        assert len(cpu(*command, "--mdf", path, "--details").stdout.splitlines()) > 100


def test_a_mixture_gets_neither_rates_nor_efficiencies(cpu, signal_file, minbias_file):
    for files in (f"{signal_file},{minbias_file}", f"{minbias_file},{minbias_file},{signal_file}"):
        process = cpu("run", "--mdf", files)
        assert "mix signal with minimum bias" in process.stderr
        assert "Shares of this mixture" in process.stdout and "kHz" not in process.stdout


def test_the_screen_has_the_reports_figures(cpu, signal_file, tmp_path):
    report = cpu.report(tmp_path, "check", "--mdf", signal_file)
    text = cpu("check", "--mdf", signal_file).stdout

    def shown(figure):
        value, count = figure["value"], figure["denominator"]
        return f"{100 * value:.2f} ± {100 * (value * (1 - value) / count) ** 0.5:.2f}%"

    assert re.search(r"any line.*", text)[0].endswith(shown(report["physics"]["signal_efficiency"]))
    assert re.search(r"long tracks found.*", text)[0].endswith(shown(report["physics"]["long_efficiency"]))
    listed = len(re.findall(r"^  Hlt1", text, re.MULTILINE))
    more, silent = map(int, re.search(r"and (\d+) more lines\n +each of (\d+) other", text).groups())
    fired = sum(line["events"] > 0 for line in report["lines"].values())
    assert (listed + more, fired + silent + 1) == (fired, len(report["lines"]))


def test_no_event_gives_an_upper_limit(cpu, minbias_file):
    # A share of 2.95% leaves none in 100 with a chance of 5%.
    assert re.search(r"each of \d+ other lines +0 +< 885\.4\n", cpu("run", "--mdf", minbias_file).stdout)


def test_one_line_is_shown_with_the_thresholds_in_force(cpu):
    text = cpu("sequences", "--line", "Hlt1TwoTrackMVA", "--set", "Hlt1TwoTrackMVA.min_score=0.625").stdout
    assert re.search(r"score >=? 0\.625", text) and "Hlt1TwoTrackMVA.prescale=1" in text
    assert "{" not in text and len(text.splitlines()) < 50
    assert "did you mean Hlt1TrackMVA" in cpu.problem("sequences", "hlt1_pp", "--line", "Hlt1TrakMVA", status=2)
    assert "did you mean Hlt1D2KPi?" in cpu.problem("sequences", "hlt1_pp", "--line", "D2KPi", status=2)


def test_a_line_is_shown_with_the_cuts_of_its_particles_and_decays(cpu):
    text = cpu("sequences", "--line", "Hlt1ThreeTrackMVA", "--set", "select_displaced_tracks.min_pt=321").stdout
    particles, decay = text.split("\nselect_displaced_tracks: ")[1].split("\ncombine_three_tracks: ")
    assert "pt > 321" in particles and re.search(r"pt > [\d.]+, before the fit", decay)
    assert "combine_three_tracks.max_doca=" in decay and "{" not in text and "combine_phi" not in text


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ([], "minbias"),
        (["--process", "bs2phiphi"], "bs2phiphi: B_s0 -> (phi(1020) -> K+ K-) (phi(1020) -> K+ K-)"),
        (["--process", "b2kstgamma"], "b2kstgamma: B0 -> (K*(892)0 -> K+ pi-) gamma"),
        (["--decay", "[B- -> (D0 -> K- pi+) pi-]cc"], "B+ -> (D~0 -> K+ pi-) pi+"),
    ],
)
def test_inspect_names_the_process(winnow, tmp_path, options, name):
    winnow("simulate", *options, "--pile-up", 0, "-n", 8, "--output-file", tmp_path / "a.mdf")
    assert f" 8  {name}\n" in winnow("inspect", tmp_path / "a.mdf").stdout


def test_progress_has_the_total_and_the_time_left(cpu, background, minbias_file, tmp_path):
    (tmp_path / "list.txt").write_text(f"{minbias_file}\n" * 10_000)
    screen, terminal = pty.openpty()
    background(cpu.path, "run", "--mdf", tmp_path / "list.txt", stderr=terminal, stdout=subprocess.DEVNULL)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        line = shown.read(1000).decode()
    total = int(re.search(r"\d+ of about (\d+) events.*, \d+:\d\d left", line)[1])
    assert total == pytest.approx(10**6, rel=0.2)
