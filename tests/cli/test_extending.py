"""Follows docs/extending.md in a copy of the source, which goes after installing.

With ccache, only the page's own code is compiled.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def copy_source(to):
    to.mkdir()
    for path in ROOT.iterdir():
        if path.is_dir() and path.name != "build" and not path.name.startswith("."):
            shutil.copytree(path, to / path.name)
    for name in ("CHANGELOG.md", "CMakeLists.txt", "CMakePresets.json", "LICENSE", "README.md"):
        shutil.copy2(ROOT / name, to)


def test_the_walk_through_makes_a_line_that_fires_and_installs(build, sample, tmp_path):
    original_cache = (build("cpu").path.parents[1] / "CMakeCache.txt").read_text()
    events = sample("minbias-2023")
    page = (ROOT / "docs" / "extending.md").read_text()
    source = tmp_path / "winnow"
    copy_source(source)
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(files) == 4
    for name, text in files:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text)

    work = tmp_path / "work"
    work.mkdir()

    def run(*command, cwd=source):
        process = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
        assert process.returncode == 0, process.stdout + process.stderr

    # The options of the original build, so that ccache recognises its objects.
    options = re.findall(r"^WINNOW_(?:WERROR|CPU_ARCHITECTURE):.*", original_cache, re.MULTILINE)
    run("cmake", "--preset", "cpu", "-DWINNOW_TESTS=OFF", *(f"-D{option}" for option in options))
    run("cmake", "--build", "--preset", "cpu", "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2"))
    run("cmake", "--install", "build/cpu", "--prefix", tmp_path / "prefix")
    shutil.rmtree(source)
    winnow = tmp_path / "prefix" / "bin" / "winnow"
    run(winnow, "simulate", "--process", "b2jpsik", "-n", "10", "--output-file", "a.mdf", cwd=work)
    run(winnow, "run", "--mdf", "a.mdf", "--output-file", "b.mdf", cwd=work)
    assert (work / "b.mdf").stat().st_size > 0

    def fired(*settings):
        run(winnow, "run", *events, "--sequence", "material", "--report", "r.json", *settings, cwd=work)
        return json.loads((work / "r.json").read_text())["lines"]["Hlt1MaterialTrack"]["events"]

    assert 0 < fired(*re.search(r"^--set .*", page, re.MULTILINE)[0].split()) < fired()
    assert fired("--set", "Hlt1MaterialTrack.min_distance=1000") == 0
    assert fired("--set", "measure_axis_distances.min_slope=100") == 0
