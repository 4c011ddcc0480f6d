"""A geometry folder that cannot be used gets one line that names the file and the cause."""

import math
import shutil
import struct

import pytest

# Each file, with the smallest sequence that reads it.
SEQUENCES = {
    "velo_geometry.bin": "velo",
    "beamline.bin": "velo",
    "polarity.bin": "tracking",
    "ut_geometry.bin": "tracking",
    "ut_boards.bin": "tracking",
    "scifi_geometry.bin": "tracking",
    "muon_geometry.bin": "hlt1_2020",
    "muon_tables.bin": "hlt1_2020",
}
# Where some arrays start in the files of 2023.
UT_SECTOR_X = 4 + 6 * 4 * 1048
UT_BOARD_STAVES = 8 + 4 * 240 + 3 * 24 * 240
SCIFI_FIRST_CHANNELS = 228
SCIFI_MATS = 1192
MUON_TILES = 20
MUON_PAD_SIZES = 156


@pytest.fixture
def geometry(samples, tmp_path):
    """A copy that may be damaged."""
    folder = tmp_path / "geometry"
    folder.mkdir()
    for name in SEQUENCES:
        shutil.copyfile(samples / "minbias-2023" / "geometry" / name, folder / name)
    return folder


@pytest.fixture
def options(samples, geometry):
    return ["run", "--mdf", samples / "minbias-2023" / "events.mdf", "-n", 2, "-g", geometry]


@pytest.fixture
def cause(winnow, options, geometry):
    """Gives what the program says of a file."""

    def of_file(name):
        _, named, rest = winnow.problem(*options, "--sequence", SEQUENCES[name], status=1).partition(
            f"{geometry / name}: "
        )
        assert named
        return rest

    return of_file


def test_a_folder_that_is_none(winnow, options, geometry):
    shutil.rmtree(geometry)
    assert f"geometry folder {geometry}: No such file" in winnow.problem(*options, "--sequence", "velo", status=1)
    geometry.touch()
    assert f"geometry folder {geometry}: Not a directory" in winnow.problem(*options, "--sequence", "velo", status=1)


@pytest.mark.parametrize("sequence", ["velo", "tracking"])
def test_only_the_needed_files_are_read(winnow, options, geometry, sequence):
    for name, reader in SEQUENCES.items():
        if reader not in ("velo", sequence):
            (geometry / name).unlink()
    winnow(*options, "--sequence", sequence)


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_file_that_is_not_whole(cause, geometry, name):
    path = geometry / name
    content = path.read_bytes()
    for damaged, words in [
        (b"", "empty"),
        (content[:-1], "cut short"),
        (content[: len(content) // 2], "cut short"),
        (content + bytes(12 if name == "velo_geometry.bin" else 4), "too long"),
    ]:
        path.write_bytes(damaged)
        assert words in cause(name)
    path.unlink()
    assert cause(name) == "missing"
    path.mkdir()
    assert cause(name) == "not a plain file"


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_file_of_another_kind(cause, geometry, name):
    other = "scifi_geometry.bin" if name == "ut_geometry.bin" else "ut_geometry.bin"
    shutil.copyfile(geometry / other, geometry / name)
    assert "another kind" in cause(name)


@pytest.mark.parametrize(
    ("name", "offset", "form", "value", "words"),
    [
        ("velo_geometry.bin", 8, "f", math.nan, "at byte 8 is not finite"),
        ("velo_geometry.bin", 8, "f", 900, "module 2 is out of order"),
        ("velo_geometry.bin", 6392, "f", 3, "sensor 0 is not a rotation"),
        ("beamline.bin", 4, "f", 1e6, "out of range"),
        ("polarity.bin", 0, "f", 0, "neither -1 nor +1"),
        ("ut_geometry.bin", 2, "H", 7, "version 7 is unknown"),
        ("ut_geometry.bin", UT_SECTOR_X, "f", math.inf, "not finite"),
        ("ut_boards.bin", 4, "I", 5, "version 5 is unknown"),
        ("ut_boards.bin", 8, "I", 256, "board 0 has a wrong number of strips"),
        ("ut_boards.bin", UT_BOARD_STAVES, "I", 9, "board 0 reads a sector that does not exist"),
        ("scifi_geometry.bin", SCIFI_FIRST_CHANNELS - 4, "I", 4, "version 4 is unknown"),
        ("scifi_geometry.bin", SCIFI_FIRST_CHANNELS, "I", 1 << 20, "board 0 starts at a SiPM that does not exist"),
        ("scifi_geometry.bin", SCIFI_MATS, "f", 1e30, "out of range"),
        ("muon_geometry.bin", 0, "I", 5, "version 5 is unknown"),
        ("muon_geometry.bin", MUON_TILES - 8, "Q", 1 << 62, "cut short"),
        ("muon_geometry.bin", MUON_TILES, "I", 0xFFFFFFFF, "a tile that does not exist"),
        ("muon_tables.bin", 0, "I", 5, "version 5 is unknown"),
        ("muon_tables.bin", 12, "i", 0, "grid of region 0 is out of range"),
        ("muon_tables.bin", MUON_PAD_SIZES, "f", -1, "not positive"),
    ],
)
def test_a_wrong_value(cause, geometry, name, offset, form, value, words):
    content = bytearray((geometry / name).read_bytes())
    struct.pack_into(f"<{form}", content, offset, value)
    (geometry / name).write_bytes(content)
    assert words in cause(name)


def test_a_mask_or_a_tilt_that_cannot_be(cause, geometry):
    (geometry / "beamline.bin").write_bytes(struct.pack("<I9f", 1, 0, 0, 0, 0, 0, 0, 1, 0, 1))
    assert "slope is out of range" in cause("beamline.bin")
    with (geometry / "velo_geometry.bin").open("ab") as file:
        file.write(struct.pack("<I", 1 << 26))
    assert "a pair that does not exist" in cause("velo_geometry.bin")


@pytest.mark.parametrize(("version", "further_numbers"), [(1, 7), (2, 9)])
def test_every_version_of_the_beamline_is_read(winnow, options, geometry, tmp_path, version, further_numbers):
    def digest(content):
        (geometry / "beamline.bin").write_bytes(content)
        return winnow.report(tmp_path, *options, "--sequence", "velo")["digest"]

    moved = struct.pack("<2f", 0.02, -0.01)
    assert digest(struct.pack("<I", version) + moved + bytes(4 * further_numbers)) == digest(moved) != digest(bytes(8))
