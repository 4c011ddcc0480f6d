"""--output-file, and `winnow inspect`, which reads it back."""

import csv
import json
import re
import struct
from collections import Counter

import pytest
from mdf_files import (
    DECISION_REPORTS,
    LAST_LHCB_TYPE,
    LUMINOSITY,
    TEST_DETECTOR,
    TRIGGER_BANKS,
    VELO_RETINA,
    VELO_SUPERPIXELS,
    body_of,
    join_banks,
    make_bank,
    rows_by_event,
    source_of,
    split_banks,
    split_records,
    type_of,
    with_odin_words,
    without,
)

LOOSE_KS = ["--set", "Hlt1DownstreamKsToPiPi.min_pt=0"]


def decisions(winnow, path):
    """{event: [line, ...]}, in the order of the file."""
    rows = (line.split() for line in winnow("inspect", path, "--decisions").stdout.splitlines())
    return {int(row[3].rstrip(":")): row[4:] for row in rows}


@pytest.fixture
def flagged(winnow, samples, tmp_path):
    """Runs on events of which every second has no Velo banks. Gives those records and the output."""
    folder = samples / "minbias-2023"
    records = split_records((folder / "events.mdf").read_bytes())[:6]
    records[1::2] = [without(record, VELO_SUPERPIXELS, VELO_RETINA) for record in records[1::2]]
    output = tmp_path / "out.mdf"
    options = ["--sequence", "velo", "-g", folder / "geometry", "-t", 3, "-r", 2, "--events-per-slice", 1]
    winnow("run", "--mdf", "-", *options, "--output-file", output, stdin=b"".join(records), status=3)
    return records[1::2], output


def test_accepted_events_keep_their_banks_and_their_order(winnow, flagged):
    inputs, output = flagged
    records = split_records(output.read_bytes())
    assert [split_banks(record)[:-3] for record in records] == [split_banks(record) for record in inputs]
    assert decisions(winnow, output) == {event: ["Hlt1ErrorEvent"] for event in (6002, 6004, 6006)}

    table = json.loads(output.with_name("out.mdf.lines.json").read_text())
    assert table["format_version"] == 1
    assert table["Hlt1SelectionID"] == {"1": "Hlt1ErrorEventDecision"}
    reports = split_banks(records[0])[-3]
    assert type_of(reports) == DECISION_REPORTS
    configuration = json.loads(output.with_name("out.mdf.config.json").read_text())
    assert struct.unpack("<4I", reports[8:]) == (table["key"], configuration["key"], 1, 0x00010111)


def test_names_come_only_from_a_sound_table_with_the_right_key(winnow, flagged):
    _, output = flagged
    path = output.with_name("out.mdf.lines.json")
    table = json.loads(path.read_text())
    path.write_text(json.dumps(table | {"key": table["key"] ^ 1}))
    assert decisions(winnow, output)[6002] == ["1"]
    path.write_text(json.dumps(table | {"format_version": 2}))
    assert "unknown format_version" in winnow.problem("inspect", output, "--decisions", status=1)
    path.write_text("{")
    assert "is not JSON" in winnow.problem("inspect", output, "--decisions", status=1)


def test_the_output_of_the_trigger_has_the_decisions_of_its_dump(winnow, signal_file, tmp_path):
    output = tmp_path / "out.mdf"
    winnow(
        "run", "--sequence", "hlt1_2020", "--mdf", signal_file, "-n", 10, "--output-file", output, "--dump", tmp_path
    )
    dumped = {}
    for row in csv.DictReader((tmp_path / "decisions.csv").read_text().splitlines()):
        dumped.setdefault(int(row["event"]), []).append(row["line"])
    assert dumped
    assert decisions(winnow, output) == {event: sorted(lines) for event, lines in dumped.items()}


def test_an_output_that_cannot_be_written_is_an_error(winnow, sample, tmp_path):
    output = tmp_path / "absent" / "out.mdf"
    line = winnow.problem("run", "--sequence", "velo", *sample("minbias-2023"), "--output-file", output, status=1)
    assert f"cannot create {output}" in line


@pytest.mark.lhcb
def test_inspect_reads_allens_decisions_as_ids(winnow, samples):
    folder = samples / "trigger-output"
    found = decisions(winnow, folder / "events.mdf")
    assert list(found) == [6001, 6002, 6003, 6005, 6006, 6007, 6009, 6010]
    assert found[6005] == ["15"]
    assert found[6006] == ["51", "53", "54"]


def test_inspect_says_when_a_file_has_no_decisions(winnow, samples):
    path = samples / "minbias-2023" / "events.mdf"
    assert "no HltDecReports" in winnow.problem("inspect", path, "--decisions", status=1)


@pytest.mark.lhcb
def test_inspect_lists_records_runs_and_banks(winnow, samples):
    data = b"".join(
        (samples / name / "events.mdf").read_bytes() for name in ("minbias-2018-compressed", "minbias-extra")
    )
    lines = winnow("inspect", "-", stdin=data).stdout.splitlines()
    assert lines[0] == f"20 records, 10 of them compressed; {len(data)} bytes"
    rows = [line.split() for line in lines]
    assert ["6718861", "10", "6001", "6010"] in rows
    assert ["9000001", "10", "1", "10"] in rows
    assert ["16", "6", "1.0", "40.0", "ODIN"] in rows
    assert ["13", "2", "5.0"] in [row[:3] for row in rows]


def reports(winnow, path, *options):
    """{event: {"line Hlt1A": "vertex 0", "track 0": ..., ...}}"""
    found = {}
    for line in winnow("inspect", path, "--reports", *options).stdout.splitlines():
        name, _, content = line.partition(":")
        if name.startswith("run"):
            event = found.setdefault(int(name.split()[3]), {})
        else:
            event[name.strip()] = content.strip()
    return found


@pytest.mark.lhcb
def test_inspect_reads_all_of_allens_output(winnow, samples):
    folder = samples / "trigger-output"
    event = reports(winnow, folder / "events.mdf", "--line-names", folder / "line_names.txt")[6005]
    assert (event["line Hlt1LowPtMuon"], event["routing bits"]) == ("track 0", "14")
    values, hits = event["track 0"].split("; hits")
    assert [float(value) for value in values.split()[8:]] == pytest.approx(
        [257.05, -0.287, -8.525, 0.06464, -0.00218, -1.849e-4, 0.787, 6], rel=2e-3
    )
    assert len(hits.split()) == 19


@pytest.mark.parametrize(
    ("process", "sequence"), [("b2jpsik", "hlt1_2020"), ("b2jpsik", "hlt1_pp"), ("ks2pipi", "hlt1_pp")]
)
def test_selection_reports_hold_the_dumped_tracks_each_once(winnow, tmp_path, process, sequence):
    winnow("simulate", "--process", process, "-n", 12, "--pile-up", 2, "--output-file", tmp_path / "in.mdf")
    loose = LOOSE_KS if process == "ks2pipi" else []
    winnow(
        "run",
        "--sequence",
        sequence,
        "--mdf",
        tmp_path / "in.mdf",
        *loose,
        "--output-file",
        tmp_path / "out.mdf",
        "--dump",
        tmp_path,
    )
    dumped, kinds = rows_by_event(tmp_path), set()
    for event, report in reports(winnow, tmp_path / "out.mdf").items():
        assert {name[5:] for name in report if name.startswith("line")} == {
            row[1] for row in dumped[event] if row[0] == "decisions"
        }
        known = {
            frozenset(row[9].split()): row
            for row in dumped[event]
            if row[:2] in (("tracks", "long"), ("tracks", "downstream"))
        }
        report = {name: content.partition("; with")[0] for name, content in report.items()}
        for name, content in report.items():
            assert all(f"{kind} {index}" in report for kind, index in re.findall(r"(track|vertex) (\d+)", content))
            if name.startswith("track"):
                values, hits = content.split("; hits")
                _, kind, qop, x, y, z, tx, ty, *_ = known.pop(frozenset(hits.split()))
                assert [float(value) for value in values.split()[8:14]] == [float(v) for v in (z, x, y, tx, ty, qop)]
                kinds.add(kind)
    assert ("downstream" if process == "ks2pipi" else "long") in kinds


@pytest.mark.parametrize("system_bits", [False, True])
@pytest.mark.lhcb
def test_the_luminosity_summary_agrees_with_allens(winnow, samples, tmp_path, system_bits):
    theirs, ours = samples / "trigger-output" / "events.mdf", tmp_path / "out.mdf"
    per_word = ["--set", "decode_scifi.merge_clusters=false"]
    (tmp_path / "c.json").write_text(json.dumps({"format_version": 2, "system_bits": system_bits}))
    options = [*per_word, "--configuration", tmp_path / "c.json", "--output-file", ours]
    winnow("run", "--mdf", theirs, "-g", samples / "minbias-2023" / "geometry", *options)
    found = [reports(winnow, path) for path in (theirs, ours)]
    for event, count in [(6002, 48), (6006, 80)]:
        expected, got = (
            {k: float(v) for k, v in re.findall(r"(\w+)=(\S+)", one[event]["luminosity"])} for one in found
        )
        if system_bits:
            got = {name: value for name, value in got.items() if not name.startswith(("VeloClusters", "VeloVertexZ_"))}
        assert len(got) >= count
        assert expected.keys() == got.keys()
        for name, value in got.items():
            if name.startswith(("SciFi", "MuonHits", "BX", "GEC")):
                assert value == expected[name], name
            elif name.startswith("ECal"):
                assert value == pytest.approx(expected[name], abs=15), name
            elif re.match("Velo.*Tracks", name):
                assert value == pytest.approx(expected[name], abs=3, rel=0.1), name
    sizes = [
        len(body_of(b))
        for record in split_records(ours.read_bytes())
        for b in split_banks(record)
        if type_of(b) == LUMINOSITY
    ]
    schemas = json.loads((tmp_path / "out.mdf.lines.json").read_text())["luminosity"]
    assert sizes == ([schema["size"] for schema in schemas] if system_bits else [4 * 22, 4 * 59])


def test_the_schema_says_where_the_velos_counters_are(winnow, trigger, events, tmp_path):
    output = tmp_path / "out.mdf"
    trigger([with_odin_words(events[0], {1: 8, 2: 1})], "--output-file", output, "--dump", tmp_path)
    bank = int.from_bytes(body_of(split_banks(output.read_bytes())[-1]), "little")
    table = json.loads((tmp_path / "out.mdf.lines.json").read_text())
    (counters,) = [schema["counters"] for schema in table["luminosity"] if schema["key"] == bank % 2**32]
    stored = {it["name"]: (bank >> it["offset"]) % 2 ** it["size"] for it in counters}

    rows = rows_by_event(tmp_path)[6002]
    sensors = [int(row[1]) >> 18 & 0xFF for row in rows if row[0] == "velo_hits"]
    hits = Counter(f"VeloClusters{'Outer' if sensor % 2 else 'Inner'}S{sensor // 8:02}" for sensor in sensors)
    assert hits == Counter({name: count for name, count in stored.items() if name.startswith("VeloClusters")})
    assert hits["VeloClustersInnerS10"] > hits["VeloClustersOuterS10"]
    listed = [(it - 0x2000) / 16.384 for name, it in stored.items() if name.startswith("VeloVertexZ_") and it != 0x3FFF]
    assert listed
    assert sorted(listed) == pytest.approx([float(row[3]) for row in rows if row[0] == "pvs"], abs=0.07)

    counters[-1]["offset"] = 10**6
    (tmp_path / "out.mdf.lines.json").write_text(json.dumps(table))
    assert "is not a table" in winnow.problem("inspect", output, "--reports", status=1)


def test_the_banks_are_todays_and_carry_the_users_keys(build, signal_file, tmp_path):
    cpu, output = build("cpu"), tmp_path / "out.mdf"
    run = ["--mdf", signal_file, "-n", 6, "--output-file"]
    cpu(*run, output, "--encoding-key", "0xfedcba98", "--tck", "0x10000002")
    table = json.loads((tmp_path / "out.mdf.lines.json").read_text())
    names = [
        table["Hlt1SelectionID"][str(id + 1)].removesuffix("Decision") for id in range(len(table["Hlt1SelectionID"]))
    ]
    assert (table["key"], names) == (0xFEDCBA98, sorted(names))
    banks = split_banks(split_records(output.read_bytes())[0])[-3:]
    assert [(type_of(bank), bank[5], source_of(bank)) for bank in banks] == [
        (17, 3, 0xF900),
        (53, 0, 0xF900),
        (54, 12, 0xF900),
    ]
    key, tck, _, *words = struct.unpack(f"<{3 + len(names)}I", body_of(banks[0]))
    assert (key, tck, [word >> 16 for word in words]) == (0xFEDCBA98, 0x10000002, list(range(1, len(names) + 1)))

    cpu(*run, tmp_path / "again.mdf", "--configuration", f"{output}.config.json")
    assert (tmp_path / "again.mdf").read_bytes() == output.read_bytes()
    assert "0x1XXXXXXX" in cpu.problem(*run, output, "--tck", "0x20000000", status=2)


@pytest.mark.parametrize("readout", ["simulation", "run3"])
def test_simulated_and_accepted_events_have_only_lhcbs_bank_types(build, tmp_path, readout):
    cpu, simulated, accepted = build("cpu"), tmp_path / "simulated.mdf", tmp_path / "accepted.mdf"
    cpu("simulate", "--process", "b2jpsik", "--readout", readout, "-n", 3, "--output-file", simulated)
    cpu("--mdf", simulated, "--set", "Hlt1Passthrough.prescale=1", "--output-file", accepted)
    for path in simulated, accepted:
        records = split_records(path.read_bytes())
        types = {type_of(bank) for record in records for bank in split_banks(record)}
        assert (len(records), TEST_DETECTOR in types) == (3, True)
        assert max(types) <= LAST_LHCB_TYPE


def test_a_genuine_test_bank_is_kept_and_not_taken_for_ours(build, signal_file, tmp_path):
    cpu, record = build("cpu"), split_records(signal_file.read_bytes())[0]
    genuine = [make_bank(TEST_DETECTOR, 1, source, b"test beam data") for source in (0, 0x7800, 0x7801)]
    banks = [*genuine, *split_banks(record)]
    options = ["--mdf", "-", "--set", "Hlt1Passthrough.prescale=1", "--output-file", tmp_path / "out.mdf"]
    report = cpu.report(tmp_path, "check", *options, stdin=join_banks(banks))
    assert report["physics"] == cpu.report(tmp_path, "check", *options[:4], stdin=record)["physics"]
    assert split_banks((tmp_path / "out.mdf").read_bytes())[:-3] == banks
    listed = cpu("inspect", tmp_path / "out.mdf").stdout
    assert all(name in listed for name in ("TestDet", "true decay trees", "geometry record"))


@pytest.mark.lhcb
def test_a_run_on_its_own_output_gives_the_same_file(winnow, trigger, events, samples, tmp_path):
    first, second = tmp_path / "first.mdf", tmp_path / "second.mdf"
    trigger(events, "--set", "Hlt1Passthrough.prescale=1", "--output-file", first, "--compress", "zlib")
    replay = ["--configuration", f"{first}.config.json", "--compress", "zlib"]
    trigger([first.read_bytes()], *replay, "--output-file", second)
    assert first.read_bytes() == second.read_bytes()
    assert "4 of them compressed" in winnow("inspect", second).stdout

    trigger(
        [(samples / "trigger-output" / "events.mdf").read_bytes()],
        "--sequence",
        "hlt1_2020",
        "--set",
        "Hlt1PassThrough.prescale=1",
        "--output-file",
        second,
    )
    for record in split_records(second.read_bytes()):
        assert [type_of(bank) for bank in split_banks(record) if type_of(bank) in TRIGGER_BANKS] == [17, 53, 54]


def test_only_a_verified_record_gets_a_fresh_checksum(winnow, signal_file, tmp_path):
    checked = split_records(signal_file.read_bytes())[0]
    (tmp_path / "in.mdf").write_bytes(checked + checked[:12] + bytes(4) + checked[16:])
    run = ["--mdf", tmp_path / "in.mdf", "--set", "Hlt1Passthrough.prescale=1", "--output-file", tmp_path / "out.mdf"]
    for options, expected in ([], [True, False]), (["--ignore-checksums"], [False, False]):
        winnow(*run, *options)
        assert [any(record[12:16]) for record in split_records((tmp_path / "out.mdf").read_bytes())] == expected


def test_no_output_changes_a_decision(build, tmp_path):
    cpu, gun = build("cpu"), "particle=D0,p=50000:200000,eta=2.5:4.5,count=80"
    cpu("simulate", "-n", 2, "--pile-up", 3, "--process", "gun", "--gun", gun, "--output-file", tmp_path / "a.mdf")
    outputs = [
        [],
        ["--save-objects", tmp_path / "a.wo"],
        ["--output-file", tmp_path / "b.mdf"],
        ["--dump", tmp_path / "d"],
    ]
    # They need many tries, but fit the usual memory.
    reports = [cpu.report(tmp_path, "--mdf", tmp_path / "a.mdf", *it) for it in outputs]
    assert len({report["digest"] for report in reports}) == 1
    assert reports[0]["batches"]["retried_events"] >= 2
