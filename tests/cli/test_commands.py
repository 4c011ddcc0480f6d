"""The options of run and bench, `winnow sequences`, and events that cannot be processed whole."""

import csv
import subprocess

import pytest
from conftest import GPU_PRESETS
from mdf_files import MUON, split_records, without


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no command"),
        ("walk", "no command 'walk'"),
        ("run -g g", "--mdf"),
        ("run --mdf", "--mdf"),
        ("sequences x", "choose from alignment, calo_3x3, calo_topological, decoding, hlt1_2020"),
        ("run --mdf a -g g b", "unexpected argument 'b'"),
        ("run --mdf a -g g --fast", "--fast"),
        ("run --mdf a -g g --seq velo", "--seq"),
        ("run --mdf a -g g -t 0", "-t takes a whole number from 1"),
        ("run --mdf a -g g -n -1", "-n takes"),
        ("bench --mdf a -g g -r 1.5", "not '1.5'"),
        ("check --mdf a -g g -m 99999999999999999999", "-m takes"),
        ("sequences velo tracking", "unexpected argument"),
        ("sequences velo --set iterations", "ALGORITHM.PROPERTY=VALUE"),
        ("sequences velo --set nothing.here=1", "`winnow sequences velo` lists them"),
        ("sequences velo --set decode_velo.retina=true", "has prefer_retina"),
        ("sequences velo --set decode_velo.prefer_retina=1", "true or false"),
        ("sequences velo --set find_primary_vertices.iterations=2.5", "a whole number"),
        ("sequences velo --set find_primary_vertices.iterations=0", "between 1 and 100"),
        ("sequences velo --set fit_velo_tracks.hit_error=14um", "(in mm)"),
        ("sequences velo --set fit_velo_tracks.hit_error=nan", "must lie between"),
        ("tune", "--output"),
        ("geometry --output d --polarity left", "down or up"),
        ("survey", "--mdf"),
        ("simulate", "--output-file"),
        ("simulate --output-file - --process b2x", "choose from minbias, b2kstmumu"),
        ("simulate --output-file - --pile-up nan", "--pile-up takes a number from 0 to 200"),
        ("simulate --output-file - --gun p=5", "needs --process gun"),
        ("simulate --output-file - --process gun --gun particle=muon", "no particle 'muon'"),
        ("simulate --output-file - --process gun --gun p=9000:100", "LOW:HIGH"),
        ("simulate --output-file - --process gun --gun p=5GeV", "not '5GeV'"),
        ("simulate --output-file - --process gun --gun count=1.5", "whole number"),
        ("simulate --output-file - --process gun --gun pt=5", "no setting 'pt'"),
    ],
)
def test_wrong_usage_is_named(winnow, arguments, cause):
    assert cause in winnow.problem(*arguments.split(), status=2)


def test_every_command_has_help(winnow):
    commands = [line.split()[0] for line in winnow("--help").stdout.splitlines() if line.startswith("  ")]
    assert {"run", "check", "bench", "compare", "inspect", "sequences", "tune"} <= set(commands)
    for command in commands:
        text = winnow(command, "--help").stdout
        assert text.startswith(f"usage: winnow {command}")
        options, example = text.split("\nexample:\n")
        assert example.startswith(f"  winnow {command} ")
        assert all(f"{word} " in options for word in example.split() if word.startswith("-"))


def test_sequences_are_listed_and_shown(winnow):
    assert {"velo", "tracking", "hlt1_2020"} <= {line.split()[0] for line in winnow("sequences").stdout.splitlines()}
    text = winnow("sequences", "hlt1_2020", "--set", "fit_velo_tracks.typical_pt=512").stdout
    parts = ["decode_velo:", "fit_velo_tracks.typical_pt = 512 MeV", "\nLines\n", "Hlt1TrackMVA\n", "Memory plan"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


def test_bench_counts_each_event_once_and_times_each_algorithm(winnow, sample, tmp_path):
    options = ["--sequence", "velo", *sample("minbias-2021"), "-n", 5]
    bench = winnow.report(tmp_path, "bench", *options, "-r", 3, "-t", 2, "--events-per-slice", 2)
    assert (bench["events"]["read"], bench["events"]["processed_with_repetitions"]) == (5, 15)
    assert bench["digest"] == winnow.report(tmp_path, *options)["digest"]
    assert bench["algorithm_microseconds"]["find_velo_tracks"] > 0


@pytest.mark.parametrize("preset", GPU_PRESETS)
def test_a_gpu_build_says_when_it_has_no_gpu(build, sample, preset):
    hidden = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}
    assert "GPU" in build(preset).problem("run", *sample("minbias-2021"), status=1, env=hidden)
    assert "hlt1_2020" in build(preset)("sequences", env=hidden).stdout


def test_an_event_without_muon_banks_is_flagged_and_keeps_its_other_lines(winnow, samples, tmp_path):
    folder = samples / "minbias-2021"
    records = split_records((folder / "events.mdf").read_bytes())
    run = ["--mdf", "-", "-g", folder / "geometry", "--dump", tmp_path]

    def decisions(events, status):
        errors = winnow(*run, stdin=b"".join(events), status=status).stderr
        with (tmp_path / "decisions.csv").open() as file:
            return {(row["event"], row["line"]) for row in csv.DictReader(file)}, errors

    usual, _ = decisions(records, 0)
    kept = {(event, line) for event, line in usual if "Muon" not in line}
    assert kept
    bare, errors = decisions([without(record, MUON) for record in records], 3)
    assert "10 of 10 events flagged for no muon banks" in errors
    flags = {(event, line) for event, line in bare if line == "Hlt1ErrorEvent"}
    assert len(flags) == len(records)
    assert bare - flags == kept

    one, _ = decisions([without(records[0], MUON), *records[1:]], 3)
    assert len(one - usual) == 1


def test_an_event_too_large_for_the_pool_is_flagged_and_written(winnow, sample, tmp_path):
    output = tmp_path / "out.mdf"
    report = winnow.report(tmp_path, *sample("minbias-2021"), "-m", 2, "--output-file", output, status=3)
    assert 0 < report["events"]["flagged"] == report["lines"]["Hlt1ErrorEvent"]["events"] < report["events"]["read"]
    assert len(split_records(output.read_bytes())) == report["events"]["accepted"]


@pytest.mark.parametrize("option", ["--output-file", "--report"])
def test_no_input_is_overwritten(winnow, samples, tmp_path, option):
    folder = samples / "minbias-2021"
    record = split_records((folder / "events.mdf").read_bytes())[0]
    events, listing = tmp_path / "a.mdf", tmp_path / "files.txt"
    events.write_bytes(record)
    listing.write_text("a.mdf\n")
    run = ["run", "-g", folder / "geometry", option]

    for output, given in [(events, events), (events, listing), (listing, listing)]:
        assert "would be overwritten" in winnow.problem(*run, output, "--mdf", given, status=2)
    with events.open("rb") as redirected:
        assert subprocess.run([winnow.path, *run, events, "--mdf", "-"], stdin=redirected, check=False).returncode == 2
    assert (events.read_bytes(), listing.read_text()) == (record, "a.mdf\n")


def test_the_report_cannot_overwrite_the_accepted_events(winnow, sample, tmp_path):
    options = ["--output-file", tmp_path / "out", "--report", f"{tmp_path}/./out"]
    assert "same file" in winnow.problem(*sample("minbias-2021"), *options, status=2)
