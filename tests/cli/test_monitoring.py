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
from conftest import ROOT, wait_until
from mdf_files import SCIFI, split_records, without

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


@pytest.mark.parametrize("address", ["port", "70000", "host:80", "127.0.0.1:", ":80", "80,81"])
def test_a_bad_address_is_refused(winnow, signal_file, address):
    assert "--monitor takes" in winnow.problem("--mdf", signal_file, "--monitor", address, status=2)


def test_a_taken_port_is_an_error(winnow, signal_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in winnow.problem("--mdf", signal_file, "--monitor", taken.getsockname()[1], status=1)
