"""Tracking on a detector with dead parts, or one that is not quite aligned."""

import functools
import struct

import pytest
from mdf_files import (
    MUON,
    SCIFI,
    UT,
    VELO_RETINA,
    VELO_SUPERPIXELS,
    join_banks,
    make_bank,
    source_of,
    split_banks,
    split_records,
    type_of,
)

VELO = (VELO_RETINA, VELO_SUPERPIXELS)
DEAD_MODULES = [23, 28, 29, 43, 45, 47]


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.fixture(scope="module")
def simulate(cpu, tmp_path_factory):
    @functools.cache
    def records(*options, events=16):
        path = tmp_path_factory.mktemp("tolerance") / "events.mdf"
        cpu("simulate", "--process", "b2jpsik", "-n", events, "--output-file", path, *options)
        return split_records(path.read_bytes())

    return records


@pytest.fixture(scope="module")
def perfect(simulate):
    return simulate()


@pytest.fixture
def check(cpu, tmp_path):
    def report(records, *options, program=cpu):
        return program.report(tmp_path, "check", "--mdf", "-", *options, stdin=b"".join(records))

    return report


def figure(report, name):
    return report["physics"][name]["value"]


def without_boards(records, kind, boards):
    def is_lost(bank):
        return type_of(bank) == kind and source_of(bank) in boards

    return [join_banks(bank for bank in split_banks(record) if not is_lost(bank)) for record in records]


def with_empty_banks(records, kinds, boards):
    """The boards have no hits, but do not seem dead."""

    def changed(record):
        banks = split_banks(record)
        versions = {type_of(bank): bank[5] for bank in banks if type_of(bank) in kinds}
        kept = [bank for bank in banks if type_of(bank) not in kinds or source_of(bank) not in boards]
        empty = [make_bank(kind, version, board, b"") for kind, version in versions.items() for board in boards]
        return join_banks(kept + empty)

    return [changed(record) for record in records]


@pytest.mark.parametrize("modules", [DEAD_MODULES, range(34, 48, 2), range(41, 48), range(26, 52, 4)], ids=str)
def test_dead_velo_modules_cost_few_tracks(simulate, check, modules):
    # The worst case costs 0.8 points, and so many events measure that to 0.1.
    options = [[], ["--dead", "velo_module:" + ",".join(map(str, modules))]]
    perfect, dead = (simulate(*it, events=150) for it in options)
    before, after = (check(records, "--sequence", "velo") for records in (perfect, dead))
    assert figure(after, "velo_efficiency_long") > figure(before, "velo_efficiency_long") - 0.01


@pytest.mark.parametrize("padding", [b"", b"\xff" * 4])
def test_the_mask_names_dead_modules_that_send_empty_banks(cpu, simulate, check, tmp_path, padding):
    absent = simulate("--dead", "velo_module:" + ",".join(map(str, DEAD_MODULES)))
    empty = with_empty_banks(absent, VELO, [4 * module + sensor for module in DEAD_MODULES for sensor in range(4)])
    cpu("geometry", "--output", tmp_path / "masked")
    with (tmp_path / "masked" / "velo_geometry.bin").open("ab") as file:
        file.write(struct.pack("<I", sum({1 << 25 - module // 2 for module in DEAD_MODULES})) + padding)
    known, unknown, masked = (
        figure(check(records, "--sequence", "velo", *options), "velo_efficiency_long")
        for records, options in [(absent, []), (empty, []), (empty, ["-g", tmp_path / "masked"])]
    )
    assert masked == pytest.approx(known, abs=0.002)
    assert masked > unknown + 0.02


@pytest.mark.parametrize(
    ("kind", "boards", "name", "gain"),
    [
        (SCIFI, [*range(80, 100), *range(120, 140)], "long_efficiency", 0.05),
        (UT, range(64, 106), "downstream_efficiency", 0.03),
    ],
    ids=["scifi", "ut"],
)
def test_a_layer_costs_fewer_tracks_if_it_is_known_to_be_dead(perfect, check, kind, boards, name, gain):
    known, unknown = check(without_boards(perfect, kind, boards)), check(with_empty_banks(perfect, [kind], boards))
    assert figure(known, name) > figure(unknown, name) + gain


def test_muons_are_identified_without_m3(perfect, check):
    before, after = (check(records)["lines"] for records in (perfect, without_boards(perfect, MUON, [4, 5])))
    assert after["Hlt1DiMuonHighMass"]["events"] >= before["Hlt1DiMuonHighMass"]["events"] - 1 > 4


@pytest.mark.parametrize("preset", ["one-lane", "emulated", "sanitize"])
def test_every_back_end_steps_over_the_same_dead_parts(perfect, check, build, preset):
    records = perfect[:2]
    lost = {
        VELO_RETINA: [*range(90, 94), *range(112, 136)],
        UT: range(0, 240, 5),
        SCIFI: range(0, 240, 7),
        MUON: [1, 4],
    }
    for kind, boards in lost.items():
        records = without_boards(records, kind, boards)
    assert check(records, program=build(preset))["digest"] == check(records)["digest"]


def test_scifi_modules_that_are_slightly_off_cost_few_tracks(simulate, perfect, check):
    before, after = check(perfect), check(simulate("--move", "scifi_module:all:x=~0.2"))
    assert figure(after, "long_efficiency") > figure(before, "long_efficiency") - 0.025


def test_scifi_modules_that_are_slightly_off_cost_the_lines_little(cpu, tmp_path):
    def fired(*options):
        path = tmp_path / "events.mdf"
        cpu("simulate", "--process", "b2kstmumu", "--pile-up", 2, "-n", 300, "--output-file", path, *options)
        # At its tuned threshold, the line fires too seldom to measure.
        return cpu.report(tmp_path, "--mdf", path, "--set", "Hlt1TrackMVA.min_curve_pt=2000")["lines"]

    before, after = fired(), fired("--move", "scifi_module:all:x=~0.2")
    for line in ("Hlt1TrackMVA", "Hlt1TwoTrackMVA"):
        assert after[line]["events"] >= 0.95 * before[line]["events"] > 50


def test_the_alignment_error_finds_tracks_among_modules_that_are_far_off(simulate, check):
    steps = ["find_forward_tracks", "find_scifi_seeds", "match_scifi_seeds", "fit_long_tracks"]
    settings = [part for step in steps for part in ("--set", f"{step}.scifi_alignment_error=0.8")]
    moved = simulate("--move", "scifi_module:all:x=~0.8")
    assert figure(check(moved, *settings), "long_efficiency") > 0.8 > 0.6 > figure(check(moved), "long_efficiency")
