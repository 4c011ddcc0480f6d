"""`winnow compare`."""

import json
import re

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

RUN = {"command": ["bench", "--report", "a.json"], "devices": [0], "threads": 1, "kernel_flags": "-O3"}


def rows_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.fixture
def compare(winnow, tmp_path):
    """Gives the output for REPORT with each of some changes."""

    def output(*changes, options=(), status=0):
        paths = [tmp_path / f"{number}.json" for number in range(len(changes))]
        for path, change in zip(paths, changes, strict=True):
            path.write_text(json.dumps(REPORT | change))
        return winnow("compare", *paths, *options, status=status).stdout

    return output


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
    text = winnow("compare", a, b).stdout
    assert text.startswith("The runs agree: 10 events")
    assert text.index("\n  threads\n    1: 1\n    2: 3\n") < text.index("events/s")
    assert re.findall(r"^  (\w+)$", text, re.MULTILINE) == ["command", "threads", "events_per_batch"]
    assert "events read (10 against 9)" in winnow("compare", a, c, status=1).stdout


def test_a_report_records_how_it_was_made(winnow, sample, tmp_path):
    command = ["run", "--sequence", "velo", *map(str, sample("minbias-2023")), "-t", "2", "-m", "50"]
    run = winnow.report(tmp_path, *command, "--events-per-slice", 7)["run"]
    assert run["command"] == [*command, "--events-per-slice", "7", "--report", str(tmp_path / "report.json")]
    assert (run["input"], run["devices"]) == (command[4], [0])
    assert (run["threads"], run["events_per_batch"], run["pool_megabytes"]) == (2, 7, 50)
    assert run["release"].startswith(winnow("--version").stdout.split()[1])

    commands = json.loads((winnow.path.parents[1] / "compile_commands.json").read_text())
    for side, target in [("host", "winnow_commands.dir"), ("kernel", "winnow_velo.dir")]:
        used = next(it["command"] for it in commands if target in it["command"]).split()
        recorded = run[f"{side}_flags"].split()
        assert {it for it in used if it.startswith(("-O", "-march", "-fsanitize"))} <= set(recorded) <= set(used)
        assert re.fullmatch(r"\w+ [\d.]+", run[f"{side}_compiler"])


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
    heading, _, differences = verdict.partition("\n  ")
    assert (heading.split(), differences) == (f"The runs {paths[0]} and {paths[1]} differ".split(), difference)


def test_the_table_has_the_throughputs(compare):
    rows = rows_of(compare({}, {"throughput_hz": 3000}, {"throughput_hz": 0}))
    assert rows[-4:-1] == ["events/s 1500 3000 0", "over the first 1.00 2.00 0.00", "devices for 30 MHz 20000 10000 -"]


def test_benchmarks_give_spread_energy_cost_and_each_algorithms_ratio(compare):
    cpu = {
        "bench": {"staged_hz": [1470, 1500, 1545], "end_to_end_hz": [1000], "watts": None, "events_per_joule": None},
        "algorithm_microseconds": {"decode": 30, "find": 8},
    }
    two_cards = {
        "run": RUN | {"devices": [0, 1]},
        "throughput_hz": 1.2e6,
        "bench": {"staged_hz": [1.2e6] * 2, "end_to_end_hz": [9e5, 11e5], "watts": 800, "events_per_joule": 1500},
        "algorithm_microseconds": {"decode": 0.25, "fit": 1},
    }
    rows = rows_of(compare(cpu, two_cards, options=["--prices", "100,25000.5"]))
    assert rows[rows.index("1 2") + 1 :] == [
        "events/s 1500 1200000",
        "spread, % 5.0 0.0",
        "over the first 1.00 800.00",
        "events/s, end to end 1000 1000000",
        "spread, % - 20.0",
        "over the first 1.00 1000.00",
        "watts - 800",
        "events/J - 1500.0",
        "devices for 30 MHz 20000 50",
        "their cost 2000000 1250025",
        "agrees with the first yes yes",
        "",
        "us/event in one stream 1 2 speed 2/1",
        "decode 30.000 0.250 120.00",
        "find 8.000 - -",
        "fit - 1.000 -",
    ]


def test_the_algorithms_with_the_largest_shares_are_listed(compare):
    cpu = {f"step{i}": 100.0 + i for i in range(15)}
    card = dict.fromkeys(cpu, 1.0) | {"step0": 50.0}
    runs = [{"algorithm_microseconds": times} for times in (cpu, card)]
    rows = rows_of(compare(*runs))
    assert [row.split()[0] for row in rows[-13:-1]] == [f"step{i}" for i in [0, *range(14, 3, -1)]]
    assert rows[-1] == "the other 3 306.000 3.000 102.00"
    assert [row.split()[0] for row in rows_of(compare(*runs, options=["--details"]))[-15:]] == list(cpu)


@pytest.mark.parametrize("prices", ["1", "1,2,3", "1,$2", "1,0", "1,nan", "1,", "1,1e999"])
def test_wrong_prices_are_refused(winnow, pair, prices):
    assert "--prices" in winnow.problem("compare", *pair(json.dumps(REPORT)), "--prices", prices, status=2)


def test_settings_are_named_with_the_runs_that_have_them(compare):
    renamed = {"run": RUN | {"command": ["bench", "--report=b.json"]}}
    assert "They differ in no setting that they record." in compare({"run": RUN}, renamed)
    text = compare({"run": RUN}, {"run": RUN | {"kernel_flags": "-O1"}}, renamed, {})
    assert "settings:\n  kernel_flags\n    1, 3: -O3\n    2: -O1\n    4: not recorded\n\n" in text
    assert text.count("It does not record its command, input, threads") == 1


def test_eight_wordy_reports_fit_100_columns(compare):
    changes = [
        {
            "hardware": "é" * 150 + "\x1b[2J",
            "digest": str(number) * 120,
            "throughput_hz": 10.0 ** (40 * number),
            "run": RUN | {"kernel_flags": f"-flag{number} " * 40},
            "algorithm_microseconds": {"long_name_" * 12: 1000.0 * (number + 1)},
        }
        for number in range(8)
    ]
    text = compare(*changes, options=["--prices", ",".join(["25000"] * 8)], status=1)
    assert max(map(len, text.splitlines())) <= 100
    assert (text.count("é"), text.count("-flag7"), text.count("\x1b")) == (8 * 150, 40, 0)
    assert {"1000.000", "8000.000", "8/1"} <= set(text.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not JSON"),
        (json.dumps(REPORT)[:50], "is not JSON"),
        ("[]", "is not a report"),
        ('{"format_version": 1}', "is not a report: key 'sequence' not found"),
        (json.dumps(REPORT | {"digest": 5}), "is not a report"),
        (json.dumps(REPORT | {"run": {"command": 5}}), "is not a report"),
        (json.dumps(REPORT | {"bench": {"watts": "many"}}), "is not a report"),
        (json.dumps(REPORT | {"format_version": 2}), "has format_version 2"),
        ("[" * 100_000, "is nested too deeply"),
        (" " * 2_000_000, "is larger than the limit"),
    ],
    ids=["empty", "cut", "array", "no key", "wrong type", "run", "bench", "version", "deep", "large"],
)
def test_a_bad_report_is_an_error(winnow, pair, text, cause):
    good, bad = pair(text)
    assert f"{bad} {cause}" in winnow.problem("compare", good, bad, status=1)


def test_it_takes_two_files_that_exist(winnow, pair, tmp_path):
    good, _ = pair("")
    assert "missing" in winnow.problem("compare", good, status=2)
    assert "No such file" in winnow.problem("compare", good, tmp_path / "absent.json", status=1)
