"""winnow.run, saved objects, exports and the worked analyses."""

import csv
import importlib
import os
import signal
import struct
import zlib

import awkward as ak
import numpy as np
import pytest
import uproot
from mdf_files import MUON, split_records, without


@pytest.fixture(scope="module")
def real(samples):
    return samples / "minbias-2023" / "events.mdf", samples / "minbias-2023" / "geometry"


@pytest.fixture(scope="module")
def jpsi(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("python") / "jpsi.mdf"
    build("cpu")("simulate", "--process", "b2jpsik", "-n", 300, "--seed", 900, "--output-file", path)
    return path


@pytest.fixture(scope="module")
def saved(build, jpsi):
    """Every accepted event, both within bounds and losslessly."""
    path = jpsi.with_name("objects.wo")
    build("cpu")("run", "--mdf", jpsi, "--save-objects", path, "--control", 1, "--set", "Hlt1TwoTrackMVA.min_score=0.9")
    return path


@pytest.fixture(scope="module")
def online(package, jpsi):
    events = package.run(jpsi, properties={"Hlt1TwoTrackMVA.min_score": 0.9})
    return events[events.accepted]


def test_the_arrays_hold_what_the_dumps_do(package, backend, build, real, tmp_path):
    events = package.run(*real, backend=backend, events=3)
    build("cpu")(
        "run", "--mdf", real[0], "-g", real[1], "-n", 3, "--set", "Hlt1Passthrough.prescale=1", "--dump", tmp_path
    )

    def dumped(file, column, kind=None):
        rows = csv.DictReader((tmp_path / file).read_text().splitlines())
        return [np.float32(row[column]) for row in rows if row.get("type") == kind]

    assert (events.run.tolist(), events.event.tolist()) == ([6718861] * 3, [6001, 6002, 6003])
    assert ak.flatten(events.long_tracks.qop).tolist() == dumped("tracks.csv", "qop", "long")
    assert ak.flatten(events.long_tracks.is_electron).tolist() == dumped("tracks.csv", "is_electron", "long")
    assert ak.flatten(events.downstream_tracks.tx).tolist() == dumped("tracks.csv", "tx", "downstream")
    assert ak.flatten(events.pvs.z).tolist() == dumped("pvs.csv", "z")
    assert ak.flatten(events.clusters.energy).tolist() == dumped("calo_clusters.csv", "energy")
    assert ak.all(events.vertices.first_track < events.vertices.second_track)
    assert not events.pvs.z.layout.content.data.flags.owndata


def test_batches_threads_and_truth(package, jpsi):
    whole = package.run(jpsi, events=150, truth=True, threads=1)
    batches = list(package.iterate([f"mdf:{jpsi}"], batch_size=70, events=150, truth=True, threads=3))
    assert [len(batch) for batch in batches] == [70, 70, 10]
    assert ak.array_equal(ak.concatenate(batches), whole)
    tracks = whole.long_tracks[whole.long_tracks.true_particle >= 0]
    ratio = ak.flatten(abs(tracks.qop) * whole.true_particles.p[tracks.true_particle])
    assert np.median(ratio) == pytest.approx(1, abs=0.002)
    assert ak.sum(whole.decisions.Hlt1DiMuonHighMass) > 50


def test_damage_and_mistakes_reach_python(package, real, events, tmp_path):
    (tmp_path / "a.mdf").write_bytes(events[0] + b"junk" + without(events[1], MUON))
    with pytest.warns(package.DamageWarning, match="skipped"):
        result = package.run(tmp_path / "a.mdf", real[1])
    assert result.flagged.tolist() == [False, True]
    assert ak.num(result.long_tracks)[1] > 0
    assert not ak.any(result.long_tracks.is_muon[1])
    with pytest.raises(ValueError, match="did you mean hlt1_pp"):
        package.run(*real, "hlt1pp")
    with pytest.raises(RuntimeError, match="absent.mdf"):
        package.run(tmp_path / "absent.mdf")
    (tmp_path / "none.mdf").touch(), (tmp_path / "none.mdf.lines.json").touch()
    assert len(package.run(tmp_path / "none.mdf").long_tracks) == 0


def test_saved_objects_keep_their_bounds(package, backend, saved, online):
    lossy, exact = (package.read_objects(saved, control=it, backend=backend) for it in (False, True))
    assert lossy.event.tolist() == exact.event.tolist() == online.event.tolist()
    assert lossy.decisions.tolist() == online.decisions.tolist()
    assert len(lossy.attrs["bounds"]) > 50
    for name, bound in lossy.attrs["bounds"].items():
        near, same, true = (
            ak.flatten(it[tuple(name.split("."))]).to_numpy().astype(float) for it in (lossy, exact, online)
        )
        np.testing.assert_array_equal(same, true)
        assert (abs(near - true) <= bound.get("abs_error", 0) + bound.get("rel_error", 0) * abs(true)).all(), name
    assert ak.all(lossy.long_tracks.is_muon == online.long_tracks.is_muon)
    assert ak.any(lossy.long_tracks.qop != online.long_tracks.qop)


def test_replay_gives_the_online_decisions(package, saved, online):
    again = package.replay(saved, control=True)
    assert again.decisions.tolist() == online.decisions.tolist()
    assert ak.array_equal(again.vertices, online.vertices)
    tighter = package.replay(saved, properties={"Hlt1TwoTrackMVA.min_score": 0.99}, control=True)
    assert 0 < ak.sum(tighter.decisions.Hlt1TwoTrackMVA) < ak.sum(online.decisions.Hlt1TwoTrackMVA)


@pytest.mark.parametrize("sequence", ["hlt1_2020", "hlt1_pp_no_ut", "hlt1_pp_smog2"])
def test_other_sequences_save_the_same_bytes_and_replay(package, backend, build, jpsi, tmp_path, sequence):
    for name, preset in [("a", "cpu"), ("b", backend)]:
        options = ["--sequence", sequence, "--save-objects", tmp_path / name, "--bound", "all=0"]
        build(preset)("run", "--mdf", jpsi, "-n", 8, *options)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    decisions = package.read_objects(tmp_path / "a").decisions.tolist()
    assert decisions
    assert package.replay(tmp_path / "a", backend=backend).decisions.tolist() == decisions


def test_one_event_is_read_without_the_rest(package, saved, online, tmp_path):
    data = bytearray(saved.read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "damaged").write_bytes(data)
    with pytest.raises(RuntimeError, match="checksum"):
        [package.read_objects(tmp_path / "damaged", control=it) for it in (False, True)]
    one = package.read_objects(tmp_path / "damaged", event=(online.run[5], online.event[5]), control=True)
    assert one.long_tracks.qop.tolist() == [online.long_tracks.qop[5].tolist()]
    with pytest.raises(KeyError, match="no event 2 of run 1"):
        package.read_objects(saved, event=(1, 2))


def test_a_cut_foreign_or_later_file_of_objects_is_refused(package, saved, tmp_path):
    data = saved.read_bytes()
    later = data[:4] + struct.pack("<I", 3) + data[8:12]
    later += struct.pack("<I", zlib.crc32(later)) + data[16:]
    for content, cause in [
        (data[:-16], "cut short"),
        (data * 2, "after its end"),
        (later, "version is 3"),
        (b"x" * 99, "not written by"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(RuntimeError, match=cause):
            package.read_objects(tmp_path / "bad")


@pytest.mark.threaded
def test_wrong_bounds_are_refused(winnow, sample, tmp_path):
    run = ["run", *sample("minbias-2023"), "-n", 2, "--save-objects", tmp_path / "a", "--bound"]
    assert "did you mean pvs.z" in winnow.problem(*run, "pv.z=1", status=2)
    for bound in ("pvs.z", "pvs.z=-1", "pvs.z=1mm", "pvs.z=inf", "pvs.z=%"):
        assert "takes COLUMN=ERROR" in winnow.problem(*run, bound, status=2)
    winnow(*run, "pvs.z=2%", "--set", "Hlt1Passthrough.prescale=1")
    assert b'"pvs.z":{"type":"float32","rel_error":0.02}' in (tmp_path / "a").read_bytes()


def test_arguments_of_the_wrong_kind_are_named(package, real, tmp_path):
    for name, value in [("events", 1e3), ("threads", 2.0), ("batch_size", "9"), ("properties", ["a=1"])]:
        with pytest.raises(ValueError, match=f"{name} must"):
            package.iterate(*real, **{name: value})
    for events in ([], package.run(*real, events=np.int32(1))[0], ak.Array([1])):
        for name in ("a.root", "a.parquet"):
            with pytest.raises(ValueError, match="events must"):
                package.export(events, tmp_path / name)
    with pytest.raises(ValueError, match="event must"):
        package.read_objects(tmp_path / "a.wo", event=7)
    assert not list(tmp_path.iterdir())


def test_exports_read_back(package, real, tmp_path):
    events = package.run(*real, truth=True)
    for name in ("a.parquet", "a.root"):
        package.export(package.iterate(*real, truth=True, batch_size=4), tmp_path / name)
    assert ak.from_parquet(tmp_path / "a.parquet").tolist() == events.tolist()
    with uproot.open(tmp_path / "a.root") as file:
        tree = file["Events"].arrays()
    assert tree.long_tracks_qop.tolist() == events.long_tracks.qop.tolist()
    assert tree.decisions_Hlt1TwoTrackMVA.tolist() == events.decisions.Hlt1TwoTrackMVA.tolist()
    assert tree.event.tolist() == events.event.tolist()


def test_each_lines_candidates_are_a_friend_tree(package, signal_file, tmp_path):
    events = package.run(signal_file, events=20)
    package.export([events[:7], events[7:]], tmp_path / "a.root")
    with uproot.open(tmp_path / "a.root") as file:
        counts = {line: file[f"candidates/{line}"][f"n{line}"].array().tolist() for line in events.candidates.fields}
        pt = file["candidates/Hlt1TwoTrackMVA"]["Hlt1TwoTrackMVA_pt"].array()
    assert counts == {line: ak.num(events.candidates[line]).tolist() for line in events.candidates.fields}
    assert pt.tolist() == events.candidates.Hlt1TwoTrackMVA.pt.tolist() and ak.count(pt) > 0


def test_the_trigger_study_finds_its_peaks(package, jpsi, tmp_path):
    example = importlib.import_module("trigger_study")
    events = package.run(jpsi, truth=True)
    results = example.study(events, events)
    edges = results["jpsi"].axes[1].edges[1:]
    medians = [np.interp(0.5, row.cumsum() / row.sum(), edges) for row in results["jpsi"].values()]
    assert medians == pytest.approx([3097 * scale for scale in example.SCALES.values()], abs=5)
    assert results["ks"].axes[1].centers[results["ks"].values()[0].argmax()] == pytest.approx(498, abs=6)
    efficiency = results["efficiency"]
    assert (np.diff(efficiency) <= 0).all()
    assert (efficiency[1] <= efficiency[2]).all()
    assert 0.6 < efficiency[0, 0] <= results["rate_khz"][0, 0] / 30_000
    example.draw(results, tmp_path / "a.png")
    assert (tmp_path / "a.png").stat().st_size > 10_000


@pytest.mark.lhcb
def test_the_top_pair_histograms_are_awkwards(package, samples):
    setup, own, plain = map(importlib.import_module, ("top_pairs_setup", "top_pairs", "top_pairs_awkward"))
    events = setup.load(samples / "cms-opendata" / "nanoAOD_2015_CMS_Open_Data_ttbar.root", copies=50)
    # Only three real events pass, so the other copies get the jets of random events.
    events["Jet"] = events["Jet"][np.append(np.arange(200), np.random.default_rng(1).integers(200, size=9800))]
    found, expected = own.analyse(events), plain.analyse(events)
    counts = expected["events"].values(flow=True)
    assert counts[0].sum() > 100
    assert len(np.unique(counts, axis=0)) > 3
    np.testing.assert_array_equal(found["events"].values(flow=True), counts)
    for name in setup.AXES:
        np.testing.assert_allclose(found[name].values(flow=True), expected[name].values(flow=True), rtol=1e-6)
        np.testing.assert_allclose(found[name].variances(flow=True), expected[name].variances(flow=True), rtol=1e-6)


def test_a_batch_without_a_sound_event_has_the_columns_of_the_others(package, jpsi, tmp_path):
    first, second = split_records(jpsi.read_bytes())[:2]
    (tmp_path / "a.mdf").write_bytes(first + second[:500] + b"flip" + second[504:])
    with pytest.warns(package.DamageWarning):
        sound, empty = package.iterate(tmp_path / "a.mdf", batch_size=1, truth=True)
    assert (len(sound), len(empty)) == (1, 0)
    assert empty.type.content == sound.type.content


def test_ctrl_c_ends_a_run_before_its_input_does(package, jpsi, background, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    script = f'exec >"$0"; cat "$1"; kill -INT {os.getpid()}; exec cat "$1" "$1" "$1"'
    writer = background("sh", "-c", script, tmp_path / "pipe", jpsi)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as interrupt:
        package.run(tmp_path / "pipe", sequence="velo", threads=1)
    signal.signal(signal.SIGINT, earlier)
    # A writer whose events had all been read would have ended with 0.
    assert writer.poll() in (None, -signal.SIGPIPE), interrupt


@pytest.mark.parametrize("opening", ["", 'exec 3>"$0"; cat "$1" >&3;'], ids=["for a writer", "for more"])
def test_ctrl_c_ends_a_wait_for_a_pipe(package, signal_file, background, tmp_path, opening):
    os.mkfifo(tmp_path / "pipe")
    script = f"{opening} sleep 1; kill -INT {os.getpid()}; exec sleep 100"
    writer = background("sh", "-c", script, tmp_path / "pipe", signal_file)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        package.run(tmp_path / "pipe", sequence="velo")
    signal.signal(signal.SIGINT, earlier)
    assert writer.poll() is None
