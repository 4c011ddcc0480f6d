"""Faults that other triggers have had. Five more are tested where they can be provoked:

- two tracks swapped in a vertex: "the order of two tracks changes no bit", in algorithms/test_vertex.cpp;
- a run change in mid-file: test_conditions_change_at_a_run_boundary_within_a_batch;
- the field or the charges flipped: test_charges_and_polarities_agree;
- corrupt, truncated and out-of-range words: test_damage.py;
- start, stop and start again: test_a_signal_leaves_whole_files_and_a_second_run_takes_up_the_rest.
"""

import math
import random
import re
import struct

import pytest
from conftest import ROOT
from mdf_files import (
    DETECTOR_BANKS,
    ECAL,
    MUON,
    ODIN,
    SCIFI,
    UT,
    VELO_RETINA,
    VELO_SUPERPIXELS,
    body_of,
    join_banks,
    make_bank,
    rows_by_event,
    source_of,
    split_banks,
    split_records,
    time_alignment_group,
    with_bodies,
    with_odin_words,
    without,
)

LOOSE_TRACKS = ["--set", "Hlt1TrackMVA.min_curve_pt=500", "--set", "Hlt1TrackMVA.min_curve_chi2_ip=0.001"]
KEEP_ALL = ["--set", "Hlt1Passthrough.prescale=1"]


def total(*reports):
    return sum(int(report["digest"], 16) for report in reports) % 2**64


def emptied(record, kinds=DETECTOR_BANKS, is_hit=lambda _: True):
    for kind in kinds:
        record = with_bodies(record, kind, lambda bank: b"" if is_hit(source_of(bank)) else body_of(bank))
    return record


def with_words(record, kind, words_of):
    """`words_of(sensor)` gives the new words of a Velo bank, or None."""

    def body(bank):
        words = words_of(source_of(bank))
        return body_of(bank) if words is None else struct.pack(f"<{len(words) + 1}I", len(words), *words)

    return with_bodies(record, kind, body)


def assert_finite(rows):
    numbers = [value for row in rows if row[0] in ("tracks", "pvs") for value in row[2:8] if value and " " not in value]
    assert all(math.isfinite(float(value)) for value in numbers)


def test_a_batch_with_no_track_and_no_selected_event(trigger, events, tmp_path):
    output = tmp_path / "out.mdf"
    report = trigger([emptied(event) for event in events], "--output-file", output, "--dump", tmp_path)
    assert (report["events"]["rejected"], output.read_bytes(), rows_by_event(tmp_path)) == (4, b"", {})
    assert trigger(events, files=f"{output},-")["events"]["read"] == 4


def test_empty_events_and_banks_anywhere_in_a_batch(trigger, events):
    for empty, status in [(emptied(events[0]), 0), (join_banks([]), 3)]:
        mixed = trigger([empty, events[1], empty, empty, events[2], empty], status=status)
        assert total(mixed) == total(trigger(events[1:3]), trigger([empty] * 4, status=status))


@pytest.mark.parametrize("absent", [(MUON,), (ECAL,), (SCIFI,), (UT,), (VELO_RETINA, VELO_SUPERPIXELS), (ODIN,)])
def test_lines_that_do_not_need_an_absent_detector_decide_as_before(trigger, events, absent):
    needs = {
        "Hlt1Passthrough": set(),
        "Hlt1GECPassthrough": {UT, SCIFI},
        "Hlt1VeloMicroBias": {VELO_RETINA},
        "Hlt1TrackMVA": {VELO_RETINA, SCIFI},
        "Hlt1SingleHighEt": {VELO_RETINA, ECAL},
    }
    if UT in absent:
        del needs["Hlt1TrackMVA"]  # it goes on with tracks that have no UT hits
    options = [part for line in needs for part in ("--set", f"{line}.prescale=1")] + LOOSE_TRACKS
    options += ["--set", "Hlt1SingleHighEt.min_transverse_energy=400"]
    before = trigger(events, *options)["lines"]
    report = trigger([without(event, *absent) for event in events], *options, status=3)
    assert report["events"]["flagged"] == 4
    for line, detectors in needs.items():
        assert before[line]["events"] > 0
        assert report["lines"][line]["events"] == (0 if detectors & set(absent) else before[line]["events"])


def test_a_hot_module_and_too_many_vertices(trigger, winnow, events, tmp_path):
    chance = random.Random(4)
    for words, status in [(700, 0), (1000, 3)]:
        noise = [chance.randrange(1, 768 << 12) for _ in range(words)]
        hot = with_words(events[0], VELO_RETINA, lambda sensor, noise=noise: noise if sensor // 4 == 20 else None)
        report = trigger([events[1], hot, events[2]], status=status)
        assert total(report) == total(trigger(events[1:3]), trigger([hot], status=status))
    assert list(report["flagged_by_cause"]) == ["an occupancy beyond the limit in decode_velo"]

    winnow("simulate", "-n", 1, "--pile-up", 100, "--output-file", tmp_path / "busy.mdf")
    winnow("run", "--sequence", "velo", "--mdf", tmp_path / "busy.mdf", "--dump", tmp_path)
    assert sum(row[0] == "pvs" for row in rows_by_event(tmp_path)[1]) > 32


def test_duplicated_pixels_even_a_module_of_nothing_else(trigger, events):
    def digest(copies):
        pixel = 100 << 14 | 20 << 8 | 1
        record = with_words(events[0], VELO_SUPERPIXELS, lambda sensor: [pixel] * copies if sensor // 4 == 20 else None)
        return trigger([without(record, VELO_RETINA)])["digest"]

    assert digest(1) == digest(2) == digest(16_000) != digest(0)


def test_banks_in_another_order(trigger, events):
    assert total(trigger([join_banks(split_banks(event)[::-1]) for event in events])) == total(trigger(events))


@pytest.mark.threaded
def test_reruns_batch_sizes_and_stream_counts_give_the_same_bytes(trigger, events, tmp_path):
    def output(*options):
        trigger(events * 3, *KEEP_ALL, *LOOSE_TRACKS, "--output-file", tmp_path / "out.mdf", *options)
        return (tmp_path / "out.mdf").read_bytes()

    assert output("-t", 1) == output("-t", 1) == output("-t", 5, "--events-per-slice", 1) == output("-r", 2, "-m", 2)


def test_no_kernel_has_half_precision():
    sources = [
        *(ROOT / "device").rglob("*.h"),
        *(ROOT / "device").rglob("*.cpp"),
    ]
    assert sources
    assert not [path for path in sources if re.search(r"__half|_Float16|__fp16|[bB]?float16", path.read_text())]


@pytest.mark.parametrize(("warp", "team_size"), [(64, 0), (32, 45), (64, 7)])
def test_warps_of_64_partial_warps_and_poisoned_memory(trigger, build, events, tmp_path, warp, team_size):
    """The emulated back end fills the pool with junk before each batch."""
    luminosity = [with_odin_words(events[0], {1: 8, 2: 1}), events[3]]
    env = {"WINNOW_EMULATED_WARP": str(warp), "WINNOW_EMULATED_TEAM_SIZE": str(team_size)}
    gpu = trigger(luminosity, *LOOSE_TRACKS, "--output-file", tmp_path / "gpu", program=build("emulated"), env=env)
    assert total(gpu) == total(trigger(luminosity, *LOOSE_TRACKS, "--output-file", tmp_path / "cpu"))
    assert (tmp_path / "gpu").read_bytes() == (tmp_path / "cpu").read_bytes() != b""


def test_an_oversized_event_or_a_split_batch_loses_and_doubles_nothing(trigger, events, tmp_path):
    extra = [make_bank(SCIFI, 5, 300 + source, bytes(60_000)) for source in range(3)]
    records = [events[0], join_banks([*split_banks(events[1]), *extra]), *events[2:]]
    for megabytes in (2, 3, 128):
        report = trigger(records, *KEEP_ALL, "-m", megabytes, "--output-file", tmp_path / "out.mdf", status=3)
        written = split_records((tmp_path / "out.mdf").read_bytes())
        assert [split_banks(record)[:-3] for record in written] == [split_banks(record) for record in records]
    assert report["flagged_by_cause"] == {"an occupancy beyond the limit": 1}


def test_an_empty_layer_and_a_track_that_does_not_bend(trigger, winnow, events, tmp_path):
    trigger(
        [emptied(events[0], [SCIFI], lambda source: source < 20), emptied(events[1], [UT], lambda source: source < 64)],
        "--dump",
        tmp_path,
    )
    winnow(
        "simulate",
        "-n",
        3,
        "--process",
        "gun",
        "--gun",
        "p=7000000:7000000,count=8",
        "--output-file",
        tmp_path / "stiff.mdf",
    )
    winnow("run", "--mdf", tmp_path / "stiff.mdf", "--dump", tmp_path / "stiff")
    for rows in (*rows_by_event(tmp_path).values(), *rows_by_event(tmp_path / "stiff").values()):
        assert ("tracks", "long") in {row[:2] for row in rows}
        assert_finite(rows)


def test_no_primary_vertex_and_searches_that_pass_the_last_hit(trigger, winnow, events, tmp_path):
    winnow("simulate", "-n", 20, "--process", "gun", "--output-file", tmp_path / "single.mdf")
    winnow("run", "--mdf", tmp_path / "single.mdf", "--dump", tmp_path)
    kinds = {row[:2] if row[0] == "tracks" else row[0] for rows in rows_by_event(tmp_path).values() for row in rows}
    assert ("tracks", "long") in kinds
    assert "pvs" not in kinds
    assert trigger([emptied(events[0], [SCIFI, UT], lambda source: source > 130)])["events"]["flagged"] == 0


def test_several_time_alignment_windows_in_one_batch(trigger, events):
    marked = [with_odin_words(event, {8: 1 << 12}) for event in events]
    report = trigger([time_alignment_group(marked[:3]), events[0], time_alignment_group(marked[1:])])
    assert total(report) == total(trigger([*marked[:3], events[0], *marked[1:]]))
    assert report["lines"]["Hlt1TAEPassthrough"]["events"] == 6


@pytest.mark.lhcb
def test_misaligned_records_and_bytes_above_127(trigger, samples):
    """Compressed records start anywhere, and their checksums take bytes as signed. UBSan sees a misaligned read."""
    records = split_records((samples / "minbias-2018-compressed" / "events.mdf").read_bytes())[1:4]
    assert any(len(record) % 4 for record in records[:-1])
    assert trigger(records)["events"]["read"] == 3


@pytest.mark.threaded
def test_counts_do_not_race_between_streams(trigger, events):
    records = [*events, without(events[0], MUON), b"junk"] * 6
    one = trigger(records, *KEEP_ALL, "-t", 1, status=3)
    many = trigger(records, *KEEP_ALL, "-t", 4, "--events-per-slice", 1, status=3)
    assert all(one[key] == many[key] for key in ("events", "lines", "flagged_by_cause", "input", "digest"))
