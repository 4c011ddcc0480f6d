"""Every way to name the input, and what becomes of bad files."""

import gzip
import itertools
import random

import pytest
from mdf_files import HEADER_BYTES, compressed, split_records, with_checksum


@pytest.fixture(scope="module", params=["plain", "compressed"])
def records(request, samples):
    plain = split_records((samples / "minbias-2021" / "events.mdf").read_bytes())[:3]
    return plain if request.param == "plain" else [with_checksum(compressed(it)) for it in plain]


@pytest.fixture
def velo(samples):
    """The start of a command, to which the input is added."""
    return ["run", "--sequence", "velo", "-g", samples / "minbias-2021" / "geometry", "--mdf"]


def write(path, *parts):
    path.write_bytes(b"".join(parts))
    return path


def test_files_a_list_and_a_pipe_give_the_same(winnow, velo, records, tmp_path):
    a, b = write(tmp_path / "a.mdf", *records[:2]), write(tmp_path / "é b.mdf", records[2])
    listing = write(tmp_path / "files.txt", '# two files\r\n"a.mdf"\r\n\r\n./é b.mdf \r\n'.encode("utf-8-sig"))
    reports = [
        winnow.report(tmp_path, *velo, f"{a},{b}"),
        winnow.report(tmp_path, *velo, listing),
        winnow.report(tmp_path, *velo, "-", stdin=b"".join(records)),
        winnow.report(tmp_path, *velo, f"{a},-", stdin=records[2]),
    ]
    assert [report["events"]["read"] for report in reports] == [3] * 4
    assert len({report["digest"] for report in reports}) == 1


@pytest.mark.lhcb
def test_compression_changes_nothing(winnow, sample, tmp_path):
    plain, compressed = (
        winnow.report(tmp_path, "run", "--sequence", "velo", *sample(name))
        for name in ("minbias-2021", "minbias-2018-compressed")
    )
    assert plain["digest"] == compressed["digest"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (bytes(1000), "is not an MDF file"),
        (b"Dear reader,\nthis is a letter.\n", "is not an MDF file"),
        (gzip.compress(b"events"), "is not an MDF file; unpack it with gzip"),
        (b"\xff" * 17 + b"\x37\x01" + bytes(100), "the limit is"),
    ],
    ids=["missing", "empty", "zeros", "text", "gzip", "huge"],
)
def test_an_unusable_file_stops_the_run_before_any_output(winnow, velo, samples, tmp_path, content, cause):
    bad, output = tmp_path / "bad.mdf", tmp_path / "out.mdf"
    if content is not None:
        bad.write_bytes(content)
    for command in (
        ["inspect", bad],
        [*velo, bad],
        [*velo, f"{samples}/minbias-2021/events.mdf,{bad}", "--output-file", output],
    ):
        line = winnow.problem(*command, status=1)
        assert str(bad) in line
        assert cause in line
    assert not output.exists()


def test_other_things_that_are_not_mdf(winnow, velo, tmp_path):
    assert "is a folder" in winnow.problem(*velo, tmp_path, status=1)
    assert "standard input is empty" in winnow.problem(*velo, "-", status=1)
    assert "save it as UTF-8" in winnow.problem(*velo, write(tmp_path / "list", "a.mdf".encode("utf-16")), status=1)
    assert "empty file name" in winnow.problem(*velo, "a.mdf,", status=2)


def test_a_truncated_file_gives_its_whole_records_and_the_next_file_is_read(winnow, velo, records, tmp_path):
    data = b"".join(records)
    starts = [0, *itertools.accumulate(map(len, records))]
    whole = write(tmp_path / "whole.mdf", records[0])
    cuts = [12, HEADER_BYTES, starts[1] + 1, starts[2] + HEADER_BYTES - 1, len(data) - 1]
    for cut in cuts + random.Random(1).sample(range(12, len(data)), 3):
        short = write(tmp_path / "short.mdf", data[:cut])
        intact = sum(end <= cut for end in starts[1:])
        line = winnow.problem(*velo, short, status=3)
        assert f"{short}, bytes {starts[intact]} to {cut} skipped: truncated" in line
        assert winnow.report(tmp_path, *velo, f"{short},{whole}", status=3)["events"]["read"] == intact + 1
    assert "standard input" in winnow.problem(*velo, "-", stdin=data[:-1], status=3)


def test_a_wrong_checksum_costs_only_its_record(winnow, velo, records, tmp_path):
    damaged = bytearray(records[1])
    damaged[len(damaged) // 2] ^= 1
    bad = write(tmp_path / "bad.mdf", records[0], damaged, records[2])
    for command in ([*velo, bad], ["inspect", bad]):
        assert winnow.problem(*command, status=3).endswith(
            f"{bad}, bytes {len(records[0])} to {len(records[0]) + len(damaged)} skipped: wrong checksum"
        )

    neighbours = write(tmp_path / "neighbours.mdf", records[0], records[2])
    assert (
        winnow.report(tmp_path, *velo, bad, status=3)["digest"] == winnow.report(tmp_path, *velo, neighbours)["digest"]
    )


def test_the_record_after_a_broken_header_is_found(winnow, velo, records, tmp_path):
    bad = write(tmp_path / "bad.mdf", records[0], b"junk", records[1])
    assert winnow.problem(*velo, bad, status=3).endswith("skipped: broken record header")
    assert winnow.report(tmp_path, *velo, bad, status=3)["events"]["read"] == 2
