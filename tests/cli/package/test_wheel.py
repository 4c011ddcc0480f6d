"""The package as pip builds and installs it, away from the checkout."""

import json
import os
import re
import shutil
import site
import subprocess
import sys

import awkward as ak
import pytest
from conftest import ROOT
from manual import example

SEQUENCE = example("python.md", '"""hlt1_pp with')


@pytest.fixture(scope="module")
def call(build, tmp_path_factory):
    """Runs a program of an environment that got winnow as a wheel, built from a git URL, in an empty folder."""
    build("cpu")
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "source"
    names = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in filter(lambda it: (ROOT / it).is_file(), names.split("\0")):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    for command in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "test"],
    ):
        subprocess.run(["git", *command], cwd=source, check=True)

    # With the compiler and the flags of the cpu preset, ccache has most of it.
    cache = (ROOT / "build/cpu/CMakeCache.txt").read_text()
    like_preset = {
        "CXX": re.search(r"^CMAKE_CXX_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1],
        "CMAKE_ARGS": f"-DWINNOW_WERROR={'WINNOW_WERROR:BOOL=ON' in cache}",
    }
    pip = [sys.executable, "-m", "pip", "--quiet"]
    options = ["--no-deps", "--no-build-isolation", "--wheel-dir", folder, f"git+{source.as_uri()}"]
    subprocess.run([*pip, "wheel", *options], check=True, env=os.environ | like_preset)
    shutil.rmtree(source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    subprocess.run(
        [*pip, "--python", folder / "env/bin/python", "install", "--no-deps", *folder.glob("*.whl")], check=True
    )
    (folder / "work").mkdir()
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPATH": site.getsitepackages()[0]}

    def run(program, *arguments, status=0):
        command = [folder / "env" / "bin" / program, *map(str, arguments)]
        process = subprocess.run(command, cwd=run.folder, env=env, capture_output=True, text=True, check=False)
        assert process.returncode == status, process.stderr
        return process

    run.folder = folder / "work"
    run("winnow", "simulate", "--process", "b2jpsik", "-n", 20, "--output-file", "a.mdf")
    return run


def test_the_command_runs_and_exports(call):
    call("winnow", "run", "--mdf", "a.mdf", "--report", "a.json", "--save-objects", "a.wo")
    accepted = json.loads((call.folder / "a.json").read_text())["events"]["accepted"]
    call("winnow", "export", "--mdf", "a.mdf", "--truth", "--accepted", "--output", "a.parquet")
    call("winnow", "export", "--objects", "a.wo", "--output", "a.root")
    assert len(ak.from_parquet(call.folder / "a.parquet")) == accepted > 0
    assert "must end in" in call("winnow", "export", "--mdf", "a.mdf", "--output", "a.csv", status=2).stderr


def test_a_users_sequence_is_compiled_once_and_runs(call):
    (call.folder / "mine.py").write_text(SEQUENCE)
    assert "compiling" in call("winnow", "run", "--mdf", "a.mdf", "--sequence", "mine.py", "--report", "b.json").stderr
    lines = json.loads((call.folder / "b.json").read_text())["lines"]
    fired = lines.pop("Hlt1Mine")["events"]
    call("winnow", "run", "--mdf", "a.mdf", "--report", "usual.json")
    usual = json.loads((call.folder / "usual.json").read_text())["lines"]
    assert {name: it["events"] for name, it in lines.items()} == {name: it["events"] for name, it in usual.items()}
    assert (
        "is an input"
        in call("winnow", "--mdf", "a.mdf", "--sequence", "mine.py", "--report", "mine.py", status=2).stderr
    )
    call(
        "winnow",
        "run",
        "--mdf",
        "a.mdf",
        "--save-objects",
        "b.wo",
        "--bound",
        "all=0",
        "--set",
        "Hlt1Passthrough.prescale=1",
    )
    script = """import winnow
for events in (winnow.run("a.mdf", sequence="mine.py"), winnow.replay("b.wo", "mine.py")):
    print(sum(events.decisions.Hlt1Mine))"""
    process = call("python", "-c", script)
    assert process.stdout.split() == [str(fired)] * 2
    (warning,) = process.stderr.splitlines()
    assert "the saved values replace those of mine in Hlt1Passthrough.prescale" in warning
    assert 0 < fired < 20

    (call.folder / "mine.py").write_text(SEQUENCE.replace("3 * GeV", "3"))
    assert "mine.py:10: error: the units" in call("winnow", "sequences", "mine.py", status=2).stderr
