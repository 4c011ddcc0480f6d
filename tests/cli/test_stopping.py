"""Signals, failing writes, and outputs that would destroy something."""

import contextlib
import json
import os
import pty
import re
import resource
import select
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import ROOT, wait_until
from mdf_files import split_records

KEEP_ALL = ["--sequence", "hlt1_2020", "--set", "Hlt1PassThrough.prescale=1", "--events-per-slice", "2"]
PATIENCE_SECONDS = 120


@pytest.fixture
def start(winnow, samples, tmp_path):
    """Starts a run that reads a pipe and writes out.mdf and report.json."""
    with contextlib.ExitStack() as stack:

        def run(*options, **keywords):
            files = ["--output-file", tmp_path / "out.mdf", "--report", tmp_path / "report.json"]
            command = [
                winnow.path,
                "--mdf",
                "-",
                "-g",
                samples / "minbias-2023" / "geometry",
                *KEEP_ALL,
                *files,
                *options,
            ]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, bufsize=0, **pipes | keywords))
            stack.callback(process.kill)
            return process

        yield run


def feed_for_ever(process, events):
    def feed():
        with contextlib.suppress(OSError, ValueError):
            while True:
                process.stdin.write(b"".join(events))

    threading.Thread(target=feed, daemon=True).start()


def wait_for_output(folder):
    wait_until(lambda: any(path.stat().st_size for path in folder.glob("out.mdf.partial-*")))


@pytest.mark.parametrize(("name", "stalls"), [("SIGINT", False), ("SIGTERM", False), ("SIGTERM", True)])
@pytest.mark.threaded
def test_a_signal_keeps_its_events_apart_and_a_second_run_takes_up_the_rest(
    winnow, start, trigger, events, tmp_path, name, stalls
):
    (tmp_path / "out.mdf").write_text("earlier")
    process = start("-t", "2")
    if stalls:
        process.stdin.write(b"".join(events) + events[0][:1000])
    else:
        feed_for_ever(process, events)
    wait_for_output(tmp_path)
    for _ in range(2):  # as timeout does
        process.send_signal(signal.Signals[name])
    assert process.wait(PATIENCE_SECONDS) == 128 + signal.Signals[name]

    report = json.loads((tmp_path / "report.json").read_text())
    count = report["events"]["read"]
    assert (report["stopped_by"], report["input"]["bytes_skipped"]) == (name, 0)
    partial = tmp_path / f"out.mdf.partial-{process.pid}"
    assert len(split_records(partial.read_bytes())) == count > 0
    assert str(partial).encode() in process.stderr.read()
    assert "Hlt1PassThrough" in winnow("inspect", partial, "--decisions").stdout
    assert (tmp_path / "out.mdf").read_text() == "earlier"

    whole = events * (count // len(events) + 1)
    rest = trigger(whole[count:], *KEEP_ALL)
    assert (int(report["digest"], 16) + int(rest["digest"], 16)) % 2**64 == int(trigger(whole, *KEEP_ALL)["digest"], 16)


def test_a_stopped_run_replaces_no_file(start, events, tmp_path):
    (tmp_path / "dump").mkdir()
    earlier = [tmp_path / name for name in ("report.json", "a.wo", "out.mdf.lines.json", "dump/tracks.csv")]
    for path in earlier:
        path.write_text("earlier")
    process = start("--save-objects", tmp_path / "a.wo", "--dump", tmp_path / "dump")
    feed_for_ever(process, events)
    wait_for_output(tmp_path)
    process.terminate()
    assert process.wait(PATIENCE_SECONDS) == 128 + signal.SIGTERM
    assert {path.read_text() for path in earlier} == {"earlier"}
    assert json.loads((tmp_path / f"report.json.partial-{process.pid}").read_text())["stopped_by"] == "SIGTERM"


def test_a_stopped_simulation_replaces_no_file(winnow, background, tmp_path):
    (tmp_path / "out.mdf").write_text("earlier")
    process = background(winnow.path, "simulate", "-n", 10**6, "--pile-up", 1, "--output-file", tmp_path / "out.mdf")
    wait_for_output(tmp_path)
    process.terminate()
    assert process.wait(PATIENCE_SECONDS) == 128 + signal.SIGTERM
    assert (tmp_path / "out.mdf").read_text() == "earlier"
    winnow("inspect", tmp_path / f"out.mdf.partial-{process.pid}")


def catches_sigterm(process):
    caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    return int(caught, 16) >> (signal.SIGTERM - 1) & 1


@pytest.mark.parametrize("waits_for", ["a writer", "a reader", "room"])
def test_a_signal_is_heard_while_a_pipe_is_waited_for(build, background, signal_file, tmp_path, waits_for):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    files = [f"{signal_file},{pipe}"] if waits_for == "a writer" else [signal_file, "--output-file", pipe]
    with contextlib.ExitStack() as stack:
        if waits_for == "room":
            stack.callback(os.close, reader := os.open(pipe, os.O_RDONLY | os.O_NONBLOCK))
        process = background(build("cpu").path, *KEEP_ALL, "--mdf", *files)
        wait_until(lambda: catches_sigterm(process) and (waits_for != "room" or select.select([reader], [], [], 0)[0]))
        time.sleep(0.5)
        process.terminate()
        assert process.wait(PATIENCE_SECONDS) == 128 + signal.SIGTERM


def test_after_a_kill_only_whole_files_have_their_names(start, events, tmp_path):
    (tmp_path / "report.json").write_text("earlier")
    process = start()
    feed_for_ever(process, events)
    wait_for_output(tmp_path)
    process.kill()
    process.wait(PATIENCE_SECONDS)
    assert [path.name for path in tmp_path.iterdir() if "partial" not in path.name] == ["report.json"]
    assert (tmp_path / "report.json").read_text() == "earlier"


@pytest.mark.threaded
def test_a_failed_write_ends_the_run_although_the_input_stalls(start, events, tmp_path):
    most_bytes = 400_000  # enough for the configuration beside the output
    process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)))
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(b"".join(events * 6))
    assert process.wait(PATIENCE_SECONDS) == 1
    assert b"out.mdf: File too large" in process.stderr.read()
    assert [path.name.split("-")[0] for path in tmp_path.iterdir()] == ["out.mdf.partial"]


def test_a_closed_pipe_and_a_full_disk_are_errors(winnow, start, events, sample):
    process = start()
    process.stdout.close()
    process.stdin.write(events[0])
    process.stdin.close()
    assert process.wait(PATIENCE_SECONDS) == 1
    assert b"Broken pipe" in process.stderr.read()
    for option in ("--output-file", "--report"):
        assert "No space left" in winnow.problem(
            *sample("minbias-2023"), "-n", 1, *KEEP_ALL, option, "/dev/full", status=1
        )


def test_no_output_may_replace_an_input_or_another_output(winnow, samples, events, tmp_path):
    run = ["-g", samples / "minbias-2023" / "geometry", "--mdf"]
    for name, options in [
        ("in.mdf", ["--output-file", tmp_path / "link"]),
        ("a.lines.json", ["--output-file", tmp_path / "a"]),
        ("tracks.csv", ["--dump", tmp_path]),
        ("b", ["--save-configuration", tmp_path / "b"]),
    ]:
        (tmp_path / name).write_bytes(events[0])
        (tmp_path / "link").unlink(missing_ok=True)
        (tmp_path / "link").symlink_to(name)
        assert "is an input" in winnow.problem(*run, tmp_path / name, *options, status=2)
        assert (tmp_path / name).read_bytes() == events[0]
    assert "is standard output" in winnow.problem(*run, tmp_path / "b", "--output-file", "/dev/stdout", status=2)
    twice = ["--output-file", tmp_path / "c", "--report", f"{tmp_path}/./c.config.json"]
    assert "the same file" in winnow.problem(*run, tmp_path / "b", *twice, status=2)


def test_every_command_guards_its_inputs(winnow, signal_file, tmp_path):
    winnow("geometry", "--output", tmp_path / "g")
    winnow("serve", "--make-keys", tmp_path)
    key, beam, field = tmp_path / "client.json", tmp_path / "g/beamline.bin", tmp_path / "dipole.json"
    shutil.copyfile(ROOT / "input/parameters/dipole.json", field)
    examples, thresholds = tmp_path / "seeds.csv", tmp_path / "hlt1_pp_thresholds.json"
    for path in examples, thresholds:
        path.write_bytes(split_records(signal_file.read_bytes())[0])
    for path, *command in [
        (key, "run", "--mdf", signal_file, "--server", f"ipc://{tmp_path}/socket", "--keys", key, "--report", key),
        (field, "tune", "--field", field, "--output", tmp_path),
        (beam, "simulate", "-g", tmp_path / "g", "--output-file", beam),
        (examples, "examples", "--mdf", examples, "--output", tmp_path),
        (thresholds, "thresholds", "--mdf", signal_file, "--signal", thresholds, "--output", tmp_path),
    ]:
        before = path.read_bytes()
        assert "is an input" in winnow.problem(*command, status=2)
        assert path.read_bytes() == before


def test_a_reused_dump_folder_holds_one_run(winnow, signal_file, tmp_path):
    run = ["--mdf", signal_file, "-n", 1, "--dump", tmp_path, "--sequence"]
    winnow(*run, "velo")
    (tmp_path / "muon_hits.csv").write_text("the user's own")
    winnow(*run, "calo_3x3")
    names = {path.stem for path in tmp_path.iterdir()}
    assert names == {"calo_clusters", "decisions", "ecal_digits", "muon_hits"}
    winnow("--mdf", signal_file, "-n", 1, "--dump", tmp_path / "rank0")
    assert "other ranks" in winnow.problem(*run, "velo", status=2)


def test_a_terminal_shows_progress(start, events):
    ours, theirs = pty.openpty()
    process = start(stderr=theirs)
    os.close(theirs)
    feed_for_ever(process, events)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        assert b" events, " in terminal.read(100)
