"""What a user of vector, pandas and hist expects of the package."""

import importlib
import json
import pickle
import pydoc
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest

WITH_HISTOGRAM = """
from winnow_config import Axis, HistogramLine, Sequence, quantities as q
from winnow_config.blocks.candidates import standard_candidates
from winnow_config.units import GeV

axes = Axis(q.pt, [0 * GeV, 1 * GeV, 5 * GeV]), Axis(q.eta, [2, 3, 4, 5])
sequence = Sequence(lines=[HistogramLine("Tracks", standard_candidates().long_tracks, q.always, *axes)])
"""


@pytest.fixture(scope="module")
def events(package, signal_file):
    return package.run(signal_file, truth=True)


def median(lists):
    return np.median(ak.flatten(lists))


def test_tracks_have_their_true_kinematics(events):
    tracks = events.long_tracks[events.long_tracks.true_particle >= 0]
    truth = events.true_particles[tracks.true_particle]
    for source in (tracks, tracks.momentum):
        assert median(abs(source.pt / truth.pt - 1)) < 0.01 and median(abs(source.p / truth.p - 1)) < 0.01
        assert median(abs(source.eta - truth.eta)) < 0.01 and median(abs(source.phi - truth.phi)) < 0.01
    assert ak.mean(tracks.charge == np.sign(truth.charge)) > 0.99
    assert tracks[0, 0].momentum.pt == pytest.approx(tracks.pt[0, 0])


def test_vector_finds_the_masses(package, events):
    muons = events.long_tracks[events.long_tracks.is_muon & (events.long_tracks.pt > 1000)]
    a, b = ak.unzip(ak.combinations(muons.momentum.to_Vector4D(mass=105.66), 2))
    assert median((a + b).mass) == pytest.approx(3097, abs=15)
    nearest = package.jagged.closest_mass(muons.momentum.to_Vector4D(mass=105.66), 2, 3000)
    assert np.median(ak.drop_none(nearest.mass)) == pytest.approx(3097, abs=15)
    photons = events.photons
    assert ak.all(photons.charge == 0) and median(abs(photons.momentum.E / photons.p - 1)) < 1e-6


def test_every_kind_of_candidate_has_its_momentum(events):
    tracks = events.long_tracks
    single, pairs, dimuons = (events.candidates[f"Hlt1{it}"] for it in ("TrackMVA", "TwoTrackMVA", "ThreeTrackMVA"))
    assert ak.max(abs(single.pt / tracks.pt[single.track] - 1)) < 1e-5
    assert ak.all(single.charge == tracks.charge[single.track])
    for candidates in (pairs, dimuons):
        parts = [tracks[candidates[name]] for name in candidates.fields if name.endswith("_track")]
        assert median(abs(candidates.momentum.pz / sum(it.pz for it in parts) - 1)) < 1e-3
        assert ak.all(candidates.charge == sum(it.charge for it in parts))


def test_collections_go_into_pandas(package, events):
    frame = package.to_dataframe(events, "long_tracks")
    assert list(frame.columns) == events.long_tracks.fields and len(frame) == ak.count(events.long_tracks.pt)
    assert frame.loc[events.run[5], events.event[5], 2].pt == events.long_tracks.pt[5, 2]
    assert ak.to_dataframe(events.long_tracks).is_muon.tolist() == frame.is_muon.tolist()
    for masked in (
        ak.mask(events, events.event > 60),
        ak.with_field(events, ak.mask(events.long_tracks, events.event > 60), "long_tracks"),
    ):
        assert package.to_dataframe(masked, "long_tracks").equals(frame.query("event > 60"))
    fired = events.decisions.Hlt1TwoTrackMVA
    assert package.to_dataframe(events, "decisions").Hlt1TwoTrackMVA.tolist() == fired.tolist()
    assert len(package.to_dataframe(events, "Hlt1TwoTrackMVA").groupby("event")) == ak.sum(fired)
    with pytest.raises(ValueError, match=r"collection must be one of .*long_tracks"):
        package.to_dataframe(events, "tracks")


def test_the_reports_histograms_go_into_hist(package, signal_file, tmp_path):
    (tmp_path / "mine.py").write_text(WITH_HISTOGRAM)
    report = package.process(signal_file, sequence=tmp_path / "mine.py")
    found = package.histograms(json.loads(json.dumps(report)))
    assert found.keys() == report["histograms"].keys() | report["line_histograms"].keys()
    for name, it in report["histograms"].items():
        assert found[name].values(flow=True).tolist() == [it["underflow"], *it["counts"], it["overflow"]]
        assert found[name].axes[0].edges[[0, -1]] == pytest.approx([it["low"], it["high"]])
    bins = [(name, it) for name, line in report["line_histograms"].items() for it in line["filled_bins"]]
    assert bins and all(found[name][tuple(place)] == count for name, (*place, count) in bins)


def test_a_property_takes_a_unit(package, signal_file):
    units = importlib.import_module("winnow_config.units")

    def key_with(value):
        settings = {"Hlt1TrackMVA.min_curve_pt": value}
        return package.process(signal_file, events=1, properties=settings)["configuration_key"]

    assert key_with(1.234567 * units.GeV) == key_with(1234.567) != key_with(1234.57)
    assert key_with(units.GeV * np.float64(2)) == key_with(units.GeV * np.int64(2)) == key_with(2000)
    with pytest.raises(ValueError, match=r"\(in MeV\), not '2.0 mm'"):
        key_with(2 * units.mm)


def test_errors_have_pythons_types_and_words(package, signal_file, tmp_path):
    for arguments in [[tmp_path / "absent --dump -g.mdf"], [signal_file, tmp_path / "absent --dump -g"]]:
        with pytest.raises(FileNotFoundError, match="absent --dump -g") as caught:
            package.run(*arguments)
        copy = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(copy, RuntimeError) and (type(copy), str(copy)) == (caught.type, str(caught.value))
    with pytest.raises(ValueError, match="`bounds` and `control` need `save_objects`$"):
        package.run(signal_file, control=0.5)
    with pytest.raises(ValueError, match=r"no process 'b --gun'; .* or give `decay`"):
        package.simulate(tmp_path / "a.mdf", process="b --gun")


def test_help_and_the_version(package, build):
    script = "from winnow_config import algorithms; help(algorithms.FitVeloTracks); print(dir(algorithms))"
    folder = Path(package.__file__).parents[1]
    text = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert "typical_pt = " in text and "Outputs" in text and "'DecodeVelo'" in text
    assert "long_tracks" in pydoc.render_doc(package.run)
    assert build("cpu")("--version").stdout.split() == ["winnow", package.__version__]
