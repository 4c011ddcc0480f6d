"""The same events in every container give the same result."""

import itertools
import lzma
import struct

import pytest
from mdf_files import (
    HEADER_BYTES,
    ODIN,
    body_of,
    compressed,
    join_banks,
    make_bank,
    padded,
    source_of,
    split_banks,
    split_records,
    time_alignment_group,
    type_of,
    with_header,
)

VELO = ["--sequence", "velo"]


def as_xz(record):
    return compressed(record, b"XZ\0", lambda payload: lzma.compress(payload, preset=0))


def run3_packet(records, alignment_bits=2, aligns_first=False):
    blocks, sources = [], []
    for banks in zip(*map(split_banks, records), strict=True):
        bodies = [body_of(bank) for bank in banks]
        lists = padded(bytes(map(type_of, banks))) + padded(struct.pack(f"<{len(banks)}H", *map(len, bodies)))
        gap = bytes(-(20 + len(lists)) % 2**alignment_bits if aligns_first else 0)
        rest = lists + gap + b"".join(padded(body, 2**alignment_bits) for body in bodies)
        sources.append(source_of(banks[0]))
        header = struct.pack(
            "<2HIQH2B", 0x40CE, len(banks), 20 + len(rest), 100, sources[-1], alignment_bits, banks[0][5]
        )
        blocks.append(padded(header + rest, 32))
    ids = padded(struct.pack(f"<{len(sources)}H", *sources))
    *offsets, end = itertools.accumulate((len(block) // 4 for block in blocks), initial=2 + len(ids) // 4 + len(blocks))
    return (
        struct.pack("<2HI", 0xCEFA, len(blocks), end)
        + ids
        + struct.pack(f"<{len(blocks)}I", *offsets)
        + b"".join(blocks)
    )


CONTAINERS = {
    "header 0": lambda events: [with_header(b"\x05" + bytes(22), event[HEADER_BYTES:]) for event in events],
    "header 1": lambda events: [with_header(b"\x17\x02" + bytes(29), event[HEADER_BYTES:]) for event in events],
    "header 2": lambda events: [with_header(b"\x20\x01\0", event[HEADER_BYTES:]) for event in events],
    "xz": lambda events: map(as_xz, events),
    "header copy": lambda events: [
        join_banks([make_bank(15, 16, 0, e[:HEADER_BYTES]), *split_banks(e)]) for e in events
    ],
    "time alignment": lambda events: [as_xz(time_alignment_group(events[:3])), time_alignment_group(events[3:])],
    "packets": lambda events: [run3_packet(events[:3], 0), events[3]],
    "aligned packets": lambda events: [run3_packet(events[:1], 5), run3_packet(events[1:], 6, aligns_first=True)],
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_container_changes_neither_results_nor_output(trigger, events, tmp_path, container):
    outputs = [tmp_path / "plain.mdf", tmp_path / "other.mdf"]
    options = [
        "--sequence",
        "hlt1_2020",
        "--set",
        "Hlt1PassThrough.prescale=1",
        "--events-per-slice",
        1,
        "--output-file",
    ]
    plain = trigger(events, *options, outputs[0])
    other = trigger(CONTAINERS[container](events), *options, outputs[1])
    assert (other["digest"], other["events"]["accepted"]) == (plain["digest"], 4)
    assert outputs[0].read_bytes() == outputs[1].read_bytes()


@pytest.mark.lhcb
def test_lhcbs_plain_compressed_and_packet_files_agree(winnow, samples, tmp_path):
    files = ["minbias-2021/events.mdf", "minbias-2018-compressed/events.mdf", "minbias-mep/superpixels.mep"]
    reports = [
        winnow.report(tmp_path, "--mdf", samples / name, "-g", samples / "minbias-2021/geometry") for name in files
    ]
    assert [(report["digest"], report["events"]["read"]) for report in reports] == [(reports[0]["digest"], 10)] * 3


@pytest.mark.lhcb
def test_n_counts_the_events_of_a_packet(trigger, samples):
    packet = (samples / "minbias-mep" / "retina.mep").read_bytes()
    assert trigger([packet, packet], *VELO, "-n", 13)["events"]["read"] == 13


def test_a_cut_or_broken_packet_costs_only_itself(trigger, events):
    packet = run3_packet(events[:2])
    for broken in (
        packet[:-100],
        b"\0" + packet[1:],
        *(packet[:4] + struct.pack("<I", words) + packet[8:] for words in (1 << 29, len(packet) // 2)),
    ):
        report = trigger([packet, broken, packet], *VELO, status=3)
        assert (report["events"]["read"], report["input"]["bytes_skipped"]) == (4, len(broken))


def test_a_broken_block_becomes_an_error_bank_in_each_event(trigger, events):
    packet = bytearray(run3_packet(events))
    (blocks,) = struct.unpack_from("<H", packet, 2)
    (offset,) = struct.unpack_from("<I", packet, 8 + len(padded(bytes(2 * blocks))) + 4 * (blocks - 1))
    packet[4 * offset + 2] ^= 1
    report = trigger([packet], *VELO, status=3)
    assert report["events"]["read"] == report["incomplete_by_cause"]["DaqErrorFragmentMalformed"] == 4
    assert "1 broken block" in report["input"]["skipped"][0]["cause"]
    gaps = 32 * blocks
    assert 0 <= report["input"]["bytes_skipped"] - struct.unpack_from("<I", packet, 4 * offset + 4)[0] < gaps


def test_a_group_whose_list_misses_a_crossing_is_skipped_aloud(trigger, events):
    group = time_alignment_group(events[:3])
    longer = join_banks([*split_banks(group), *(bank for bank in split_banks(events[3]) if type_of(bank) == ODIN)])
    report = trigger([longer, group], *VELO, status=3)
    assert (report["events"]["read"], report["input"]["bytes_skipped"]) == (3, len(longer))


def test_checksums_can_be_ignored(trigger, samples):
    record = bytearray(split_records((samples / "minbias-2023" / "events.mdf").read_bytes())[1])
    record[12] ^= 1
    assert trigger([record], *VELO, status=3)["events"]["read"] == 0
    assert trigger([record], *VELO, "--ignore-checksums")["events"]["read"] == 1
