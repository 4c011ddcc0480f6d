"""Random damage must neither crash nor hang the program, and must change no bit of any other event."""

import random

import pytest
from mdf_files import (
    DETECTOR_BANKS,
    HEADER_BYTES,
    ODIN,
    body_of,
    join_banks,
    make_bank,
    rows_by_event,
    source_of,
    split_banks,
    split_records,
    type_of,
    with_checksum,
    with_odin_words,
)

KEEP_ALL = ["--set", "Hlt1Passthrough.prescale=1"]
TRIALS = 12
FIRST_DAMAGED_EVENT = 100_000


def flip_bytes(data, chance, begin=0):
    changed = bytearray(data)
    for _ in range(chance.choice([1, 1, 3, 30]) if len(data) > begin else 0):
        changed[chance.randrange(begin, len(data))] ^= chance.randrange(1, 256)
    return bytes(changed)


def change_some(banks, chance, change):
    kind = chance.choice(DETECTOR_BANKS)
    return [
        change(bank) if type_of(bank) == kind and chance.random() < chance.choice([0.02, 0.5]) else bank
        for bank in banks
    ]


def with_body(bank, body):
    return make_bank(type_of(bank), bank[5], source_of(bank), body)


BANK_DAMAGE = {
    "flip": lambda banks, chance: change_some(banks, chance, lambda b: with_body(b, flip_bytes(body_of(b), chance))),
    "relabel": lambda banks, chance: change_some(banks, chance, lambda b: flip_bytes(b[:8], chance, 5) + b[8:]),
    "cut": lambda banks, chance: change_some(banks, chance, lambda b: with_body(b, body_of(b)[: chance.randrange(40)])),
    "drop": lambda banks, chance: change_some(banks, chance, lambda _: b""),
    "repeat": lambda banks, chance: change_some(banks, chance, lambda b: b + b),
    "shuffle": lambda banks, chance: chance.sample(banks, len(banks)),
}


def records_by_event(path):
    found = {}
    for record in split_records(path.read_bytes()):
        odin = [body_of(bank) for bank in split_banks(record) if type_of(bank) == ODIN]
        found.setdefault(int.from_bytes(odin[0][16:20], "little") if odin else None, []).append(record)
    return found


@pytest.fixture
def outcome(trigger, tmp_path):
    """Gives the report, and for each event its dumped rows and its output records."""

    def run(records, *options, status=None):
        output, dump = tmp_path / "out.mdf", tmp_path / "dump"
        report = trigger(records, *KEEP_ALL, "--output-file", output, "--dump", dump, *options, status=status)
        assert len(split_records(output.read_bytes())) == report["events"]["accepted"] == report["events"]["read"]
        return report, rows_by_event(dump), records_by_event(output)

    return run


@pytest.mark.parametrize("kind", BANK_DAMAGE)
def test_damaged_banks_affect_only_their_event(outcome, events, kind):
    chance = random.Random(kind)
    _, rows, records = outcome(events, status=0)
    damaged = [with_odin_words(events[i % len(events)], {4: FIRST_DAMAGED_EVENT + i}) for i in range(TRIALS)]
    mixed = [*(join_banks(BANK_DAMAGE[kind](split_banks(record), chance)) for record in damaged), *events]
    chance.shuffle(mixed)
    report, mixed_rows, mixed_records = outcome(mixed, "--events-per-slice", 5, "-t", 2)

    assert report["events"]["read"] == len(mixed)
    assert all((mixed_rows[event], mixed_records[event]) == (rows[event], records[event]) for event in records)
    # Absent boards flag an event only if they are most of a detector's.
    causes = [cause for cause in report["flagged_by_cause"] if not cause.startswith("no data from most")]
    assert (len(causes) > 0) == (kind not in ("drop", "shuffle"))
    if kind == "shuffle":
        assert all(mixed_rows[FIRST_DAMAGED_EVENT + i] == rows[event] for i, event in enumerate(records))


FILE_DAMAGE = {
    "flip": flip_bytes,
    "flip in the header": lambda record, chance: flip_bytes(record[:20], chance) + record[20:],
    "cut the end": lambda record, chance: record[: chance.randrange(1, chance.choice([HEADER_BYTES, len(record)]))],
    "cut the start": lambda record, chance: record[chance.randrange(1, len(record)) :],
    "cut the middle": lambda record, chance: record[:100] + record[chance.randrange(101, len(record)) :],
    "noise": lambda _, chance: chance.randbytes(chance.randrange(1, 100_000)),
}


@pytest.mark.parametrize("codec", [[], ["--compress", "zlib"], ["--compress", "zstd"]], ids=["plain", "zlib", "zstd"])
@pytest.mark.threaded
def test_a_damaged_file_loses_exactly_its_damaged_records(trigger, events, tmp_path, codec):
    path = tmp_path / "sound.mdf"
    trigger(map(with_checksum, events), *KEEP_ALL, "--output-file", path, *codec)
    sound = split_records(path.read_bytes())
    chance = random.Random(len(codec))
    parts, kept = [], []
    for damage in [*FILE_DAMAGE.values()] * 4:
        kept.append(chance.choice(sound))
        parts += [damage(chance.choice(sound), chance), kept[-1]]
    parts.append(sound[0][:-1])

    report = trigger(parts, "--sequence", "velo", "--events-per-slice", 7, status=3)
    assert report["digest"] == trigger(kept, "--sequence", "velo")["digest"]
    assert report["input"]["bytes_read"] == sum(map(len, parts))
    assert report["input"]["bytes_skipped"] == sum(map(len, parts[::2]))
    assert report["input"]["bytes_skipped"] == sum(
        entry["end"] - entry["begin"] for entry in report["input"]["skipped"]
    )


def test_endless_damage_is_counted_in_full_and_listed_in_part(trigger, events):
    empty = join_banks([make_bank(1, 0, 0, b"")])
    report = trigger([events[0], *[empty[:12] + b"junk" + empty[16:]] * 500], "--sequence", "velo", status=3)
    assert (report["input"]["bytes_skipped"], len(report["input"]["skipped"])) == (500 * len(empty), 100)


def test_a_bad_pipe_after_a_file_costs_none_of_its_events(trigger, events, tmp_path):
    (tmp_path / "good.mdf").write_bytes(b"".join(events))
    report = trigger([b"hello"], "--sequence", "velo", files=f"{tmp_path}/good.mdf,-", status=3)
    assert (report["events"]["read"], report["input"]["skipped"][0]["cause"]) == (
        4,
        "standard input is not an MDF file",
    )


@pytest.mark.parametrize(("kind", "alias"), [(73, 0x1001), (66, 0x2C01), (64, 0x3801), (13, 0x6801)])
def test_a_board_under_both_forms_of_its_source_id_is_a_repeat(trigger, events, kind, alias):
    banks = split_banks(events[0])
    (first,) = (bank for bank in banks if (type_of(bank), source_of(bank)) == (kind, 1))
    others = [bank for bank in banks if (type_of(bank), source_of(bank)) != (kind, 2)]
    report = trigger(
        [join_banks([*others, make_bank(kind, first[5], alias, body_of(first))])], "--sequence", "decoding", status=3
    )
    assert "a damaged bank" in next(iter(report["flagged_by_cause"]))
