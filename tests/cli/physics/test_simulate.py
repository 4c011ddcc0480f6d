"""`winnow simulate`, the built-in detector, and the guard against a wrong geometry."""

import csv
import importlib
import json
import math
import subprocess
import sys

import pytest
from mdf_files import split_records

SIGNALS = "b2kstmumu b2kstee b2kstgamma bs2phiphi b2jpsik d2kpi ds2kkpi z2mumu ks2pipi lambda2ppi".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


def simulate(winnow, path, *options):
    winnow("simulate", "--output-file", path, *options)
    return path


@pytest.mark.threaded
def test_a_seed_gives_one_file_at_any_thread_count(winnow, tmp_path):
    def events(*options):
        return simulate(winnow, tmp_path / "a.mdf", "--pile-up", 1, *options).read_bytes()

    usual = events("-n", 20, "-t", 1)
    assert len(split_records(usual)) == 20
    assert events("-n", 20, "-t", 3) == usual
    assert usual.startswith(events("-n", 9))
    assert len(events("-n", 20, "--seed", 2)) != len(usual)
    assert "1000002" in winnow("inspect", tmp_path / "a.mdf").stdout


def test_events_go_through_a_pipe(winnow, tmp_path):
    command = [winnow.path, "simulate", "-n", "3", "--gas", "1", "--polarity", "up", "--output-file", "-"]
    process = subprocess.run(command, capture_output=True, check=True)
    assert b"3 of 3 events" in process.stderr
    report = winnow.report(tmp_path, "check", "--mdf", "-", "--sequence", "tracking", stdin=process.stdout)
    assert (report["events"]["read"], report["events"]["flagged"]) == (3, 0)
    assert report["physics"]["long_efficiency_p5"]["value"] > 0.7


@pytest.mark.parametrize("process", SIGNALS)
def test_each_signal_is_flagged_and_counted(winnow, tmp_path, process):
    count = 40  # as few as one in five can be reconstructed
    events = simulate(winnow, tmp_path / "a.mdf", "--process", process, "--pile-up", 0, "-n", count)
    lines = winnow.report(tmp_path, "check", "--mdf", events)["physics"]["tables"]["line_efficiency"]
    row = lines["any line"]
    assert row["all_events"]["denominator"] == count
    assert row["on_signal"]["numerator"] <= row["reconstructible"]["numerator"] <= row["all_events"]["numerator"]
    assert 0 < row["on_signal"]["denominator"] <= count


@pytest.mark.parametrize(("particle", "peak"), [("J/psi", "Jpsi"), ("D0", "D0"), ("KS", "Ks")])
def test_mass_peaks_sit_at_their_masses(cpu, tmp_path, particle, peak):
    gun = f"particle={particle},p=10000:60000,eta=2.5:4,count=10"
    events = simulate(cpu, tmp_path / "a.mdf", "--process", "gun", "--gun", gun, "-n", 500)
    physics = cpu.report(tmp_path, "check", "--mdf", events, "--sequence", "tracking")["physics"]
    offset = physics["tables"]["mass_peaks"][peak]["offset"]
    assert offset["denominator"] > 50
    assert abs(offset["value"]) < 0.003


def test_a_muon_line_fires_on_the_signals_own_muons(cpu, tmp_path):
    events = simulate(cpu, tmp_path / "a.mdf", "--process", "z2mumu", "--pile-up", 1, "-n", 100)
    lines = cpu.report(tmp_path, "check", "--mdf", events)["physics"]["tables"]["line_efficiency"]
    assert lines["Hlt1SingleHighPtMuon"]["on_signal"]["value"] > 0.9
    assert lines["Hlt1D2KPi"]["on_signal"]["numerator"] == 0


@pytest.fixture(scope="module")
def minimum_bias(cpu, tmp_path_factory):
    return simulate(cpu, tmp_path_factory.mktemp("minbias") / "a.mdf", "-n", 300)


@pytest.mark.lhcb
def test_conversions_and_hard_particles_are_as_common_as_lhcbs(minimum_bias, samples, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(samples.parent / "tools")
    lhcb = importlib.import_module("lhcb")

    def shares(path):
        particles = (particle for record in lhcb.read_records(path) for particle in lhcb.truth.particles(record.banks))
        long = [particle for particle in particles if particle.long and 2 < particle.eta < 5]
        others = [particle.pt for particle in long if abs(particle.pid) != 11]
        return 1 - len(others) / len(long), sum(pt > 1500 for pt in others) / len(others)

    assert shares(minimum_bias) == pytest.approx(shares(samples / "velo-minbias" / "events.mdf"), rel=0.12)


def test_minimum_bias_resembles_lhcbs(cpu, minimum_bias):
    """The limits allow for the few events here. docs/simulation.md has the full table."""
    table = cpu("survey", "--mdf", minimum_bias).stdout
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]
    assert len(rows) > 40
    for name, _, _, difference in rows:
        size = abs(float(difference.split()[0].rstrip("%")))
        assert size < (8 if "points" in difference else 30 if "99%" in name or "strange" in name else 22), name


@pytest.mark.lhcb
def test_the_survey_of_real_events_gives_their_known_figures(winnow, sample):
    table = winnow("survey", *sample("minbias-2023")).stdout
    for row in ["muon hits | 252 ", "ADC > 10 | 720 ", "long particles | 63.4 ", "SciFi hits from noise | 11.2%"]:
        assert row in table


def test_the_written_geometry_is_the_built_in_one(winnow, tmp_path):
    events = simulate(winnow, tmp_path / "a.mdf", "-n", 2, "--polarity", "up")
    winnow("geometry", "--output", tmp_path / "up", "--polarity", "up")
    assert (
        winnow.report(tmp_path, "--mdf", events, "-g", tmp_path / "up")["digest"]
        == (winnow.report(tmp_path, "--mdf", events)["digest"])
    )
    assert "would be overwritten" in winnow.problem("geometry", "--output", tmp_path / "up", status=2)

    winnow("geometry", "--output", tmp_path / "down")
    assert "magnet up" in winnow.problem("--mdf", events, "-g", tmp_path / "down", status=1)
    down = simulate(winnow, tmp_path / "b.mdf", "-n", 1)
    up_alone, down_alone, both = (
        int(winnow.report(tmp_path, "--mdf", files)["digest"], 16) for files in (events, down, f"{events},{down}")
    )
    assert both == (up_alone + down_alone) % 2**64


@pytest.mark.lhcb
def test_another_geometry_is_refused(winnow, samples, tmp_path):
    real, geometry = samples / "minbias-2023" / "events.mdf", samples / "minbias-2023" / "geometry"
    assert "give -g DIR" in winnow.problem("--mdf", real, status=2)
    built_in = simulate(winnow, tmp_path / "a.mdf", "-n", 1)
    assert "leave out -g" in winnow.problem("--mdf", built_in, "-g", geometry, status=1)
    other = simulate(winnow, tmp_path / "b.mdf", "-n", 1, "-g", geometry)
    assert "give the same -g" in winnow.problem("--mdf", other, status=2)
    assert "differs" in winnow.problem("--mdf", other, "-g", samples / "minbias-2021" / "geometry", status=1)


def test_a_folder_may_have_another_alignment_but_the_built_in_detector_may_not(cpu, tmp_path):
    events, folder = simulate(cpu, tmp_path / "a.mdf", "-n", 1, "--pile-up", 1), tmp_path / "moved"
    cpu("geometry", "--output", folder)
    # The lowest bit of a position in each file.
    for name, place in [
        ("velo_geometry", 8),
        ("beamline", -4),
        ("ut_geometry", 4 + 4 * 1048 * 7),
        ("scifi_geometry", -4),
    ]:
        content = bytearray((folder / f"{name}.bin").read_bytes())
        content[place] ^= 1
        (folder / f"{name}.bin").write_bytes(content)
    report = cpu.report(tmp_path, "--mdf", events, "-g", folder)
    assert (report["events"]["flagged"], report["warnings"]) == (0, [])
    moved = simulate(cpu, tmp_path / "b.mdf", "-n", 1, "--pile-up", 1, "-g", folder)
    assert "give the same -g" in cpu.problem("--mdf", moved, status=2)


@pytest.mark.lhcb
def test_an_independent_reader_finds_the_same_hits_and_scores(cpu, samples, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(samples.parent / "tools")
    lhcb = importlib.import_module("lhcb")
    folder = samples / "minbias-2023" / "geometry"
    events = simulate(cpu, tmp_path / "a.mdf", "-n", 4, "-g", folder)
    run = ["--mdf", events, "-g", folder, "--sequence", "tracking", "--dump", tmp_path]
    physics = cpu.report(tmp_path, "check", *run)["physics"]
    cpu("run", *run[:-1], tmp_path / "pixels", "--set", "decode_velo.prefer_retina=false")

    geometry = lhcb.Geometry(folder)
    for number, record in enumerate(lhcb.container.read_records(events, verify=True), 1):
        particles = lhcb.truth.particles(record.banks)
        for name, hits, x, truth in [
            ("velo_hits", lhcb.velo.decode_retina(record.banks, geometry.velo), "x", "velo"),
            ("pixels/velo_hits", lhcb.velo.decode_superpixels(record.banks, geometry.velo), "x", None),
            ("ut_hits", lhcb.ut.decode(record.banks, geometry.ut), "x_at_y0", "ut"),
            ("scifi_hits", lhcb.scifi.decode(record.banks, geometry.scifi, merge_v5=True), "x0", "scifi"),
        ]:
            with (tmp_path / f"{name}.csv").open() as file:
                rows = [row for row in csv.DictReader(file) if int(row["event"]) == number]
            ours = sorted((int(row["lhcbid"]), float(row[x])) for row in rows)
            theirs = sorted(zip(hits["id"].tolist(), hits["x" if x == "x" else "x0"].tolist(), strict=True))
            assert ours == [(lhcbid, pytest.approx(place, abs=0.001)) for lhcbid, place in theirs]
            if truth:
                assert {hit for particle in particles for hit in getattr(particle, truth)} <= dict(ours).keys()

    scores = tmp_path / "scores.json"
    subprocess.run(
        [sys.executable, samples.parent / "tools" / "score.py", events, tmp_path, "--json", scores], check=True
    )
    assert json.loads(scores.read_text())["long_efficiency"] == physics["long_efficiency"]


def hepmc_text(collisions):
    """Each has a D0 that flies 5 mm and decays to a kaon and a pion, and a Ks whose decay must be left to winnow."""

    def particle(number, mother, pid, momentum, mass, status):
        return f"P {number} {mother} {pid} {' '.join(map(str, momentum))} {math.hypot(*momentum, mass)} {mass} {status}"

    event = [
        "U GEV MM",
        particle(1, 0, 2212, (0, 0, 7000), 0.938, 4),
        particle(2, 1, 421, (3, 0, 40), 1.865, 2),
        particle(3, 1, 310, (0, 0, -9), 0.498, 2),
        "V -2 0 [2] @ 0.375 0 5 5",
        particle(4, -2, -321, (1.5, 0.8, 20), 0.494, 1),
        particle(5, -2, 211, (1.5, -0.8, 20), 0.14, 1),
        "V -3 0 [3] @ 0 0 -1 1",
        particle(6, -3, 13, (1, 1, 20), 0.106, 1),
    ]
    lines = ["HepMC::Version 3.02.05", "HepMC::Asciiv3-START_EVENT_LISTING"]
    for number in range(collisions):
        lines += [f"E {number} 3 6", *event]
    return "\n".join([*lines, "HepMC::Asciiv3-END_EVENT_LISTING", ""])


def test_a_signal_comes_from_a_hepmc_file(package, tmp_path):
    (tmp_path / "a.hepmc").write_text(hepmc_text(10))
    package.simulate(tmp_path / "a.mdf", 10, signal_hepmc=tmp_path / "a.hepmc", pile_up=0)
    for signal in package.run(tmp_path / "a.mdf", sequence="velo", truth=True).true_signal:
        assert signal.pid.tolist() == [421, -321, 211]
        assert signal[0].end_z - signal[0].z == pytest.approx(5, abs=0.01)
    with pytest.raises(RuntimeError, match=r"a\.hepmc"):
        package.simulate(tmp_path / "a.mdf", 11, signal_hepmc=tmp_path / "a.hepmc", pile_up=0)


def test_among_pile_up_the_gun_fires_from_a_collision(package, tmp_path):
    package.simulate(tmp_path / "a.mdf", 20, process="gun", pile_up=1)
    events = package.run(tmp_path / "a.mdf", sequence="velo", truth=True)
    assert sum(any(abs(event.pvs.z - event.true_signal[0].z) < 1) for event in events) >= 17


def test_collisions_come_from_a_hepmc_file(winnow, tmp_path):
    source = tmp_path / "a.hepmc"
    source.write_text(hepmc_text(60))
    events = simulate(winnow, tmp_path / "a.mdf", "--hepmc", source, "--pile-up", 2, "-n", 15)
    tables = winnow.report(tmp_path, "check", "--mdf", events)["physics"]["tables"]
    assert tables["long_tracks"]["01_long"]["efficiency"]["numerator"] > 25
    assert tables["muon_id"]["muons_among_found"]["rate"]["numerator"] < 5

    command = ["simulate", "--output-file", events, "--hepmc", source]
    assert "after 60 collisions, the file has run out" in winnow.problem(*command, "-n", 30, status=1)
    for text, cause in [("", "not a text file of HepMC3"), (hepmc_text(3)[:300], "damaged")]:
        source.write_text(text)
        assert cause in winnow.problem(*command, status=1)
    assert "would be overwritten" in winnow.problem("simulate", "--output-file", source, "--hepmc", source, status=2)


@pytest.mark.parametrize(
    "chain", [[(511, 2)], [(4900022, 22)], [(511, 2), (23, 11)], [(35, 62), (511, 2), (23, 11), (23, 44)]]
)
def test_a_decay_in_a_hepmc_file_keeps_its_place_through_any_status(package, build, tmp_path, chain):
    body = [
        "U GEV MM",
        "P 1 0 2212 0 0 6800 6800 0.938 4",
        "P 2 0 2212 0 0 -6800 6800 0.938 4",
        "V -1 0 [1,2] @ 1 0 9 0",
    ]
    for step, (pid, status) in enumerate(chain, start=1):
        body += [f"P {step + 2} {-step} {pid} 5 0 50 50.52 5.28 {status}", f"V {-step - 1} 0 [{step + 2}] @ 4 0 39 30"]
    steps = len(chain)
    body += [f"P {steps + 3 + i} {-steps - 1} {pid} 2.5 {pid / 5} 25 25.26 0.1057 1" for i, pid in enumerate((13, -13))]
    listing = [line for number in range(30) for line in (f"E {number} {steps + 1} {steps + 4}", *body)]
    lines = [
        "HepMC::Version 3.02.05",
        "HepMC::Asciiv3-START_EVENT_LISTING",
        *listing,
        "HepMC::Asciiv3-END_EVENT_LISTING",
    ]
    (tmp_path / "a.hepmc").write_text("\n".join(lines) + "\n")
    events = simulate(build("cpu"), tmp_path / "a.mdf", "--hepmc", tmp_path / "a.hepmc", "--pile-up", 1, "-n", 4)
    particles = package.run(events, sequence="velo", truth=True).true_particles
    starts = [x for event in particles[abs(particles.pid) == 13].x.tolist() for x in event]
    assert starts
    assert starts == pytest.approx([3] * len(starts), abs=0.2)
