"""Runs the manual's examples as they are written, but on fewer events, and checks their results."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot
from conftest import ROOT
from manual import EXAMPLES, PAGES, example
from mdf_files import as_minimum_bias, split_records

EVENTS = 40
# Those that need a farm, a compiler or a long fit have the same steps in another test.
ELSEWHERE = {
    ("alignment.md", "winnow align"): "test_align.py",
    ("embedding.md", "find_package"): "test_installation.py",
    ("embedding.md", "winnow::Engine"): "test_installation.py",
    ("farm.md", "mpirun -n 4"): "test_ranks.py",
    ("farm.md", "--monitor"): "test_monitoring.py",
    ("farm.md", "where the GPU is"): "test_offload.py",
    ("farm.md", "--make-keys"): "test_offload.py",
    ("figures.md", "winnow align"): "test_align.py",
    ("python.md", '"""hlt1_pp with'): "test_wheel.py",
    ("python.md", "--sequence mine.py"): "test_wheel.py",
    ("python.md", "trigger_study.py"): "test_python.py",
    ("tuning.md", "winnow tune"): "test_tune.py",
    ("tuning.md", "winnow train"): "test_training.py",
    ("tuning.md", "winnow thresholds"): "test_training.py",
    ("tutorial.md", "-n 30000"): "test_tutorial.py",
    ("tutorial.md", "standard_candidates"): "test_tutorial.py",
    ("tutorial.md", "winnow.thresholds"): "test_tutorial.py",
    ("tutorial.md", "--flow"): "test_tutorial.py",
}
# test_extending.py and test_short_tutorials.py follow these pages.
FOLLOWED = ["extending.md", "first-run.md", "own-line.md", "two-machines.md", "aligning.md"]
tested = {example(*place) for place in ELSEWHERE} | {text for page in FOLLOWED for text in EXAMPLES[page]}


def checks(page, words):
    """Gives a test the `text` of one example."""
    tested.add(example(page, words))
    return pytest.mark.parametrize("text", [example(page, words)], ids=[page])


@pytest.fixture(scope="module")
def material(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    build("cpu")("geometry", "--output", folder / "geometry")
    build("cpu")("simulate", "--process", "b2jpsik", "-n", EVENTS, "--output-file", folder / "events.mdf")
    return folder


@pytest.fixture
def shell(package, material, tmp_path, monkeypatch):
    """Runs commands, with the `winnow` that pip installs, in a folder with events.mdf and its geometry."""
    for path in material.iterdir():
        (tmp_path / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    installed = Path(package.__file__).parents[1]
    env = os.environ | {"PYTHONPATH": str(installed), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def run(text):
        text = re.sub(r"-n \d{3,}", f"-n {EVENTS}", re.sub(r"\[(--.*?)\]", r"\1", text))
        prelude = f'set -eo pipefail; winnow() {{ "{sys.executable}" -m winnow_command "$@"; }}\n'
        process = subprocess.run(["bash", "-c", prelude + text], capture_output=True, text=True, env=env, check=False)
        assert process.returncode == 0, process.stderr
        return process.stdout

    return run


def report_of(shell, options=""):
    shell(f"winnow check --mdf events.mdf --report r.json {options}")
    return json.loads(Path("r.json").read_text())


def run_python(text, **names):
    exec(text, names)
    return names


def counts_in(output):
    """The events that were read and accepted."""
    return tuple(map(int, re.search(r"(\d+) events read.*?(\d+) accepted", output).groups()))


@checks("README.md", "winnow simulate")
def test_the_first_commands(shell, text):
    Path("lhcb.mdf").symlink_to("events.mdf")
    read, accepted = counts_in(shell(text))
    assert read == EVENTS > accepted > EVENTS / 2
    assert len(split_records(Path("accepted.mdf").read_bytes())) == accepted
    assert "long_efficiency" in Path("page.html").read_text()


@checks("allen.md", "./Allen")
def test_allens_options(shell, text):
    assert counts_in(shell(text.splitlines()[1])) == (EVENTS, report_of(shell)["events"]["accepted"])


@checks("calorimeter.md", "b2kstgamma")
def test_photons_are_checked(shell, text):
    assert int(re.search(r"Hlt1B2KstGamma +(\d+)", shell(text))[1]) > 0


@checks("calorimeter.md", "topological_clusters")
def test_the_other_clustering_keeps_the_tuned_lines(shell, text):
    Path("mine.py").write_text(text)
    usual, other = report_of(shell), report_of(shell, "--sequence mine.py")
    assert other["histograms"]["ecal_clusters"] != usual["histograms"]["ecal_clusters"]
    for line in ("Hlt1TrackMVA", "Hlt1TwoTrackMVA", "Hlt1KsToPiPi", "Hlt1DownstreamKsToPiPi"):
        assert other["lines"][line]["events"] == usual["lines"][line]["events"]


@checks("checker.md", "--overlay")
def test_an_overlay_holds_both_runs(shell, text):
    shell(text)
    before = json.loads(Path("before.json").read_text())
    assert {before["digest"]} < set(re.findall(r'"digest": ?"(\w+)"', Path("page.html").read_text()))


@checks("checker.md", "physics[")
def test_the_figures_in_a_report(shell, text):
    physics = report_of(shell)["physics"]
    assert [0.9 < eval(line, {"physics": physics}) <= 1 for line in text.splitlines()] == [True, True]


@checks("compression.md", "winnow.read_objects")
def test_saved_objects(shell, package, text):
    shell(SAVING)
    names = run_python(text, winnow=package)
    events, online = names["events"], package.run("events.mdf")
    online = online[online.accepted]
    assert ak.max(abs(events.pvs.z - online.pvs.z)) <= 0.001
    assert ak.max(abs(events.photons.px / online.photons.px - 1)) <= 0.001
    assert names["one"].tolist() == events[7:8].tolist()
    assert len(names["control"]) < len(events)
    assert 0 < ak.sum(names["tighter"].decisions.Hlt1TwoTrackMVA) < ak.sum(events.decisions.Hlt1TwoTrackMVA)


tested.add(SAVING := example("compression.md", "--save-objects"))


@checks("compression.md", "winnow.compress")
def test_a_compressed_array(package, text):
    array = np.linspace(0, 9, 5000, dtype=np.float32)
    names = run_python(text, winnow=package, array=array)
    assert 0 < abs(names["array"] - array).max() <= 0.01
    assert len(names["data"]) < array.nbytes / 5


@checks("figures.md", "retina.mdf")
def test_the_host_and_the_bus_are_measured(shell, text):
    Path("retina.mdf").symlink_to("events.mdf")
    shell(text.strip() + " -r 1 --report r.json")
    per_event = json.loads(Path("r.json").read_text())["per_event"]
    assert 20_000 < per_event["bytes_up"] < 60_000 and 0 < per_event["bytes_down"] < 3000


@checks("figures.md", "winnow bench --sequence")
def test_the_benchmark(shell, samples, text):
    Path("minbias-2021").symlink_to(samples / "minbias-2021")
    assert re.search(r"10 events read, \d+ passed the event cut(?s:.*)30 MHz would take", shell(text.strip() + " -r 2"))


@checks("figures.md", "b2kstmumu")
def test_the_signals_tracks(shell, text):
    shell(text.strip() + " --report r.json")
    assert json.loads(Path("r.json").read_text())["physics"]["long_efficiency_p5"]["value"] > 0.9


@checks("figures.md", "-n 30000")
def test_the_rate_of_minimum_bias(shell, text):
    read, accepted = counts_in(shell(text))
    assert (read, accepted <= 5) == (EVENTS, True)


@checks("figures.md", "--control 1")
def test_the_control_sample(shell, package, text):
    for name in ("b2jpsik", "d2kpi", "b2kstgamma"):
        Path(f"{name}.mdf").symlink_to("events.mdf")
    _, accepted = counts_in(shell(text.splitlines()[0]))
    assert len(package.read_objects("all.wo", control=True)) == accepted > 0


@checks("files.md", "winnow inspect")
def test_inspecting_an_output(shell, text):
    report = report_of(shell, "--output-file F")
    Path("N.txt").write_text("\n".join(sorted(report["lines"])))
    decisions, reports, named = map(shell, text.splitlines())
    assert (
        decisions.count("Hlt1TwoTrackMVA ") + decisions.count("Hlt1TwoTrackMVA\n")
        == report["lines"]["Hlt1TwoTrackMVA"]["events"]
    )
    assert [line for line in reports.splitlines() if line.startswith("run")] == decisions.splitlines()
    # A list of lines has no names for the quantities.
    assert re.sub(r"\d+=", "=", named) == re.sub(r"\w+#\w+=", "=", reports)


@checks("files.md", "winnow compare")
def test_comparing_reports(shell, text):
    report_of(shell)
    for name in ("cpu", "h100", "mi100"):
        shutil.copyfile("r.json", f"{name}.json")
    devices, costs = (
        [float(it.replace(",", "")) for it in re.findall(r"[\d,.]+", re.search(rf"{row}(.*)", shell(text))[1])]
        for row in ("devices for 30 MHz", "their cost")
    )
    assert np.divide(costs, devices) == pytest.approx([900, 25000, 7000], rel=0.01)


@checks("python.md", "to_Vector4D")
def test_vector_pandas_and_hist(shell, package, text):
    names = run_python(text)
    assert ak.sum(abs(names["masses"] - 3097) < 50) > EVENTS / 3
    assert names["spectrum"].sum(flow=True) == len(names["tracks"])


@checks("python.md", "winnow.iterate")
def test_arrays_in_python(shell, package, text, capsys):
    for name in "ab":
        Path(f"{name}.mdf").symlink_to("events.mdf")
    report = report_of(shell)
    assert len(run_python(text)["kept"]) == report["lines"]["Hlt1TwoTrackMVA"]["events"]
    tracks, accepted = map(float, capsys.readouterr().out.split())
    assert (20 < tracks < 200, accepted) == (True, 2 * report["events"]["accepted"])


@checks("python.md", "winnow.simulate")
def test_commands_in_python(shell, package, text):
    names = run_python(text)
    assert names["report"]["events"]["accepted"] == counts_in(shell("winnow run --mdf accepted.mdf"))[0] > 0
    assert 0.3 < names["physics"]["signal_efficiency"]["value"] <= 1
    assert Path("signal.html").stat().st_size > 10_000


@checks("python.md", "winnow export")
def test_exports(shell, text):
    accepted = report_of(shell, "--save-objects saved.wo")["events"]["accepted"]
    shell(text)
    events = ak.from_parquet("events.parquet")
    assert (len(events), "true_particles" in events.fields) == (accepted, True)
    assert uproot.open("events.root")["Events"]["nlong_tracks"].array().tolist() == ak.num(events.long_tracks).tolist()


@checks("sequences.md", "GlobalEventCut()")
def test_a_sequence_without_lines(shell, text):
    Path("mine.py").write_text(text)
    own, usual = report_of(shell, "--sequence mine.py"), report_of(shell, "--sequence hlt1_2020")
    assert own["events"]["passed_event_cut"] == usual["events"]["passed_event_cut"] < EVENTS
    assert own["stage_digests"]["velo_candidates"] == usual["stage_digests"]["velo_candidates"]


@checks("sequences.md", "Hlt1MyD2KK")
def test_a_line_and_its_key(shell, package, text):
    tables = """from winnow_config import Sequence
from winnow_config.algorithms import GlobalEventCut
from winnow_config.blocks.hlt1_pp import hlt1_pp
own = next(line.candidates.tables for line in hlt1_pp().lines if line.name == "Hlt1TwoTrackMVA")
types = "TwoTrackVertices", "FittedTracks", "ImpactParameters", "MuonIds", "PrimaryVertices"
vertices, fitted_tracks, impact_parameters, muon_ids, primary_vertices = map(own.get, types)
event_cut = GlobalEventCut()
"""
    reports = []
    for line in text, text.replace(") & (pt", ") | (pt"):
        Path("mine.py").write_text(f"{tables}{line}sequence = Sequence(lines=[line])\n")
        reports.append(report_of(shell, "--sequence mine.py"))
    both, either = (report["lines"]["Hlt1MyD2KK"]["events"] for report in reports)
    assert 0 < both < either < 0.75 * EVENTS  # the prescale halves it
    assert reports[0]["configuration_key"] != reports[1]["configuration_key"]


@checks("sequences.md", "HistogramLine")
def test_a_cascade_with_a_network_and_a_histogram(shell, text):
    Path("mine.py").write_text(text)
    shell("winnow simulate -n 99 --pile-up 20 --seed 2 --decay 'J/psi(1S) -> mu+ mu-' --output-file prompt.mdf")
    # Without its truth of a signal, a prompt J/psi is background.
    records = split_records(Path("prompt.mdf").read_bytes())
    Path("minbias.mdf").write_bytes(b"".join(as_minimum_bias(record) for record in records))
    assert re.search(r"my_b: \d+ examples", shell(TRAINING))
    report = json.loads(Path("mine.json").read_text())
    assert EVENTS / 10 < report["lines"]["Hlt1MyB"]["events"] <= report["events"]["accepted"]
    assert sum(count for _, count in report["line_histograms"]["MyJpsiMass"]["filled_bins"]) > EVENTS / 4


tested.add(TRAINING := example("sequences.md", "winnow train"))


@checks("checker.md", "--flow")
def test_the_flow(shell, text):
    assert re.search(r"reconstructible +[1-9]\d*/40.*\n +tracks found.*\n +candidate made.*\n +cut 1", shell(text))


@checks("simulation.md", "--decay")
def test_any_decay(shell, package, text):
    shell(text)
    assert ak.all(abs(package.run("b2dpi.mdf", sequence="velo", truth=True).true_signal.pid[:, 0]) == 521)


@checks("simulation.md", "--seed 7")
def test_simulating(shell, text):
    Path("events.mdf").unlink()
    assert counts_in(shell(text))[0] == EVENTS
    assert re.search(rf"1000007 +{EVENTS} +1 +{EVENTS}", shell("winnow inspect events.mdf"))


@checks("simulation.md", "--detector-seed")
def test_an_imperfect_detector(shell, text):
    shell(text)
    as_it_seems, as_it_is = (json.loads(Path(name).read_text())["physics"] for name in ("nominal.json", "true.json"))
    assert as_it_seems["long_efficiency"]["value"] + 0.1 < as_it_is["long_efficiency"]["value"]


@checks("simulation.md", "winnow survey")
def test_the_survey(shell, text):
    assert 1500 < float(re.search(r"Velo (?:hits|clusters)\D*([\d.]+)", shell(text))[1]) < 3000


def test_every_example_has_a_test():
    assert [text for texts in EXAMPLES.values() for text in texts if text not in tested] == []
    assert all(any((ROOT / "tests/cli").rglob(name)) for name in ELSEWHERE.values())


def test_the_reference_is_that_of_the_code(build, tmp_path):
    build("cpu")
    subprocess.run([sys.executable, "-B", ROOT / "scripts/write_reference.py", tmp_path / "page"], check=True)
    page = (tmp_path / "page").read_text()
    assert page == (ROOT / "docs/reference.md").read_text(), "run scripts/write_reference.py"
    quantities = re.findall(
        r"^\| `(\w+)`", page.partition("## Quantities")[2].partition("## Algorithms")[0], re.MULTILINE
    )
    defined = set(re.findall(r"`(\w+)", (ROOT / "docs/sequences.md").read_text()))
    assert len(quantities) > 50 and set(quantities) <= defined


def test_every_link_has_its_target():
    for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], (
                page.name,
                anchor,
            )
