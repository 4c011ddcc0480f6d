"""The pages of `winnow check --html` and `winnow compare --html`, as a browser draws them."""

import json
import re

import pytest
from browser import drawn


@pytest.fixture(scope="module")
def events(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "events.mdf"
    build("cpu")("simulate", "--process", "b2jpsik", "--pile-up", 1, "-n", 150, "--output-file", path)
    return path


def test_the_curves_add_up_to_the_tables(build, events, tmp_path):
    physics = build("cpu").report(tmp_path, "check", "--mdf", events)["physics"]
    curves = {(it["measure"], it["variable"], it["series"]): it for it in physics["curves"]}
    for key, figure in [
        (("efficiency", "η", "long"), "long_efficiency"),
        (("ghost_rate", "φ", "long"), "long_ghost_rate"),
    ]:
        values, entries = curves[key]["values"], curves[key]["entries"]
        assert sum(entries) == physics[figure]["denominator"]
        assert sum((value or 0) * count for value, count in zip(values, entries, strict=True)) == pytest.approx(
            physics[figure]["numerator"]
        )

    lifetimes = curves["line_efficiency", "parent's lifetime [ps]", "any line"]
    total = sum(count * edge for count, edge in zip(lifetimes["entries"], lifetimes["edges"][1:], strict=True))
    assert 1.6 < total / sum(lifetimes["entries"]) < 3, "a B+ lives for 1.6 ps, and the upper edges add a third"


def test_the_page_has_every_plot_and_a_second_run(build, events, tmp_path):
    other, page = tmp_path / "<b>other.json", tmp_path / "page.html"
    build("cpu")("check", "--mdf", events, "--sequence", "hlt1_2020", "--report", other)
    other.write_text(other.read_text().replace("Hlt1TrackMVA", "</script><img src=x>"))
    build("cpu")("check", "--mdf", events, "--html", page, "--overlay", other)

    text = drawn(page)
    headings = " ".join(re.findall("<h2>(.*?)</h2>", text))
    for word in ["Event", "efficiency", "Ghost", "Momentum", "Impact", "vertex", "Muon", "Mass", "Lines", "Shares"]:
        assert word in headings
    assert "Rates" not in headings and 'stroke-dasharray="3 3"' in text
    assert "&lt;b&gt;other.json" in text
    assert "&lt;img src=x&gt;" in text
    assert not re.search("<img|<b>|NaN|undefined", text)


def test_the_page_of_minimum_bias_has_rates(build, tmp_path):
    build("cpu")("simulate", "--pile-up", 1, "-n", 4, "--output-file", tmp_path / "a.mdf")
    options = ["--set", "Hlt1Passthrough.prescale=1", "--html", tmp_path / "page.html"]
    build("cpu")("check", "--mdf", tmp_path / "a.mdf", *options)
    text = drawn(tmp_path / "page.html")
    assert "Rates at 30 MHz" in text and "30000.0 kHz" in text


def test_the_page_does_not_depend_on_the_threads(winnow, events, tmp_path):
    def data(*options):
        winnow("check", "--mdf", events, "-n", 12, "--html", tmp_path / "page.html", *options)
        content = json.loads(re.search('id="data">(.*?)</script>', (tmp_path / "page.html").read_text())[1])
        return content["display"], content["runs"][0]["report"]["physics"]

    assert data("-t", 1) == data("-t", 3, "--events-per-slice", 1)


def test_a_bad_page_or_overlay_is_refused(winnow, events, tmp_path):
    check, page, report = ["check", "--mdf", events, "-n", 1], tmp_path / "page.html", tmp_path / "run.json"
    winnow("run", *check[1:], "--report", report)
    assert "needs --html" in winnow.problem(*check, "--overlay", report, status=2)
    assert "nothing to overlay" in winnow.problem(*check, "--html", page, "--overlay", report, status=1)
    assert "would be overwritten" in winnow.problem(*check, "--html", report, "--overlay", report, status=2)
    assert "would be overwritten" in winnow.problem(*check, "--html", events, status=2)
    assert "same file" in winnow.problem(*check, "--html", page, "--report", page, status=2)


def test_benchmarks_are_set_side_by_side(build, events, tmp_path):
    cpu, reports = build("cpu"), [tmp_path / "a.json", tmp_path / "b.json"]
    for threads, report in enumerate(reports, 1):
        assert "such devices" in cpu("bench", "--mdf", events, "-r", 1, "-t", threads, "--report", report).stdout
    table = cpu("compare", *reports, "--html", tmp_path / "page.html").stdout
    times = [json.loads(report.read_text())["algorithm_microseconds"]["find_velo_tracks"] for report in reports]
    assert re.search(rf"find_velo_tracks +{times[0]:.3f} +{times[1]:.3f} +{times[0] / times[1]:.2f}\n", table)
    assert re.search("agrees with the first +yes +yes", table)
    assert "find_velo_tracks</text>" in drawn(tmp_path / "page.html")
