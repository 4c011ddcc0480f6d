"""Crossings without collisions, an open Velo, and a magnet that is off."""

import pytest
from mdf_files import split_records, with_odin_words

EVENTS = 12
PHYSICS, OPEN_VELO = 2, 1
UNJUDGED = "the lines for collisions did not judge"


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


def marked(path, crossing, event_type=PHYSICS, first=0, end=EVENTS):
    records = split_records(path.read_bytes())[first:end]
    return b"".join(with_odin_words(record, {1: event_type, 8: crossing << 22}) for record in records)


def fired(report):
    return {line: counts["events"] for line, counts in report["lines"].items() if counts["events"]}


def simulated(cpu, folder, *options):
    cpu("simulate", *options, "--output-file", folder / "events.mdf")
    return folder / "events.mdf"


@pytest.mark.parametrize(
    ("crossing", "event_type", "condition"),
    [(3, PHYSICS | OPEN_VELO, "closed_velo"), (1, PHYSICS, "beam_two"), (2, PHYSICS, "beam_one")],
)
def test_physics_lines_need_collisions_and_a_closed_velo(cpu, signal_file, tmp_path, crossing, event_type, condition):
    run = ["--mdf", "-", "--set", "Hlt1VeloMicroBias.prescale=1", "--set", "Hlt1BGIPseudoPVsBeamTwo.prescale=0"]
    usual = cpu.report(tmp_path, *run, stdin=marked(signal_file, 3))
    assert fired(usual)["Hlt1TwoTrackMVA"] > 0
    assert usual["warnings"] == []
    events = marked(signal_file, crossing, event_type)
    special = cpu.report(tmp_path, *run, stdin=events)
    assert fired(special) == {"Hlt1VeloMicroBias": EVENTS}
    assert [line.split(",")[0] for line in special["warnings"]] == [f"{UNJUDGED} {EVENTS} of {EVENTS} events"]
    for table in ("photons", "fitted_downstream_tracks"):
        assert special["stage_digests"][table] == usual["stage_digests"][table]
    assert fired(cpu.report(tmp_path, *run, "--set", f"require_beams.{condition}=false", stdin=events)) == fired(usual)


def test_physics_lines_are_silent_without_beams(cpu, signal_file, tmp_path):
    run = ["--mdf", "-", "--set", "Hlt1VeloMicroBias.prescale=1"]
    lines = fired(cpu.report(tmp_path, *run, stdin=marked(signal_file, 0)))
    assert lines == {"Hlt1VeloMicroBias": EVENTS, "Hlt1BGIPseudoPVsNoBeam": EVENTS}


def test_some_empty_crossings_are_no_cause_for_a_warning(cpu, signal_file, tmp_path):
    events = marked(signal_file, 0, end=4) + marked(signal_file, 3, first=4)
    assert cpu.report(tmp_path, "--mdf", "-", stdin=events)["warnings"] == []


def test_the_gas_target_needs_beam_one_and_a_closed_velo(cpu, tmp_path):
    path = simulated(cpu, tmp_path, "-n", EVENTS, "--pile-up", 0, "--gas", 2)
    run = ["--mdf", "-", "--sequence", "hlt1_pp_smog2", "--set", "Hlt1Passthrough_PV_in_SMOG2.prescale=1"]
    both, one, two, opened = (
        cpu.report(tmp_path, *run, stdin=marked(path, *odin))["lines"]["Hlt1Passthrough_PV_in_SMOG2"]["events"]
        for odin in [(3,), (1,), (2,), (1, OPEN_VELO)]
    )
    assert both == one > two == opened == 0


def test_a_run_without_a_field_says_so_and_has_a_sequence(cpu, tmp_path):
    path = simulated(cpu, tmp_path, "-n", EVENTS, "--magnet-off")
    for sequence in ("hlt1_pp", "hlt1_2020"):
        (warning,) = cpu.report(tmp_path, "--mdf", path, "--sequence", sequence)["warnings"]
        assert "field seems to be off" in warning
    run = ["--mdf", path, "--sequence", warning.split()[-1]]
    report = cpu.report(tmp_path, *run)
    assert report["warnings"] == []
    assert report["events"]["accepted"] <= 2
    assert (
        fired(cpu.report(tmp_path, *run, "--set", "Hlt1NoFieldMicroBias.prescale=1"))["Hlt1NoFieldMicroBias"]
        >= EVENTS - 1
    )


@pytest.mark.parametrize("pile_up", [0, 2])
def test_stiff_muons_are_not_taken_for_a_missing_field(cpu, tmp_path, pile_up):
    gun = ["--process", "gun", "--gun", "particle=mu+,p=500000:2000000,eta=2:5,count=40"]
    report = cpu.report(tmp_path, "--mdf", simulated(cpu, tmp_path, "-n", 20, *gun, "--pile-up", pile_up))
    counts = report["histograms"]["track_qop_per_gev"]["counts"]
    assert sum(counts[19:21]) > 400
    assert not any("field" in warning for warning in report["warnings"])
