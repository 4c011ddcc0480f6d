"""Python's calls give what the commands do, and stop as they do."""

import _thread
import contextlib
import io
import json
import os
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import results, wait_until
from mdf_files import split_records


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@contextlib.contextmanager
def ctrl_c_once(condition):
    """The block must end with the KeyboardInterrupt that comes as soon as the condition holds."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=lambda: wait_until(condition) and _thread.interrupt_main(), daemon=True)
    try:
        with pytest.raises(KeyboardInterrupt):
            thread.start()
            yield
    finally:
        signal.signal(signal.SIGINT, earlier)
    thread.join()


def partial_bytes(folder):
    return sum(path.stat().st_size for path in folder.glob("out.mdf.partial*"))


def test_simulate_writes_the_commands_file(package, cpu, tmp_path):
    package.simulate(tmp_path / "a.mdf", events=9, seed=5, process="b2jpsik", pile_up=1.5, polarity="up")
    options = ["-n", 9, "--seed", 5, "--process", "b2jpsik", "--pile-up", 1.5, "--polarity", "up"]
    cpu("simulate", *options, "--output-file", tmp_path / "b.mdf")
    assert (tmp_path / "a.mdf").read_bytes() == (tmp_path / "b.mdf").read_bytes()


def test_check_gives_the_commands_report(package, cpu, signal_file, tmp_path):
    report = package.check(signal_file, threads=2, events_per_slice=7)
    assert results(report) == results(cpu.report(tmp_path, "check", "--mdf", signal_file))
    assert report["physics"]["signal_efficiency"]["denominator"] > 0


@pytest.mark.parametrize("call", ["process", "run", "iterate"])
def test_the_files_are_the_commands(package, cpu, signal_file, tmp_path, call):
    def files(name):
        (tmp_path / name).mkdir()
        return {it: tmp_path / name / it for it in ("output_file", "save_objects", "save_configuration", "dump")}

    options = [word for name, path in files("command").items() for word in ("--" + name.replace("_", "-"), path)]
    options += ["-n", 30, "--compress", "zstd", "--bound", "pvs.z=2%", "--set", "Hlt1TrackMVA.prescale=0.5"]
    expected = cpu.report(tmp_path, "--mdf", signal_file, *options)
    keywords = {"compress": "zstd", "bounds": {"pvs.z": "2%"}, "properties": {"Hlt1TrackMVA.prescale": 0.5}}
    keywords |= files("python") | {"events": 30, "report": tmp_path / "python.json"}
    if call == "iterate":
        assert [len(batch) for batch in package.iterate(signal_file, batch_size=15, **keywords)] == [15, 15]
    else:
        getattr(package, call)(signal_file, **keywords)

    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    assert len(contents(tmp_path / "python")) > 10
    assert contents(tmp_path / "python") == contents(tmp_path / "command")
    assert results(json.loads((tmp_path / "python.json").read_text())) == results(expected)


def test_a_configuration_the_device_and_the_pool_are_used(package, signal_file, tmp_path):
    saved = tmp_path / "saved.json"
    first = package.process(signal_file, sequence="hlt1_2020", events=5, save_configuration=saved)
    again = package.process(signal_file, configuration=saved, events=5, device=0, pool_megabytes=50)
    assert (again["sequence"], again["digest"]) == ("hlt1_2020", first["digest"])
    assert (again["run"]["devices"], again["run"]["pool_megabytes"]) == ([0], 50)


def test_bench_counts_each_event_once(package, cpu, signal_file, tmp_path):
    report = package.bench(signal_file, sequence="velo", events=5, repetitions=3, threads=2)
    assert (report["events"]["read"], report["events"]["processed_with_repetitions"]) == (5, 15)
    assert report["digest"] == cpu.report(tmp_path, "--mdf", signal_file, "--sequence", "velo", "-n", 5)["digest"]
    assert report["algorithm_microseconds"]["find_velo_tracks"] > 0


def test_thresholds_writes_the_commands_file(package, cpu, tmp_path):
    minbias, decays, name = tmp_path / "minbias.mdf", tmp_path / "decays.mdf", "hlt1_2020_thresholds.json"
    package.simulate(minbias, events=600, pile_up=2)
    package.simulate(decays, events=1000, process="d2kpi", pile_up=0)
    choices = {"Hlt1TrackMVA.min_curve_pt": list(range(200, 2000, 20))}
    (tmp_path / name).write_text(json.dumps({"format_version": 1, "choices": choices, "chosen": {}}))
    tuned = package.thresholds(
        minbias, [decays], tmp_path / "a", rate_khz=1600, sequence="hlt1_2020", parameters=tmp_path
    )
    options = ["--rate", 1600, "--sequence", "hlt1_2020", "--parameters", tmp_path, "--output", tmp_path / "b"]
    printed = cpu("thresholds", "--mdf", minbias, "--signal", decays, *options).stdout
    assert Path(tuned["path"]).read_text() == (tmp_path / "b" / name).read_text()
    assert tuned["chosen"] == json.loads((tmp_path / "a" / name).read_text())["chosen"]
    assert f"{tuned['rate_khz']:.0f} kHz on {tuned['events']} events" in printed
    (signal,) = tuned["signals"]
    assert f" {100 * signal['efficiency']:.1f} ± " in printed and f"% of {signal['events']} " in printed


@pytest.mark.parametrize(
    ("call", "keywords", "cause"),
    [
        ("process", {"compress": "zstd"}, "`compress` needs `output_file`"),
        ("process", {"tables": ["velo_hits"]}, "needs `dump` or"),
        ("process", {"html": "a.html"}, "only check"),
        ("process", {"pool_megabytes": 2**70}, "pool_megabytes must be a whole number from 1"),
        ("process", {"device": [0, 0]}, "device must be different numbers"),
        ("process", {"control": float("nan")}, "control must be a number from 0 to 1"),
        ("check", {"geometry": 7}, "geometry must be a string or a path"),
        ("run", {"server": "ipc://absent"}, "only decisions and reports"),
    ],
)
def test_wrong_options_are_refused(package, signal_file, tmp_path, monkeypatch, call, keywords, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=cause):
        getattr(package, call)(signal_file, **keywords)
    assert not list(tmp_path.iterdir())


def test_a_misspelt_keyword_and_a_clash_are_refused(package, signal_file):
    with pytest.raises(TypeError, match="did you mean output_file"):
        package.run(signal_file, outputfile="a.mdf")
    with pytest.raises(ValueError, match="is an input"):
        package.run(signal_file, output_file=signal_file)


def test_a_failure_does_not_stop_later_calls(package, signal_file):
    with pytest.raises(RuntimeError, match="No space left"):
        package.process(signal_file, output_file="/dev/full")
    assert package.process(signal_file)["events"]["read"] == 120


def test_ctrl_c_leaves_a_partial_simulation(package, signal_file, tmp_path):
    with pytest.warns(package.RunWarning) as caught, ctrl_c_once(lambda: partial_bytes(tmp_path)):
        package.simulate(tmp_path / "out.mdf", events=10**9, pile_up=1)
    count, path = re.fullmatch(
        r"stopped by SIGINT after (\d+) events, which are in (.*)", str(caught[0].message)
    ).groups()
    assert len(split_records(Path(path).read_bytes())) == int(count) > 0
    assert not (tmp_path / "out.mdf").exists()
    assert package.process(signal_file)["events"]["read"] == 120


def test_ctrl_c_stops_one_run_and_not_that_of_another_thread(package, signal_file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        other = pool.submit(package.process, tmp_path / "pipe", sequence="velo")
        with (tmp_path / "pipe").open("wb") as pipe:
            pipe.write(signal_file.read_bytes())
            with pytest.warns(package.RunWarning) as caught, ctrl_c_once(lambda: partial_bytes(tmp_path)):
                package.process([signal_file] * 1000, output_file=tmp_path / "out.mdf")
            pipe.write(signal_file.read_bytes())
    assert (other.result()["events"]["read"], other.result()["stopped_by"]) == (240, None)
    assert "the events so far are in" in str(caught[-1].message)
    assert not (tmp_path / "out.mdf").exists()


def test_ctrl_c_leaves_no_thresholds_from_part_of_a_sample(package, signal_file, tmp_path):
    with ctrl_c_once((tmp_path / "out").exists):
        package.thresholds([signal_file] * 1000, signal_file, tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(("is_terminal", "progress"), [(True, True), (True, False), (False, True)])
def test_a_bar_shows_only_on_a_terminal(package, tmp_path, monkeypatch, is_terminal, progress):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(sys.modules["winnow._listener"], "_SECONDS_BEFORE_A_BAR", 0)
    package.simulate(tmp_path / "a.mdf", events=7, pile_up=1, progress=progress)
    assert ("/7" in screen.getvalue()) == (is_terminal and progress)


def test_export_has_the_options_of_the_other_commands(package, cpu, signal_file, tmp_path):
    env = {"WINNOW_PYTHON": sys.executable, "PYTHONPATH": str(Path(package.__file__).parents[1])}
    export = ["export", "--output", tmp_path / "a.parquet"]
    options = ["-n", 6, "-m", 50, "--device", 0, "--set", "Hlt1TrackMVA.prescale=0"]
    assert "6 events read" in cpu(*export, "--mdf", signal_file, *options, env=env).stdout
    assert "did you mean --truth" in cpu.problem(*export, "--thruth", status=2)
    assert "no option but" in cpu.problem(*export, "--objects", "a.wo", "-t", 1, status=2)
    assert "is an input" in cpu.problem("export", "--mdf", signal_file, "--output", signal_file, status=2)
