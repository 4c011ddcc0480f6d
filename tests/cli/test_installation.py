"""What `cmake --install` and CPack give, used away from the checkout."""

import csv
import json
import shutil
import subprocess

import pytest
from conftest import ROOT, need


def run(*command, **keywords):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **keywords)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module", params=["install", "deb"])
def prefix(request, build, tmp_path_factory):
    built, folder = build("cpu").path.parents[1], tmp_path_factory.mktemp("installed")
    if request.param == "install":
        run("cmake", "--install", built, "--prefix", folder / "first")
        return (folder / "first").rename(folder / "moved")
    if (ROOT / "build/conda").exists():
        pytest.skip("a Debian package needs Debian's libraries")
    need("dpkg-shlibdeps")
    run("cpack", "-B", folder, cwd=built)
    (package,) = folder.glob("winnow_*.deb")
    assert "libopenmpi" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root" / "usr"


def test_the_program_runs_and_its_parameter_files_are_the_built_in_ones(prefix, tmp_path):
    winnow = prefix / "bin" / "winnow"
    run(winnow, "simulate", "--process", "b2jpsik", "-n", 10, "--output-file", "a.mdf", cwd=tmp_path)
    reports = []
    for options in ([], ["--parameters", prefix / "share/winnow/parameters"]):
        run(winnow, "run", "--mdf", "a.mdf", "--report", "a.json", *options, cwd=tmp_path)
        reports.append(json.loads((tmp_path / "a.json").read_text()))
    assert reports[0]["digest"] == reports[1]["digest"]
    assert reports[0]["events"]["accepted"] > 0


def test_the_example_builds_against_it_and_decides_as_the_program_does(prefix, signal_file, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "embedding", tmp_path / "source")
    run("cmake", "-S", source, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    decided = run(tmp_path / "build" / "decide", signal_file).splitlines()

    run(prefix / "bin" / "winnow", "run", "--mdf", signal_file, "--dump", tmp_path)
    rows = csv.DictReader((tmp_path / "decisions.csv").read_text().splitlines())
    assert sorted(decided) == sorted(f"{row['run']},{row['event']},{row['line']}" for row in rows) != []
