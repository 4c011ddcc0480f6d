"""`winnow compare`."""

import json

import pytest

REPORT = {
    "format_version": 1,
    "backend": "cpu",
    "hardware": "a core",
    "throughput_hz": 1500,
    "sequence": "velo",
    "events": {"read": 10, "accepted": 2, "flagged": 0},
    "digest": "d1",
    "stage_digests": {"velo_hits": "a1", "velo_tracks": "b1", "primary_vertices": "c1"},
    "lines": {"Hlt1TrackMVA": {"events": 2}},
}


@pytest.fixture
def pair(tmp_path):
    """Gives the files of REPORT and of another text."""

    def paths(text):
        (tmp_path / "a.json").write_text(json.dumps(REPORT))
        (tmp_path / "b.json").write_text(text)
        return tmp_path / "a.json", tmp_path / "b.json"

    return paths


def test_real_runs_agree_unless_their_events_differ(winnow, sample, tmp_path):
    run = ["run", "--sequence", "velo", *sample("minbias-2023")]
    a, b, c = (tmp_path / name for name in "abc")
    winnow(*run, "-t", 1, "--report", a)
    winnow(*run, "-t", 3, "-r", 2, "--events-per-slice", 3, "--report", b)
    winnow(*run, "-n", 9, "--report", c)
    assert winnow("compare", a, b).stdout.startswith("The runs agree: 10 events")
    assert "events read (10 against 9)" in winnow("compare", a, c, status=1).stdout


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"sequence": "tracking"}, "sequence: velo against tracking"),
        ({"events": {"read": 10, "accepted": 2, "flagged": 1}}, "events flagged (0 against 1)"),
        ({"digest": "d2"}, "digest: d1 against d2"),
        ({"lines": {"Hlt1TrackMVA": {"events": 3}}}, "events of Hlt1TrackMVA (2 against 3)"),
        (
            {"stage_digests": {"velo_hits": "a1", "velo_tracks": "b2", "primary_vertices": "c2"}},
            "first stage that differs: velo_tracks (b1 against b2)",
        ),
        (
            {"stage_digests": REPORT["stage_digests"] | {"ut_hits": "e2"}},
            "first stage that differs: ut_hits (none against e2)",
        ),
    ],
)
def test_a_difference_is_named(winnow, pair, change, difference):
    paths = pair(json.dumps(REPORT | {"backend": "cuda"} | change))
    verdict = winnow("compare", *paths, status=1).stdout.split("\n\n")[0]
    assert verdict == f"The runs {paths[0]} and {paths[1]} differ\n  {difference}"


def test_the_table_has_the_throughputs(winnow, pair):
    table = winnow("compare", *pair(json.dumps(REPORT | {"throughput_hz": 3000}))).stdout
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert {"events/s 1500 3000", "over the first 1.00 2.00", "devices for 30 MHz 20000 10000"} <= set(rows)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not JSON"),
        (json.dumps(REPORT)[:50], "is not JSON"),
        ("[]", "is not a report"),
        ('{"format_version": 1}', "is not a report: key 'sequence' not found"),
        (json.dumps(REPORT | {"digest": 5}), "is not a report"),
        (json.dumps(REPORT | {"format_version": 2}), "has format_version 2"),
        ("[" * 100_000, "is nested too deeply"),
        (" " * 2_000_000, "is larger than the limit"),
    ],
    ids=["empty", "cut", "array", "no key", "wrong type", "version", "deep", "large"],
)
def test_a_bad_report_is_an_error(winnow, pair, text, cause):
    good, bad = pair(text)
    assert f"{bad} {cause}" in winnow.problem("compare", good, bad, status=1)


def test_it_takes_two_files_that_exist(winnow, pair, tmp_path):
    good, _ = pair("")
    assert "missing" in winnow.problem("compare", good, status=2)
    assert "No such file" in winnow.problem("compare", good, tmp_path / "absent.json", status=1)
