"""What the tests of the command line share: the programs, the samples, and a way to run one on the other."""

import contextlib
import importlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from mdf_files import TEST_DETECTOR, VELO_RETINA, split_records, with_checksum, with_odin_words, without

ROOT = Path(__file__).resolve().parents[2]
PRESETS = os.environ.get("WINNOW_PRESETS", "cpu").split()
GPU_PRESETS = ["cuda", "hip"]
SECONDS_BEFORE_A_HANG = 300
STAND_IN_SEED = 1

os.environ.setdefault("WINNOW_EMULATED_CHECKS", "1")


class Winnow:
    """One build of the program."""

    def __init__(self, preset):
        self.preset = preset
        self.path = ROOT / "build" / preset / "bin" / "winnow"

    def __call__(self, *arguments, status=0, env=None, stdin=None):
        """Runs it and checks the exit status, unless that is None. `stdin` is bytes for a pipe."""
        process = subprocess.run(
            [self.path, *map(str, arguments)],
            input=stdin or b"",
            capture_output=True,
            env=os.environ | (env or {}),
            timeout=SECONDS_BEFORE_A_HANG,
            check=False,
        )
        process.stdout, process.stderr = (text.decode(errors="replace") for text in (process.stdout, process.stderr))
        assert status in (None, process.returncode), process.stderr
        return process

    def problem(self, *arguments, status, **keywords):
        """The one line that a failing call prints."""
        lines = self(*arguments, status=status, **keywords).stderr.splitlines()
        assert len(lines) == 1, lines
        assert lines[0].startswith("winnow: ")
        return lines[0]

    def report(self, folder, *arguments, **keywords):
        """The report of a call."""
        path = Path(folder) / "report.json"
        self(*arguments, "--report", path, **keywords)
        return json.loads(path.read_text())


def results(report):
    """What does not depend on who did the work."""
    of_the_worker = ("run", "batches", "throughput_hz", "ranks", "served_events")
    return {key: value for key, value in report.items() if key not in of_the_worker}


def wait_until(condition):
    """Returns its first true value."""
    deadline = time.monotonic() + SECONDS_BEFORE_A_HANG
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def lacking(what):
    """Skips the test. In CI, where nothing may be missing, it fails."""
    (pytest.fail if os.environ.get("WINNOW_REQUIRE_ALL") else pytest.skip)(what)


def need(program):
    if not shutil.which(program):
        lacking(f"{program} is not installed")


def built(preset):
    if preset not in PRESETS:
        pytest.skip(f"the preset {preset} is not among WINNOW_PRESETS")
    return Winnow(preset)


@pytest.fixture(scope="session")
def build():
    """Gives the program of a preset, or skips the test."""
    return built


def pytest_generate_tests(metafunc):
    """A test that is marked as threaded runs under ThreadSanitizer too, and one marked as lhcb on LHCb's files."""
    if "samples" in metafunc.fixturenames:
        kind = "lhcb" if metafunc.definition.get_closest_marker("lhcb") else "stand_in"
        metafunc.parametrize("samples", [kind], indirect=True, scope="session")
    if "winnow" in metafunc.fixturenames:
        wanted = ["cpu", "sanitize", *(["threads"] if metafunc.definition.get_closest_marker("threaded") else [])]
        metafunc.parametrize(
            "winnow", [preset for preset in PRESETS if preset in wanted], indirect=True, scope="session"
        )


def pytest_collection_modifyitems(config, items):
    """The cases for a preset that was not asked for are not skipped tests, so they are left out."""
    unwanted = {"one-lane", "emulated", "sanitize", *GPU_PRESETS} - set(PRESETS)

    def is_unwanted(item):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        return parameters.get("preset") in unwanted or parameters.get("backend") in unwanted

    config.hook.pytest_deselected(items=list(filter(is_unwanted, items)))
    items[:] = [item for item in items if not is_unwanted(item)]


def pytest_configure(config):
    # pytest-xdist's first process would import the class of any warning that is left over, and it has no winnow.
    config.addinivalue_line("filterwarnings", "ignore::UserWarning")
    config.addinivalue_line("markers", "threaded: also runs under ThreadSanitizer")
    config.addinivalue_line("markers", "lhcb: needs LHCb's own files, or other samples that are not winnow's")


@pytest.fixture(scope="session")
def winnow(request):
    """The CPU program, and again under the sanitizers."""
    return Winnow(request.param)


@pytest.fixture
def background():
    """Starts a command, which does not outlive the test."""
    with contextlib.ExitStack() as stack:

        def end(process):
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()

        def start(*command, **keywords):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **pipes | keywords))
            stack.callback(end, process)
            return process

        yield start


@pytest.fixture(scope="session")
def signal_file(tmp_path_factory):
    """120 simulated events, of which the trigger accepts about half."""
    path = tmp_path_factory.mktemp("signal") / "signal.mdf"
    built("cpu")("simulate", "--process", "b2jpsik", "--pile-up", 2, "-n", 120, "--output-file", path)
    return path


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """Simulated events in the place of two of LHCb's samples, with their numbers and without winnow's own banks."""
    folder = tmp_path_factory.mktemp("samples")
    built("cpu")("simulate", "-n", 10, "--seed", STAND_IN_SEED, "--output-file", folder / "simulated.mdf")
    records = split_records((folder / "simulated.mdf").read_bytes())
    for name, absent in [("minbias-2021", [TEST_DETECTOR, VELO_RETINA]), ("minbias-2023", [TEST_DETECTOR])]:
        built("cpu")("geometry", "--output", folder / name / "geometry")
        numbered = (with_odin_words(record, {0: 6718861, 4: 6001 + i}) for i, record in enumerate(records))
        (folder / name / "events.mdf").write_bytes(b"".join(with_checksum(without(it, *absent)) for it in numbered))
    return folder


@pytest.fixture(scope="session")
def samples(request):
    """The folder of real samples for a test that is marked as lhcb, and of stand-ins for any other."""
    if request.param != "lhcb":
        return request.getfixturevalue("stand_ins")
    folder = Path(os.environ.get("WINNOW_SAMPLES", ROOT.parent / "shared" / "data")).resolve()
    if not folder.is_dir():
        lacking(f"no real samples at {folder}; set WINNOW_SAMPLES")
    return folder


@pytest.fixture(scope="session")
def sample(samples):
    """Gives the options --mdf and -g for a sample."""

    def options(name):
        geometry = samples / name / "geometry"
        if not geometry.is_dir():
            geometry = samples / ("minbias-2021" if name == "minbias-2018-compressed" else "minbias-2023") / "geometry"
        return ["--mdf", samples / name / "events.mdf", "-g", geometry]

    return options


@pytest.fixture(scope="session")
def events(samples):
    """Four events, 6002, 6003, 6004 and 6006, without truth and without checksums."""
    records = split_records((samples / "minbias-2023" / "events.mdf").read_bytes())
    return [without(records[index], 9, 22, 32, 33) for index in (1, 2, 3, 5)]


@pytest.fixture
def trigger(winnow, samples, tmp_path):
    """Gives the report of a run on some records, through a pipe."""

    def run(records, *options, geometry=samples / "minbias-2023" / "geometry", program=winnow, files="-", **keywords):
        report = program.report(tmp_path, "--mdf", files, "-g", geometry, *options, stdin=b"".join(records), **keywords)
        counts = report["events"]
        assert counts["read"] == counts["accepted"] + counts["rejected"]
        assert counts["flagged"] == report["lines"]["Hlt1ErrorEvent"]["events"] <= counts["accepted"]
        assert counts["flagged"] == sum(report["flagged_by_cause"].values())
        return report

    return run


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The Python package, with the back ends of the presets cpu and emulated, as they install it."""
    folder = tmp_path_factory.mktemp("package")
    for preset in {"cpu", "emulated"} & set(PRESETS):
        install = ["cmake", "--install", ROOT / "build" / preset, "--component", "python", "--prefix", folder / preset]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    built("cpu")
    sys.path[:0] = [str(folder / "cpu"), str(folder / "emulated"), str(ROOT / "examples")]
    return importlib.import_module("winnow")


@pytest.fixture(params=["cpu", "emulated"])
def backend(request):
    return built(request.param).preset


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Sequence files are compiled once for all tests, and not into the user's cache."""
    # ccache would follow that variable too, and the tests that build winnow again need its objects.
    if shutil.which("ccache"):
        os.environ["CCACHE_DIR"] = subprocess.check_output(["ccache", "--get-config", "cache_dir"], text=True).strip()
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
