"""The banks and geometry files of the real detector."""

import csv
import importlib
import shutil
import struct

import numpy as np
import pytest
from mdf_files import (
    MUON,
    SCIFI,
    UT,
    VELO_RETINA,
    VELO_SUPERPIXELS,
    join_banks,
    make_bank,
    rows_by_event,
    source_of,
    split_banks,
    split_records,
    type_of,
)

DECODING = ["--sequence", "decoding"]
# The reader in Python makes a hit of each strip.
UNMERGED = ["--set", "decode_ut.merge_strips=false"]
COLUMNS = {"velo": ["x", "y", "z"], "ut": ["x_at_y0", "z_at_y0", "y_begin", "y_end"], "scifi": ["x0", "z0"]}


@pytest.fixture
def independent_hits(samples, monkeypatch):
    """The hits that a reader in Python finds, as rows of event, ID and position."""
    monkeypatch.syspath_prepend(samples.parent / "tools")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    lhcb = importlib.import_module("lhcb")

    def decode(path, folder):
        geometry, rows = lhcb.Geometry(folder), {name: [] for name in COLUMNS}
        for record in lhcb.read_records(path):
            event = lhcb.event_id(record.banks)[1]
            for name, hits, fields in [
                ("velo", lhcb.velo.decode_retina(record.banks, geometry.velo), ["x", "y", "z"]),
                ("ut", lhcb.ut.decode(record.banks, geometry.ut), ["x0", "z0", "y_begin", "y_end"]),
                ("scifi", lhcb.scifi.decode(record.banks, geometry.scifi), ["x0", "z0"]),
            ]:
                rows[name] += [[event, *(float(hit[field]) for field in ["id", *fields])] for hit in hits]
        return rows

    return decode


def dumped_hits(folder, name):
    rows = csv.DictReader((folder / f"{name}_hits.csv").read_text().splitlines())
    return sorted([float(row[column]) for column in ["event", "lhcbid", *COLUMNS[name]]] for row in rows)


def assert_same_hits(folder, expected):
    for name, rows in expected.items():
        np.testing.assert_allclose(dumped_hits(folder, name), sorted(rows), rtol=0, atol=0.001)


@pytest.mark.parametrize("version", [6, 7, 8])
@pytest.mark.lhcb
def test_the_reencoded_events(winnow, samples, independent_hits, tmp_path, version):
    path = samples / "minbias-2023-reencoded" / f"velo4_ut4_scifi{version}.mdf"
    geometry = (samples / "minbias-2023" if version == 6 else path.parent) / "geometry"
    winnow("run", *DECODING, *UNMERGED, "--mdf", path, "-g", geometry, "--dump", tmp_path)
    assert_same_hits(tmp_path, independent_hits(path, geometry))


@pytest.fixture(scope="module")
def simulated(build, tmp_path_factory):
    """The same collisions in both readouts, and the geometry of Run 3."""
    folder, cpu = tmp_path_factory.mktemp("readouts"), build("cpu")
    for readout in ("simulation", "run3"):
        cpu("simulate", "-n", 8, "--process", "b2jpsik", "--readout", readout, "--output-file", folder / readout)
    cpu("geometry", "--readout", "run3", "--output", folder / "geometry")
    return folder


@pytest.mark.lhcb
def test_simulated_run3_banks_read_back(winnow, simulated, independent_hits, tmp_path):
    versions = {(type_of(bank), bank[5]) for bank in split_banks(split_records((simulated / "run3").read_bytes())[0])}
    assert versions >= {(VELO_SUPERPIXELS, 4), (VELO_RETINA, 4), (UT, 4), (SCIFI, 8), (MUON, 3), (16, 7), (84, 4)}
    winnow("run", *DECODING, *UNMERGED, "--mdf", simulated / "run3", "--dump", tmp_path)
    assert_same_hits(tmp_path, independent_hits(simulated / "run3", simulated / "geometry"))


@pytest.mark.lhcb
def test_simulated_scifi_links_rise_whatever_the_cabling(build, samples, tmp_path):
    folder = samples / "minbias-2023-reencoded" / "geometry"
    geometry = shutil.copytree(folder, tmp_path / "geometry", copy_function=shutil.copyfile)
    words = np.fromfile(geometry / "scifi_geometry.bin", np.uint32)
    link_map = words[57 + 240 : 57 + 240 * 25].reshape(240, 24)
    link_map[:] = link_map[:, ::-1].copy()
    words.tofile(geometry / "scifi_geometry.bin")
    build("cpu")("simulate", "-n", 1, "-g", geometry, "--output-file", tmp_path / "events.mdf")
    banks = [bank for bank in split_banks((tmp_path / "events.mdf").read_bytes()) if type_of(bank) == SCIFI]
    links = [np.trim_zeros(np.frombuffer(bank, "<u2", offset=12), "b").astype(int) >> 9 for bank in banks]
    steps = np.concatenate([np.diff(of_bank) for of_bank in links])
    assert steps.min() == 0 < steps.max()


@pytest.mark.parametrize("retina", ["true", "false"])
def test_both_readouts_give_the_same_velo_and_find_the_same_particles(winnow, simulated, tmp_path, retina):
    options = ["--set", f"decode_velo.prefer_retina={retina}"]
    old, new = (
        winnow.report(tmp_path, "check", "--mdf", simulated / name, *options) for name in ("simulation", "run3")
    )
    assert old["stage_digests"]["velo_tracks"] == new["stage_digests"]["velo_tracks"]
    assert new["physics"]["long_efficiency"]["value"] == pytest.approx(
        old["physics"]["long_efficiency"]["value"], abs=0.02
    )
    assert new["lines"]["Hlt1DiMuonHighMass"]["events"] >= old["lines"]["Hlt1DiMuonHighMass"]["events"] - 1 > 1
    assert new["incomplete_by_cause"] == {}


@pytest.mark.lhcb
def test_backward_ut_sectors_and_a_folders_own_cabling(winnow, samples, independent_hits, tmp_path):
    geometry = shutil.copytree(
        samples / "minbias-2023" / "geometry", tmp_path / "geometry", copy_function=shutil.copyfile
    )
    sectors = np.fromfile(geometry / "ut_geometry.bin", np.float32)
    sectors[1 + 8 * 1048 : 1 + 9 * 1048 : 2] *= -1
    sectors.tofile(geometry / "ut_geometry.bin")
    path = tmp_path / "events.mdf"
    winnow("simulate", "-n", 2, "--readout", "run3", "-g", geometry, "--output-file", path)
    report = winnow.report(
        tmp_path, "check", "--sequence", "tracking", *UNMERGED, "--mdf", path, "-g", geometry, "--dump", tmp_path
    )
    assert_same_hits(tmp_path, independent_hits(path, geometry))
    assert report["physics"]["upstream_efficiency"]["value"] > 0.5


@pytest.mark.parametrize("shift", [None, -0.25])
def test_scifi_geometry_of_version_2(trigger, events, samples, tmp_path, shift):
    geometry = shutil.copytree(
        samples / "minbias-2023" / "geometry", tmp_path / "geometry", copy_function=shutil.copyfile
    )
    content = bytearray((geometry / "scifi_geometry.bin").read_bytes())
    struct.pack_into("<I", content, 224, 2)
    shifts = np.zeros((1536, 512), np.float32)
    shifts[:, 1::2] = shift or 0
    (geometry / "scifi_geometry.bin").write_bytes(content + bytes(96) + (shifts.tobytes() if shift else b""))
    trigger(events[:1], *DECODING, "--dump", tmp_path / "plain")
    trigger(events[:1], *DECODING, "--dump", tmp_path / "shifted", geometry=geometry)
    plain, shifted = (np.array(dumped_hits(tmp_path / name, "scifi")) for name in ("plain", "shifted"))
    np.testing.assert_allclose(abs(shifted[:, 2] - plain[:, 2]), plain[:, 1] % 2 * abs(shift or 0), atol=0.002)


def test_error_banks_and_absent_boards_are_counted_and_not_flagged(trigger, events, tmp_path):
    def replaced(kind, error, system, is_hit):
        return join_banks(
            make_bank(error, 0, system << 11 | source_of(bank), b"junk")
            if type_of(bank) == kind and is_hit(source_of(bank))
            else bank
            for bank in split_banks(events[0])
        )

    absent = join_banks(bank for bank in split_banks(events[0]) if (type_of(bank), source_of(bank)) != (SCIFI, 7))
    reference = trigger([absent], "--dump", tmp_path / "absent")
    assert reference["incomplete_by_cause"] == {"absent SciFi boards": 1}
    for error, system, name in [(88, 0, "FTError"), (92, 7, "DaqErrorFragmentMissing")]:
        report = trigger([replaced(SCIFI, error, system, lambda source: source == 7)])
        assert (report["incomplete_by_cause"], report["digest"]) == (
            {f"{name} from a SciFi board": 1},
            reference["digest"],
        )
    assert (
        trigger([replaced(UT, 68, 0, lambda _: True)], "--dump", tmp_path / "no_ut", status=3)["events"]["flagged"] == 1
    )
    assert "ut_hits" not in {row[0] for row in rows_by_event(tmp_path / "no_ut")[6002]}


@pytest.mark.lhcb
def test_what_does_not_fit_is_named(trigger, winnow, events, samples):
    newer = join_banks(
        bank[:5] + b"\x09" + bank[6:] if type_of(bank) == UT else bank for bank in split_banks(events[0])
    )
    (cause,) = trigger([newer], *DECODING, status=3)["flagged_by_cause"]
    assert cause == "an unknown bank version in decode_ut (UT version 9)"
    (cause,) = trigger(events, *DECODING, geometry=samples / "minbias-2023-reencoded" / "geometry", status=3)[
        "flagged_by_cause"
    ]
    assert cause == "banks that do not fit the geometry in decode_scifi (FTCluster version 5)"
    other_year = [
        "--mdf",
        samples / "minbias-2023" / "events.mdf",
        "-g",
        samples / "minbias-2021" / "geometry",
        "-n",
        1,
    ]
    assert "the geometry does not fit" in winnow.problem("check", *other_year, status=1)


@pytest.mark.lhcb
def test_a_geometry_with_other_cabling_is_noticed(trigger, events, samples, tmp_path):
    geometry = shutil.copytree(
        samples / "minbias-2023" / "geometry", tmp_path / "geometry", copy_function=shutil.copyfile
    )
    words = np.fromfile(geometry / "scifi_geometry.bin", np.uint32)
    words[57:217] = np.roll(words[57:217], 5)
    words.tofile(geometry / "scifi_geometry.bin")
    assert trigger(events * 2)["warnings"] == []
    assert "does not seem to fit" in trigger(events * 2, geometry=geometry)["warnings"][0]


@pytest.mark.lhcb
def test_an_ecal_with_other_cabling_is_noticed(trigger, winnow, events, samples, tmp_path):
    geometry = shutil.copytree(samples / "minbias-2023" / "geometry", tmp_path / "mixed", copy_function=shutil.copyfile)
    winnow("geometry", "--output", tmp_path / "own")
    shutil.copyfile(tmp_path / "own" / "ecal_geometry.bin", geometry / "ecal_geometry.bin")
    unlisted, absent, mismatch = trigger(events * 3, geometry=geometry)["warnings"]
    assert "ECAL boards that the geometry does not list" in unlisted and "absent ECAL boards" in absent
    assert "energy in the ECAL" in mismatch
