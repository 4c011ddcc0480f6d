"""Files and banks in their forms of 2025 and 2026, made from those of 2023."""

import csv
import shutil
import struct

import numpy as np
import pytest
from mdf_files import (
    SCIFI,
    TRUE_PARTICLES,
    UT,
    body_of,
    join_banks,
    make_bank,
    source_of,
    split_banks,
    split_records,
    type_of,
)

DECODING = ["--sequence", "decoding"]
RICH_FILES = ["rich_pdmdbmaps.bin", "rich_tel40maps.bin", "rich_1_geometry.bin", "rich_2_geometry.bin"]
UT_ERROR, PLUME = 68, 84


@pytest.fixture
def geometry(samples, tmp_path):
    folder = shutil.copytree(samples / "minbias-2023" / "geometry", tmp_path / "2026", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    return folder


@pytest.fixture
def hits(trigger, events, tmp_path):
    """Gives the columns of one detector's dump, in the order of the hits' IDs."""

    def of(name, records=events[:1], **keywords):
        trigger(records, *DECODING, "--dump", tmp_path / "dump", **keywords)
        names, *rows = csv.reader((tmp_path / "dump" / f"{name}_hits.csv").read_text().splitlines())
        return dict(zip(names, np.array(sorted([float(cell) for cell in row] for row in rows)).T, strict=True))

    return of


def field_map(values, spacing=100, origin=(-4000, -3000, -500)):
    """A magfield.bin from an array by z, y, x and component. The words without meaning are not even numbers."""
    nodes = np.full((*values.shape[:3], 4), np.nan, "<f4")
    nodes[..., :3] = values
    header = struct.pack("<4f4i4f", *[1 / spacing] * 3, np.nan, *values.shape[2::-1], -1, *origin, np.nan)
    return header + nodes.tobytes()


def uniform_map(by):
    return field_map(np.tile([0, by, 0], (3, 2, 2, 1)), spacing=8000)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_folder_of_15_files_is_read_and_copied_with_its_runs(winnow, trigger, events, geometry, tmp_path):
    (geometry / "run-1").mkdir()
    for folder, by in [(geometry, -1e-3), (geometry / "run-1", -0.9e-3)]:
        (folder / "magfield.bin").write_bytes(uniform_map(by))
        for name in RICH_FILES:
            (folder / name).write_text(f"{folder.name} {name}")
    report = trigger(events[:1], *DECODING, geometry=geometry)
    assert (report["digest"], report["warnings"]) == (trigger(events[:1], *DECODING)["digest"], [])

    assert "Wrote 20 files" in winnow("geometry", "-g", geometry, "--output", tmp_path / "copy").stdout
    assert contents(tmp_path / "copy") == contents(geometry)


def test_a_flipped_folder_has_the_reversed_field(winnow, geometry, tmp_path):
    (geometry / "magfield.bin").write_bytes(uniform_map(-1e-3))
    winnow("geometry", "-g", geometry, "--polarity", "up", "--output", tmp_path / "up")
    flipped = np.fromfile(tmp_path / "up" / "magfield.bin", "<f4")
    np.testing.assert_array_equal(flipped, np.frombuffer(uniform_map(1e-3), "<f4"))
    # The middle of the second table is the integral from z = 400 mm to the UT, in T·m. It is positive for magnet down.
    assert np.fromfile(tmp_path / "up" / "ut_tables.bin", "<f4", offset=540)[1875] == pytest.approx(-2.085, abs=0.002)


@pytest.mark.lhcb
def test_a_field_map_has_the_unit_and_the_sign_that_its_values_show(build, samples, tmp_path):
    grid = samples / "field" / "field_down_fit.bin"
    tesla = np.fromfile(grid, "<i2", offset=48).reshape(146, 61, 81, 3) * 1e-4

    def tables(field, name):
        build("cpu")("geometry", "--field", field, "--output", tmp_path / name)
        return np.fromfile(tmp_path / name / "ut_tables.bin", "<f4", offset=540)

    expected = tables(grid, "grid")
    for scale in (1e-3, -1):
        (tmp_path / "map.bin").write_bytes(field_map(tesla * scale))
        np.testing.assert_allclose(tables(tmp_path / "map.bin", str(scale)), expected, rtol=1e-4)


def test_simulate_and_tune_take_the_folders_field_unless_another_is_named(build, geometry, tmp_path):
    cpu = build("cpu")

    def simulated(*options):
        cpu("simulate", "-n", 1, "--pile-up", 1, "-g", geometry, *options, "--output-file", tmp_path / "events.mdf")
        return (tmp_path / "events.mdf").read_bytes()

    for name, by in [("off.bin", 0), ("on.bin", 0.5e-3)]:
        (tmp_path / name).write_bytes(uniform_map(by))
    built_in, off, on = (
        simulated(),
        simulated("--field", tmp_path / "off.bin"),
        simulated("--field", tmp_path / "on.bin"),
    )
    assert len({built_in, off, on}) == 3
    shutil.copyfile(tmp_path / "off.bin", geometry / "magfield.bin")
    assert (simulated(), simulated("--field", tmp_path / "on.bin")) == (off, on)
    assert "kick along the beam is 0 MeV" in cpu.problem("tune", "-g", geometry, "--output", tmp_path / "p", status=1)

    (geometry / "run-1000001").mkdir()
    shutil.copyfile(tmp_path / "on.bin", geometry / "run-1000001" / "magfield.bin")
    assert simulated() == on


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (uniform_map(1e4), "its unit is unknown"),
        (uniform_map(0.02), "its unit is unknown"),
        (uniform_map(np.inf), "not finite"),
        (uniform_map(1e-3)[:-16] + struct.pack("<4f", 1, 0, 0, 0), "reaches 1e+03 T"),
        (uniform_map(1)[:-1], "ends before the grid does"),
        (uniform_map(1) + bytes(16), "goes on after the grid"),
        (bytes(4) + uniform_map(1)[4:], "nor a magfield.bin"),
        (b"x y z Bx By Bz\n" * 9, "nor a magfield.bin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_field_map_without_sense_is_refused(winnow, tmp_path, content, cause):
    (tmp_path / "magfield.bin").write_bytes(content)
    line = winnow.problem("tune", "--field", tmp_path / "magfield.bin", "--output", tmp_path, status=1)
    assert "magfield.bin: " in line and cause in line


@pytest.mark.lhcb
def test_muon_tables_with_one_size_for_each_region(hits, geometry):
    old = (geometry / "muon_tables.bin").read_bytes()
    new, place = old[:4], 4

    def take(fixed_bytes, lists=0, item_bytes=0):
        nonlocal place
        start = place
        place += fixed_bytes
        for _ in range(lists):
            place += 8 + item_bytes * struct.unpack_from("<Q", old, place)[0]
        return old[start:place]

    for table in range(3):
        new += take(144)
        take(0, lists=2, item_bytes=4)
        for first in (1, 21):
            new += struct.pack("<Q16f", 16, *(100 * table + first + region for region in range(16)))
        new += take(80, lists=4, item_bytes=12)
    (geometry / "muon_tables.bin").write_bytes(new)

    long, short = hits("muon"), hits("muon", geometry=geometry)
    for column in long.keys() - {"dx", "dy"}:
        np.testing.assert_array_equal(short[column], long[column])
    np.testing.assert_array_equal(short["dx"] % 100, 1 + 4 * short["station"] + short["region"])
    np.testing.assert_array_equal(short["dy"], short["dx"] + 20)
    assert set(short["dx"] // 100) == {0, 1, 2}


def test_ut_sectors_with_slopes_of_their_own_keep_their_hits_in_place(hits, geometry):
    """Each strip is turned about its middle, by 5 mrad one way or the other, so the layers keep their slopes."""
    old = (geometry / "ut_geometry.bin").read_bytes()
    arrays = np.frombuffer(old, "<f4", offset=4).reshape(10, 1048).copy()
    length, x_step, y_step, x, y = arrays[2], arrays[3], arrays[4], arrays[6], arrays[7]
    turn = np.resize([0.005, -0.005], 1048)
    x -= turn * (y + length / 2)
    x_step -= turn * y_step
    slopes = np.repeat([0, 0.08748867, -0.08748867, 0], [248, 248, 276, 276]) + turn
    (geometry / "ut_geometry.bin").write_bytes(
        struct.pack("<HH", 1048, 1) + arrays.tobytes() + slopes.astype("<f4").tobytes()
    )
    plain, turned = hits("ut"), hits("ut", geometry=geometry)
    for column, values in plain.items():
        np.testing.assert_allclose(turned[column], values, rtol=0, atol=0.001)


@pytest.fixture
def simulated_ut_hits(build, hits, geometry, tmp_path):
    def simulate():
        build("cpu")("simulate", "-n", 1, "--pile-up", 4, "-g", geometry, "--output-file", tmp_path / "events.mdf")
        return hits("ut", [(tmp_path / "events.mdf").read_bytes()], geometry=geometry)["lhcbid"]

    return simulate


def test_a_simulated_ut_sector_follows_its_own_slope_and_not_its_layers(simulated_ut_hits, geometry):
    """Two corners of each layer are turned out of the particles' way, which changes the layer's mean slope."""
    arrays = (geometry / "ut_geometry.bin").read_bytes()[4:]
    found = []
    for corner_slope in (0.45, 0.95):
        slopes = np.repeat(np.float32([0, 0.08748867, -0.08748867, 0]), [248, 248, 276, 276])
        slopes[[0, 247, 248, 495, 496, 771, 772, 1047]] = corner_slope
        (geometry / "ut_geometry.bin").write_bytes(struct.pack("<HH", 1048, 1) + arrays + slopes.tobytes())
        found.append(simulated_ut_hits())
    assert len(found[0]) > 100 and np.isin(*found).mean() > 0.98


def test_a_ut_sector_on_two_lanes_is_simulated_once(simulated_ut_hits, geometry):
    once = simulated_ut_hits()
    words = np.fromfile(geometry / "ut_boards.bin", "<u4")
    slots = words[2 + 240 :].reshape(8, -1)
    _, module, _, stave, layer, _, _, channel = slots
    innermost = np.flatnonzero((channel != 0) & (stave == 0) & (layer == 0) & np.isin(module, [3, 4]))
    spare = np.flatnonzero(channel == 0)[: len(innermost)]
    slots[:, spare] = slots[:, innermost]
    words[2 + spare // 6] = 512
    words.tofile(geometry / "ut_boards.bin")
    twice = simulated_ut_hits()
    np.testing.assert_array_equal(twice, once)


@pytest.mark.lhcb
def test_scifi_geometry_of_version_3(hits, samples, geometry):
    folder = samples / "minbias-2023-reencoded"
    records = split_records((folder / "velo4_ut4_scifi8.mdf").read_bytes())[:1]
    content = bytearray((folder / "geometry" / "scifi_geometry.bin").read_bytes())
    struct.pack_into("<I", content, 224, 3)
    shifts = np.resize(np.float32([0, 0.125, 0.5]), 1536 * 512)
    (geometry / "scifi_geometry.bin").write_bytes(content + b"\xff" * 96 + shifts.tobytes())
    plain, shifted = hits("scifi", records, geometry=folder / "geometry"), hits("scifi", records, geometry=geometry)
    cells = plain["lhcbid"].astype(int) % 2**28 - 512 * 512
    np.testing.assert_allclose(abs(shifted["x0"] - plain["x0"]), shifts[cells], atol=0.003)


@pytest.mark.lhcb
def test_a_ut_error_keeps_its_hits_and_an_overflow_costs_only_its_bank(trigger, samples):
    record = split_records((samples / "minbias-2023-reencoded" / "velo4_ut4_scifi6.mdf").read_bytes())[0]
    banks = split_banks(record)
    busiest = max((bank for bank in banks if type_of(bank) == UT), key=len)

    def outcome(kind, body):
        new = make_bank(kind, 4, source_of(busiest), body)
        report = trigger([join_banks(new if bank is busiest else bank for bank in banks)], *DECODING)
        return report["digest"], list(report["incomplete_by_cause"])

    whole, empty = outcome(UT, body_of(busiest)), outcome(UT, b"")
    assert whole[0] != empty[0] and whole[1] == empty[1] == []
    assert outcome(UT_ERROR, body_of(busiest)) == (whole[0], ["UTError from a UT board"])
    # A dropped bank makes its board dead, as an absent one does and an empty one does not.
    absent = trigger([join_banks(bank for bank in banks if bank is not busiest)], *DECODING)["digest"]
    assert absent not in (whole[0], empty[0])
    assert outcome(UT, b"\xff" + body_of(busiest)[1:]) == (absent, ["a UT bank dropped for a lane that overflowed"])


def test_banks_of_codex_and_the_trigger_belong_to_no_detector(trigger, events):
    (scifi, *_) = (bank for bank in split_banks(events[0]) if type_of(bank) == SCIFI)
    others = [make_bank(SCIFI, 5, system << 11, body_of(scifi)) for system in (1, 31)]
    report = trigger([join_banks([*split_banks(events[0]), *others, make_bank(92, 0, 1 << 11, b"")])], *DECODING)
    assert report["digest"] == trigger(events[:1], *DECODING)["digest"]
    assert report["incomplete_by_cause"] == {"DaqErrorFragmentMissing from a CODEX board": 1}


def test_a_plume_bank_of_an_unknown_version_is_counted(trigger, events):
    records = [join_banks([*split_banks(events[0]), make_bank(PLUME, n, 0x5001, bytes(256))]) for n in range(1, 6)]
    causes = trigger(records, *DECODING)["incomplete_by_cause"]
    assert causes == {"a PLUME bank that is cut short or of an unknown version": 1}


def test_truth_of_version_3(winnow, samples, tmp_path):
    banks = split_banks(split_records((samples / "minbias-2023" / "events.mdf").read_bytes())[1])
    old = b"".join(body_of(bank) for bank in banks if type_of(bank) == TRUE_PARTICLES)
    new, place = bytearray(old[:4]), 4
    while place < len(old):
        end = place + 77
        for _ in range(3):
            end += 4 + 4 * struct.unpack_from("<I", old, end)[0]
        new += old[place : place + 77] + struct.pack("<3I", 2000, 1200, 4000) + old[place + 77 : end]
        place = end
    pieces = [make_bank(TRUE_PARTICLES, 3, i, new[at : at + 64512]) for i, at in enumerate(range(0, len(new), 64512))]

    def physics(event):
        options = ["--sequence", "tracking", "--mdf", "-", "-g", samples / "minbias-2023" / "geometry"]
        return winnow.report(tmp_path, "check", *options, stdin=join_banks(event))["physics"]

    found = physics([bank for bank in banks if type_of(bank) != TRUE_PARTICLES] + pieces)
    assert found == physics(banks) and found["long_efficiency"]["numerator"] > 0


def test_a_file_may_be_named_as_in_lhcbs_job_options(winnow, trigger, events, geometry, tmp_path):
    path, listing = tmp_path / "a.mdf", tmp_path / "files.txt"
    path.write_bytes(events[0])
    listing.write_text(f'mdf:a.mdf\n"mdf:{path}"\na.mdf\n')
    for files, count in [(f"mdf:{path},mdf:{path}", 2), (f"mdf:{listing}", 3)]:
        assert trigger([], *DECODING, files=files)["events"]["read"] == count
    assert winnow("inspect", f"mdf:{path}").stdout == winnow("inspect", path).stdout
    for read in (path, listing):
        line = winnow.problem("--mdf", f"mdf:{read}", "-g", geometry, "--output-file", read, status=2)
        assert "is an input" in line
