"""The histograms of the report, and the endpoint as a real Prometheus sees it."""

import csv
import json
import re
import socket
import subprocess
import urllib.error
import urllib.parse
import urllib.request
from collections import Counter

import numpy as np
import pytest
from conftest import ROOT, need, wait_until
from mdf_files import SCIFI, join_banks, source_of, split_banks, split_records, type_of, without

without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def test_histograms_are_those_of_the_dump(winnow, signal_file, tmp_path):
    histograms = winnow.report(tmp_path, "--mdf", signal_file, "--dump", tmp_path)["histograms"]

    def rows(name):
        return list(csv.DictReader((tmp_path / f"{name}.csv").read_text().splitlines()))

    def assert_filled_with(name, values):
        histogram = histograms[name]
        edges = [-np.inf, *np.linspace(histogram["low"], histogram["high"], len(histogram["counts"]) + 1), np.inf]
        assert [histogram["underflow"], *histogram["counts"], histogram["overflow"]] == np.histogram(values, edges)[
            0
        ].tolist()

    for axis in "xyz":
        assert_filled_with(f"vertex_{axis}_mm", [float(row[axis]) for row in rows("pvs")])
    assert_filled_with("velo_hits", list(Counter(row["event"] for row in rows("velo_hits")).values()))
    masses = histograms["jpsi_mass_mev"]["counts"]
    assert sum(masses[15:25]) > max(30, 0.8 * sum(masses))


def test_a_prometheus_server_scrapes_a_run_and_answers_the_dashboard(build, background, signal_file, tmp_path):
    need("prometheus")
    records = split_records(signal_file.read_bytes())
    records[5] = without(records[5], SCIFI)
    options = ["--mdf", "-", "--events-per-slice", 1, "--monitor", 0, "--report", tmp_path / "r.json"]
    run = background(build("cpu").path, *options, stdin=subprocess.PIPE, text=False)
    run.stdin.write(b"".join(records) + records[0][:100])
    run.stdin.flush()
    target = re.search(r"http://(127\.0\.0\.1:\d+)/metrics", run.stderr.readline().decode())[1]

    settings = (ROOT / "examples/farm/prometheus.yml").read_text()
    (tmp_path / "p.yml").write_text(settings.replace("127.0.0.1:9460", target).replace("5s", "200ms"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = [f"--config.file={tmp_path}/p.yml", f"--storage.tsdb.path={tmp_path}/db", f"--web.listen-address={address}"]
    background("prometheus", *flags, stderr=subprocess.DEVNULL)

    def query(expression, label="job"):
        try:
            with without_proxy.open(f"http://{address}/api/v1/query?query={urllib.parse.quote(expression)}") as reply:
                return {row["metric"].get(label): float(row["value"][1]) for row in json.load(reply)["data"]["result"]}
        except urllib.error.URLError:
            return {}

    wait_until(lambda: query("count_over_time((winnow_events_total == 120)[1m:1s]) > 1"))
    lines, causes = query("winnow_line_events_total", "line"), query("winnow_flagged_events_total", "cause")
    below_zero = query('winnow_vertex_z_mm_bucket{le="0"}')["winnow"]
    up_to_two, vertex_sum = (query(f"winnow_primary_vertices_{it}")["winnow"] for it in ('bucket{le="2"}', "sum"))
    positive, negative = (query(f"winnow_collision_{sign}_um_total", "axis") for sign in ("positive", "negative"))
    collisions = query("winnow_collisions_total")["winnow"]
    dashboard = json.loads((ROOT / "examples/farm/dashboard.json").read_text())
    expressions = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    assert len(expressions) > 10
    assert [text for text in expressions if not query(re.sub(r"\$__\w+", "1m", text))] == []

    run.communicate()
    report = json.loads((tmp_path / "r.json").read_text())
    assert lines == {name: line["events"] for name, line in report["lines"].items()}
    assert causes == report["flagged_by_cause"] != {}
    for axis in "xyz":
        assert (positive[axis] - negative[axis]) / collisions / 1000 == pytest.approx(report["beam"][axis])
    assert not [text for text in expressions if "_mm_sum" in text]  # those can fall, which rate() takes for a restart
    vertices = report["histograms"]["vertex_z_mm"]
    assert below_zero == vertices["underflow"] + sum(vertices["counts"][:24]) > 0
    events_by_vertices = report["histograms"]["primary_vertices"]["counts"]
    assert up_to_two == sum(events_by_vertices[:3])
    assert vertex_sum == sum(number * events for number, events in enumerate(events_by_vertices))


def test_each_panel_shows_the_reports_figures(build, background, signal_file, tmp_path):
    """Prometheus is given a farm that does one run's work in every minute."""
    need("promtool")
    records = split_records(signal_file.read_bytes())
    records[5] = without(records[5], SCIFI)
    records[6] = join_banks(
        [bank for bank in split_banks(records[6]) if (type_of(bank), source_of(bank)) != (SCIFI, 0)]
    )
    options = ["--mdf", "-", "--events-per-slice", 1, "--monitor", 0, "--report", tmp_path / "r.json"]
    run = background(build("cpu").path, *options, stdin=subprocess.PIPE, text=False)
    run.stdin.write(records[0] + b"junk" + b"".join(records[1:]) + records[0][:100])
    run.stdin.flush()
    address = re.search(r"http://\S+", run.stderr.readline().decode())[0]

    def scrape():
        with without_proxy.open(address) as reply:
            text = reply.read().decode()
        return "\nwinnow_events_total 120\n" in text and re.findall(r"^(winnow_.*) (\S+)$", text, re.MULTILINE)

    series = [{"series": name, "values": f"0{float(value):+}x10"} for name, value in wait_until(scrape)]
    run.communicate()
    report = json.loads((tmp_path / "r.json").read_text())

    def by(label, values):
        return {f'{{{label}="{key}"}}': value for key, value in values.items()}

    def mean(name):
        """Each entry counts at the middle of its bin, which for whole numbers is half a unit lower."""
        it = report["histograms"][name]
        width, counts = (it["high"] - it["low"]) / len(it["counts"]), [it["underflow"], *it["counts"], it["overflow"]]
        return {"{}": np.average(it["low"] + width * (np.arange(len(counts)) - 0.5) - 0.5, weights=counts)}

    def cumulated(name):
        it = report["histograms"][name]
        bounds = [
            found[1] for one in series if (found := re.match(rf'winnow_{name}_bucket{{le="(.*)"}}', one["series"]))
        ]
        sums = np.cumsum([it["underflow"], *it["counts"], it["overflow"]])
        return by("le", dict(zip(bounds, 5 * sums[-len(bounds) :], strict=True)))

    expected = [
        {"{}": 120 / 60},
        by("line", {name: line["rate_khz"] for name, line in report["lines"].items()}),
        {"{}": 30_000 * report["events"]["accepted"] / 120},
        by("cause", {cause: events / 60 for cause, events in report["flagged_by_cause"].items()}),
        *map(mean, ["velo_hits", "ut_hits", "scifi_hits", "muon_hits", "ecal_clusters"]),
        *map(mean, ["velo_tracks", "long_tracks", "downstream_tracks", "primary_vertices"]),
        by("axis", {axis: report["beam"][axis] for axis in "xyz"}),
        {"{}": 4 / 60},
        by("cause", {cause: events / 60 for cause, events in report["incomplete_by_cause"].items()}) | {"{}": 0},
        *map(cumulated, ["vertex_z_mm", "ks_mass_mev", "d0_mass_mev", "jpsi_mass_mev"]),
    ]
    dashboard = json.loads((ROOT / "examples/farm/dashboard.json").read_text())
    expressions = [re.sub(r"\$__\w+", "5m", it["expr"]) for panel in dashboard["panels"] for it in panel["targets"]]
    cases = [
        {
            "expr": f"round(1000 * ({expression}))",
            "eval_time": "10m",
            "exp_samples": [{"labels": labels, "value": round(1000 * value)} for labels, value in samples.items()],
        }
        for expression, samples in zip(expressions, expected, strict=True)
    ]
    (tmp_path / "t.yml").write_text(
        json.dumps({"tests": [{"interval": "1m", "input_series": series, "promql_expr_test": cases}]})
    )
    process = subprocess.run(
        ["promtool", "test", "rules", tmp_path / "t.yml"], capture_output=True, text=True, check=False
    )
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("address", ["port", "70000", "host:80", "127.0.0.1:", ":80", "80,81"])
def test_a_bad_address_is_refused(winnow, signal_file, address):
    assert "--monitor takes" in winnow.problem("--mdf", signal_file, "--monitor", address, status=2)


def test_a_taken_port_is_an_error(winnow, signal_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in winnow.problem("--mdf", signal_file, "--monitor", taken.getsockname()[1], status=1)
