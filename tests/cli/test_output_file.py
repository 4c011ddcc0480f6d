"""--output-file, and `winnow inspect`, which reads it back."""

import csv
import json
import struct

import pytest
from mdf_files import DECISION_REPORTS, VELO_RETINA, VELO_SUPERPIXELS, split_banks, split_records, type_of, without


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
    assert [split_banks(record)[:-1] for record in records] == [split_banks(record) for record in inputs]
    assert decisions(winnow, output) == {event: ["Hlt1ErrorEvent"] for event in (6002, 6004, 6006)}

    table = json.loads(output.with_name("out.mdf.lines.json").read_text())
    assert table["format_version"] == 1
    assert table["Hlt1SelectionID"] == {"1": "Hlt1ErrorEventDecision"}
    reports = split_banks(records[0])[-1]
    assert type_of(reports) == DECISION_REPORTS
    assert struct.unpack("<4I", reports[8:]) == (table["key"], 0, 1, 0x00010111)


def test_names_come_only_from_a_sound_table_with_the_right_key(winnow, flagged):
    _, output = flagged
    path = output.with_name("out.mdf.lines.json")
    table = json.loads(path.read_text())
    path.write_text(json.dumps(table | {"key": table["key"] ^ 1}))
    assert decisions(winnow, output)[6002] == ["1"]
    path.write_text(json.dumps(table | {"format_version": 2}))
    assert "unknown format_version" in winnow.problem("inspect", output, "--decisions", status=1)
    path.write_text("{")
    assert "is not a table of line names" in winnow.problem("inspect", output, "--decisions", status=1)


def test_the_output_of_the_trigger_has_the_decisions_of_its_dump(winnow, sample, tmp_path):
    output = tmp_path / "out.mdf"
    winnow("run", "--sequence", "hlt1_2020", *sample("minbias-2021"), "--output-file", output, "--dump", tmp_path)
    dumped = {}
    for row in csv.DictReader((tmp_path / "decisions.csv").read_text().splitlines()):
        dumped.setdefault(int(row["event"]), []).append(row["line"])
    assert dumped
    assert decisions(winnow, output) == dumped


def test_an_output_that_cannot_be_written_is_an_error(winnow, sample, tmp_path):
    output = tmp_path / "absent" / "out.mdf"
    line = winnow.problem("run", "--sequence", "velo", *sample("minbias-2023"), "--output-file", output, status=1)
    assert f"cannot create {output}" in line


def test_inspect_reads_allens_decisions_as_ids(winnow, samples):
    folder = samples / "trigger-output"
    found = decisions(winnow, folder / "events.mdf")
    assert list(found) == [6001, 6002, 6003, 6005, 6006, 6007, 6009, 6010]
    assert found[6005] == ["15"]
    assert found[6006] == ["51", "53", "54"]


def test_inspect_says_when_a_file_has_no_decisions(winnow, samples):
    path = samples / "minbias-2023" / "events.mdf"
    assert "no HltDecReports" in winnow.problem("inspect", path, "--decisions", status=1)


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
