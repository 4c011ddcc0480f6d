"""The options of `winnow simulate` and `winnow geometry` for an imperfect detector."""

import csv
import functools
import importlib
import json
import shutil
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from mdf_files import MUON, SCIFI, UT, VELO_RETINA, VELO_SUPERPIXELS, split_banks, split_records, type_of

TRACKERS = ("velo", "ut", "scifi")
STRAIGHT_MUONS = "--process gun --gun p=7000000,count=100 -n 12 --magnet-off"
BUSY = "--pile-up 12 -n 2"


@pytest.fixture(scope="module")
def lhcb(samples):
    """An independent reader."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.syspath_prepend(samples.parent / "tools")
        return importlib.import_module("lhcb")


@pytest.fixture(scope="module")
def geometry(build, tmp_path_factory):
    """Gives the true folder of a detector, and what was done to it."""

    @functools.cache
    def write(options):
        folder = tmp_path_factory.mktemp("geometry")
        build("cpu")("geometry", "--output", folder, *options.split())
        done = folder / "imperfections.json"
        return folder, json.loads(done.read_text()) if done.exists() else None

    return write


@pytest.fixture(scope="module")
def simulate(build, tmp_path_factory):
    """Gives a sample's file, and a function for each detector's hits as (event, ID)."""

    @functools.cache
    def sample(options):
        folder = tmp_path_factory.mktemp("sample")
        path = folder / "events.mdf"
        build("cpu")("simulate", "--output-file", path, *options.split())

        @functools.cache
        def hits():
            # The truth lists each strip of a UT bank of version 4.
            build("cpu")("run", "--mdf", path, "--dump", folder, "-t", 1, "--set", "decode_ut.merge_strips=false")
            tables = {name: (folder / f"{name}_hits.csv").read_text().splitlines()[1:] for name in (*TRACKERS, "muon")}
            return {name: {(int(row[1]), int(row[2])) for row in csv.reader(rows)} for name, rows in tables.items()}

        return SimpleNamespace(path=path, hits=hits)

    return sample


def events_of(lhcb, sample):
    return [record.banks for record in lhcb.read_records(sample.path)]


def bank_types_in(sample):
    """Of its first event."""
    return Counter(map(type_of, split_banks(split_records(sample.path.read_bytes())[0])))


def residuals(lhcb, sample, folder):
    """For each tracker, rows of the true x and of the hit less the signal's straight path."""
    geometry, rows = lhcb.Geometry(folder), {name: [] for name in TRACKERS}
    for banks in events_of(lhcb, sample):
        decoded = {
            "velo": lhcb.velo.decode_retina(banks, geometry.velo),
            "ut": lhcb.ut.decode(banks, geometry.ut),
            "scifi": lhcb.scifi.decode(banks, geometry.scifi, merge_v5=True),
        }
        by_id = {int(hit["id"]): hit for hits in decoded.values() for hit in hits}
        for muon in (particle for particle in lhcb.truth.particles(banks) if particle.signal):
            origin = np.array([muon.x, muon.y, muon.z])
            slopes = np.array([np.cos(muon.phi), np.sin(muon.phi), np.sinh(muon.eta)]) / np.sinh(muon.eta)
            for name in TRACKERS:
                for hit in map(by_id.get, getattr(muon, name)):
                    z = float(hit["z" if name == "velo" else "z0"])
                    z += hit["dzdy"] * (muon.y + (z - muon.z) * slopes[1]) if name == "scifi" else 0
                    x, y, _ = origin + (z - muon.z) * slopes
                    rows[name].append((x, (hit["x"] if name == "velo" else hit["x0"] + hit["dxdy"] * y) - x))
    return {name: np.array(values) for name, values in rows.items()}


def width(values):
    return np.percentile(np.abs(values), 68)


@pytest.mark.lhcb
def test_hits_lie_on_the_true_paths_however_the_parts_have_moved(lhcb, simulate, geometry):
    def shaken(kinds, shift, z, turn):
        amounts = f"x=~{shift},y=~{shift},z=~{z},rx=~{turn},ry=~{turn},rz=~{turn}"
        return " ".join(f"--move {kind}:all:{amounts}" for kind in kinds.split())

    moves = " ".join(
        [
            shaken("velo_half velo_module", 0.2, 1, 0.0005),
            shaken("ut_half ut_station ut_layer ut_stave ut_sector", 0.2, 1, 0.002),
            shaken("scifi_half scifi_station scifi_layer scifi_module", 0.5, 2, 0.0005),
            "--move ut_sector:all:ry=0.01 --move scifi_module:all:ry=0.01",
        ]
    )
    perfect = residuals(lhcb, simulate(STRAIGHT_MUONS), geometry("")[0])
    moved = residuals(lhcb, simulate(f"{STRAIGHT_MUONS} {moves}"), geometry(moves)[0])
    for name, resolution in zip(TRACKERS, (0.016, 0.06, 0.07), strict=True):
        assert width(perfect[name][:, 1]) < resolution
        assert width(moved[name][:, 1]) == pytest.approx(width(perfect[name][:, 1]), rel=0.06), name
        assert len(moved[name]) == pytest.approx(len(perfect[name]), rel=0.1 if name == "velo" else 0.015), name


@pytest.mark.lhcb
def test_hits_lie_on_the_true_paths_in_shifted_scifi_cells(lhcb, simulate, geometry, tmp_path):
    nominal = geometry("")[0]
    folder = shutil.copytree(nominal, tmp_path / "geometry")
    words = np.fromfile(folder / "scifi_geometry.bin", "<u4")
    words[56] = 2  # the version that ends with 24 means of the layers and a shift for each cell
    shifts = np.random.default_rng(1).normal(0, 0.3, (1536, 1)) + np.linspace(-0.2, 0.2, 512)
    (folder / "scifi_geometry.bin").write_bytes(words.tobytes() + bytes(4 * 24) + shifts.astype("<f4").tobytes())
    sample = simulate(f"{STRAIGHT_MUONS} -g {folder}")
    assert width(residuals(lhcb, sample, folder)["scifi"][:, 1]) < 0.07
    assert width(residuals(lhcb, sample, nominal)["scifi"][:, 1]) > 0.25


@pytest.mark.lhcb
def test_the_conditions_do_not_know_of_a_move(lhcb, simulate, geometry):
    sample = simulate(f"{STRAIGHT_MUONS} --move velo_half:1:x=0.12 --move scifi_half:0:x=-2")
    found = residuals(lhcb, sample, geometry("")[0])
    for name, side, offset in [("velo", 1, -0.12), ("velo", -1, 0), ("scifi", 1, 0), ("scifi", -1, 2), ("ut", 1, 0)]:
        x, residual = found[name].T
        assert np.median(residual[side * x > (12 if name == "velo" else 250)]) == pytest.approx(offset, abs=0.006)
    assert sample.hits()["velo"]  # the built-in detector takes the events


def test_random_amounts_follow_from_the_detectors_seed_alone(geometry):
    move = "--move scifi_module:all:x=~0.6,rz=0.0002"
    modules = geometry(move)[1]["moved"]["scifi_module"]
    assert len(modules) == 256
    assert np.std([module["x"] for module in modules.values()]) == pytest.approx(0.6, rel=0.15)
    assert {(module["y"], module["rz"]) for module in modules.values()} == {(0, 0.0002)}
    assert geometry(f"{move} --detector-seed 2")[1]["moved"]["scifi_module"] != modules

    more = geometry(f"--move velo_module:25%:y=~1 {move} --dead velo_module:13% --dead scifi_module:3-9")[1]
    assert more["moved"]["scifi_module"] == modules
    assert len(more["moved"]["velo_module"]) == 13
    assert len(more["dead"]["velo_module"]) == 7
    assert more["dead"]["scifi_module"] == [3, 4, 8, 9]


def scifi_sipm(lhcbid):
    return ((lhcbid & 0xFFFFFFF) - (1 << 18)) >> 7


@pytest.mark.parametrize("readout", ["simulation", "run3"])
@pytest.mark.lhcb
def test_dead_parts_lose_their_hits_their_banks_and_their_truth(lhcb, simulate, readout):
    dead = "velo_module:23,46-49 velo_sensor:100 velo_link:331 ut_layer:1 ut_board:0 scifi_module:0 scifi_link:515"
    perfect = simulate(f"{BUSY} --readout {readout}")
    sample = simulate(f"{BUSY} --readout {readout} --dead " + " --dead ".join(dead.split()))
    lost = {name: perfect.hits()[name] - sample.hits()[name] for name in TRACKERS}
    assert all(sample.hits()[name] < perfect.hits()[name] for name in TRACKERS)
    assert sample.hits()["muon"] == perfect.hits()["muon"]

    def is_dead_in_velo(lhcbid):
        sensor, chip = lhcbid >> 18 & 255, lhcbid >> 16 & 3
        return sensor // 4 in (23, 46, 47, 48, 49) or sensor == 100 or 3 * sensor + chip == 331

    assert lost["velo"] == {hit for hit in perfect.hits()["velo"] if is_dead_in_velo(hit[1])}
    assert lost["scifi"] == {hit for hit in perfect.hits()["scifi"] if scifi_sipm(hit[1]) in (*range(16), 515)}
    assert 0.2 < len(lost["ut"]) / len(perfect.hits()["ut"]) < 0.3

    missing = bank_types_in(perfect) - bank_types_in(sample)
    assert missing[VELO_RETINA] == missing[VELO_SUPERPIXELS] == (10 if readout == "run3" else 21)
    assert (missing[SCIFI], missing[MUON]) == (1, 0)
    assert 35 < missing[UT] < 55

    for number, banks in enumerate(events_of(lhcb, sample), 1):
        for particle in lhcb.truth.particles(banks):
            assert all((number, hit) in sample.hits()[name] for name in TRACKERS for hit in getattr(particle, name))
            assert particle.has_velo == (len({hit >> 20 & 63 for hit in particle.velo}) >= 3)


@pytest.mark.parametrize(
    ("part", "detector", "kind", "loses_banks"),
    [
        ("ut_stave", "ut", UT, True),
        ("ut_link", "ut", UT, False),
        ("scifi_layer", "scifi", SCIFI, True),
        ("scifi_board", "scifi", SCIFI, True),
        ("muon_station", "muon", MUON, True),
        ("muon_board", "muon", MUON, True),
        ("muon_link", "muon", MUON, False),
    ],
)
def test_a_share_of_any_kind_can_die(simulate, part, detector, kind, loses_banks):
    perfect, sample = simulate(f"{BUSY} --readout run3"), simulate(f"{BUSY} --readout run3 --dead {part}:15%")
    assert perfect.hits()[detector] - sample.hits()[detector]
    assert all(sample.hits()[other] == hits for other, hits in perfect.hits().items() if other != detector)
    before, after = (bank_types_in(it)[kind] for it in (perfect, sample))
    assert (after < before) == loses_banks


@pytest.mark.lhcb
def test_hot_channels_fire_at_their_rate_and_belong_to_no_particle(lhcb, simulate, geometry):
    hot = "--hot velo_pixel:0.0001% --hot scifi_cell:0.02%:rate=0.5 --hot ut_strip:5,700 --hot muon_channel:0.1%"
    sample, done = simulate(f"--pile-up 0 -n 20 {hot}"), geometry(hot)[1]["hot"]
    fired = {name: Counter(lhcbid & 0xFFFFFFF for _, lhcbid in hits) for name, hits in sample.hits().items()}
    assert len(done["velo_pixel"]) == 41
    assert fired["velo"] == {int(pixel): 20 for pixel in done["velo_pixel"]}
    assert np.mean([fired["scifi"][int(cell)] for cell in done["scifi_cell"]]) == pytest.approx(10, abs=1)
    assert list(fired["ut"].values()).count(20) == 2
    assert list(fired["muon"].values()).count(20) >= len(done["muon_channel"]) / 2 > 5
    assert not any(lhcb.truth.particles(banks) for banks in events_of(lhcb, sample))


@pytest.mark.lhcb
def test_the_beam_moves_and_tilts(lhcb, simulate, geometry):
    beam = "--beam x=1.1,y=-0.3,tx=0.002,ty=-0.001"
    events = events_of(lhcb, simulate(f"--process gun -n 150 {beam}"))
    vertices = np.concatenate([lhcb.truth.vertices(banks) for banks in events])
    for axis, offset, slope in [("x", 1.1, 0.002), ("y", -0.3, -0.001)]:
        fitted_slope, fitted_offset = np.polyfit(vertices["z"], vertices[axis], 1)
        assert (fitted_slope, fitted_offset) == (pytest.approx(slope, abs=2e-4), pytest.approx(offset, abs=0.01))
    written = np.frombuffer((geometry(beam)[0] / "beamline.bin").read_bytes(), "<f4")
    assert [*written[1:3], *written[7:9] / written[9]] == pytest.approx([1.1, -0.3, 0.002, -0.001])


@pytest.mark.parametrize("readout", ["simulation", "run3"])
@pytest.mark.lhcb
def test_odin_says_when_the_velo_is_open(lhcb, simulate, readout):
    for option, event_type in [("", 2), ("--open-velo 27", 3)]:
        (banks,) = events_of(lhcb, simulate(f"--process gun -n 1 --readout {readout} {option}"))
        assert lhcb.odin(banks)["event_type"] == event_type


@pytest.mark.lhcb
def test_an_open_velo_sees_particles_only_far_from_the_beam(lhcb, simulate, geometry):
    sample, folder = simulate(f"{STRAIGHT_MUONS} --open-velo 27"), geometry("--open-velo 27")[0]
    hits = np.concatenate(
        [lhcb.velo.decode_retina(banks, lhcb.Geometry(folder).velo) for banks in events_of(lhcb, sample)]
    )
    # The inner edges run at 45°, and are 5.1 mm from the beam when closed.
    assert min(np.hypot(hits["x"], hits["y"])) == pytest.approx(5.1 + 27 / np.sqrt(2), abs=0.5)
    assert len(hits) > 1000
    assert width(residuals(lhcb, sample, folder)["velo"][:, 1]) < 0.018


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--move velo_half:1", "the form is"),
        ("--move velo:1:x=1", "'velo' is none of velo_half, velo_module"),
        ("--move velo_module:52:x=1", "no velo_module 52; they go from 0 to 51"),
        ("--move scifi_module:5:x=1", "with gaps"),
        ("--move ut_layer:0:u=1", "'u' is none of x, y, z, rx"),
        ("--move ut_layer:0:x=1,x=2", "x comes twice"),
        ("--move ut_layer:0:rz=5", "at most 0.01"),
        ("--move ut_layer:0:x=nan", "not 'nan'"),
        ("--move ut_layer:0:x=~-1", "not '~-1'"),
        ("--dead ut_board:7-3", "must rise"),
        ("--dead ut_board:some", "all, 5% or 3,8-11"),
        ("--dead ut_board:101%", "at most 100%"),
        ("--dead velo_module:0.1%", "less than one of the 52"),
        ("--hot velo_pixel:all", "the limit is 10000"),
        ("--hot ut_strip:1:rate=0", "share of the events"),
        ("--beam z=1", "'z' is none of x, y, tx, ty"),
        ("--magnet-off --field map.bin", "no use for --field"),
    ],
)
def test_a_bad_specification_gets_one_line(winnow, tmp_path, options, cause):
    assert cause in winnow.problem("simulate", "--output-file", tmp_path / "a.mdf", *options.split(), status=2)
    assert not list(tmp_path.iterdir())


def test_python_has_the_same_options(package, simulate, tmp_path):
    options = "-n 1 --move ut_layer:all:x=~1 --dead ut_link:5% --dead muon_board:1 --hot ut_strip:3 --beam x=1"
    expected = simulate(f"{options} --open-velo 2 --detector-seed 4 --magnet-off").path
    keywords = {"move": "ut_layer:all:x=~1", "dead": ["ut_link:5%", "muon_board:1"], "hot": "ut_strip:3", "beam": "x=1"}
    package.simulate(tmp_path / "a.mdf", 1, open_velo=2, detector_seed=4, magnet_off=True, **keywords)
    assert (tmp_path / "a.mdf").read_bytes() == expected.read_bytes()
