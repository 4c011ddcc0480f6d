"""`winnow bench`, and what the path to a GPU costs, as the emulated back end shows it."""

import pytest
from conftest import results
from mdf_files import (
    ECAL,
    GEOMETRY_RECORD,
    TEST_DETECTOR,
    VELO_SUPERPIXELS,
    join_banks,
    source_of,
    split_banks,
    split_records,
    type_of,
)

TRUTH = (32, 33, TEST_DETECTOR)
EVENTS = 4


@pytest.fixture(scope="module")
def records(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "events.mdf"
    build("cpu")("simulate", "-n", EVENTS, "--pile-up", 1, "--output-file", path)
    return split_records(path.read_bytes())


@pytest.mark.threaded
def test_both_rates_are_named_and_have_a_spread(winnow, records, tmp_path):
    options = ["--sequence", "velo", "-r", 10, "-t", 2, "--events-per-slice", 1]
    printed = winnow("bench", "--mdf", "-", *options, stdin=b"".join(records)).stdout
    assert "from staged batches, with the copies" in printed
    assert "end to end, from a cached file" in printed

    report = winnow.report(tmp_path, "bench", "--mdf", "-", *options, stdin=b"".join(records))
    assert report["events"]["processed_with_repetitions"] == 10 * EVENTS
    staged = report["bench"]["staged_hz"]
    assert len(staged) == len(report["bench"]["end_to_end_hz"]) == 5
    assert min(staged) <= report["throughput_hz"] <= max(staged)
    assert report["bench"]["watts"] is None
    assert 0 < report["per_event"]["serial_microseconds"] < report["per_event"]["host_microseconds"]


def test_only_what_the_sequence_reads_goes_up_and_little_comes_down(build, records, tmp_path):
    def costs(events, *options):
        options = ["--sequence", "hlt1_2020", "-r", 1, "-t", 1, "--events-per-slice", len(events), *options]
        report = build("emulated").report(tmp_path, "bench", "--mdf", "-", *options, stdin=b"".join(events))
        return {key: report["per_event"][key] for key in ("bytes_up", "bytes_down", "planned_bytes")}

    def is_needed(bank):
        kind = type_of(bank)
        return kind not in (VELO_SUPERPIXELS, ECAL, *TRUTH) or (kind, source_of(bank)) == GEOMETRY_RECORD

    needed = [join_banks(filter(is_needed, split_banks(record))) for record in records]
    plain = costs(records)
    assert plain == costs(needed)
    assert 0 < plain["bytes_up"] - sum(map(len, needed)) / EVENTS < 4000
    # The histograms and the modules' counters come down once for a batch.
    alone = costs(records[:1])["bytes_down"]
    for_event = (EVENTS * plain["bytes_down"] - alone) / (EVENTS - 1)
    assert 0 < for_event < 200 and alone - for_event < 25_000

    nothing_fires = ["--set", "global_event_cut.max_clusters=1", "--output-file", tmp_path / "out.mdf"]
    assert costs(records, *nothing_fires)["bytes_down"] == plain["bytes_down"]


def test_several_cards_share_the_events(build, records, tmp_path):
    options = ["--mdf", "-", "--sequence", "velo", "--events-per-slice", 1, "-t", 1]
    keywords = {"stdin": b"".join(records), "env": {"WINNOW_EMULATED_DEVICES": "3"}}
    emulated = build("emulated")
    one = emulated.report(tmp_path, *options, **keywords)
    assert results(emulated.report(tmp_path, *options, "--device", "2,1", **keywords)) == results(one)
    assert "there is no device 3" in emulated.problem(*options, "--device", "0,3", status=1, **keywords)
    assert "--device names 1 twice" in emulated.problem(*options, "--device", "1,1", status=2, **keywords)


def test_a_split_batch_is_reported(build, records, tmp_path):
    options = ["--mdf", "-", "--sequence", "velo", "-m", 1]
    many = b"".join(records) * 8
    fitting = build("emulated").report(tmp_path, *options, stdin=many)
    assert (fitting["batches"]["split"], fitting["warnings"]) == (0, [])
    split = build("emulated").report(tmp_path, *options, "--events-per-slice", 32, stdin=many)
    assert split["batches"]["run"] == split["batches"]["split"] + 1 > 1
    assert "batches were split" in split["warnings"][0]
    assert split["digest"] == fitting["digest"]
