"""Relations between tables, the names of products, and sequences beyond the size of the shipped ones."""

import csv
import json

import awkward as ak
import numpy as np
import pytest

PREAMBLE = """\
from winnow_config import Candidates, Line, Particles, Sequence, events
from winnow_config import quantities as q
from winnow_config.algorithms import ComputeImpactParameters, CountActivity, DecodeScifi, DecodeUt, FindForwardTracks
from winnow_config.algorithms import FindPrimaryVertices, FindTwoTrackVertices, FindUpstreamTracks, RefitVeloTracks
from winnow_config.algorithms import GlobalEventCut, ScoreTwoTrackVertices
from winnow_config.blocks.calorimeter import block_clusters, topological_clusters
from winnow_config.blocks.hlt1_pp import hlt1_pp
from winnow_config.blocks.reconstruction import reconstruct_all_tracks, reconstruct_velo
from winnow_config.units import GeV, mm

usual = hlt1_pp()
velo = reconstruct_velo()
tracks = reconstruct_all_tracks(velo)
def table_of(line, type_name):
    return next(it for it in usual.lines if it.name == line).candidates.tables[type_name]
impacts, muons = (table_of("Hlt1TrackMVA", name) for name in ("ImpactParameters", "MuonIds"))
vertices = table_of("Hlt1TwoTrackMVA", "TwoTrackVertices")
"""


@pytest.fixture
def sequence_file(tmp_path):
    def write(text):
        path = tmp_path / "mine.py"
        path.write_text(PREAMBLE + text)
        return path

    return write


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Candidates(tracks.downstream, muons)", "MuonIds of ClassifyMuons", "FittedTracks of SelectDownstreamTracks"),
        (
            "scores = ScoreTwoTrackVertices(vertices, tracks.long.fitted, impacts, velo.primary_vertices)\n"
            "dielectrons = table_of('Hlt1DisplacedDielectron', 'TwoTrackVertices')\n"
            "Line('L', Candidates(dielectrons), q.column(scores.two_track_scores, 'score') > 0.5)",
            "TwoTrackScores of ScoreTwoTrackVertices",
            "TwoTrackVertices of find_dielectrons",
        ),
        (
            "FindTwoTrackVertices(tracks.downstream, impacts)",
            "ImpactParameters of ComputeImpactParameters",
            "FittedTracks of SelectDownstreamTracks",
        ),
        (
            "Candidates(vertices, FindPrimaryVertices(velo.states, name='other').primary_vertices)",
            "TwoTrackVertices of FindTwoTrackVertices",
            "PrimaryVertices of other",
        ),
        (
            "Sequence(outputs={'both': [tracks.downstream, muons]})",
            "MuonIds of ClassifyMuons",
            "FittedTracks of SelectDownstreamTracks",
        ),
        (
            "far = table_of('Hlt1DownstreamKsToPiPi', 'TwoTrackVertices')\n"
            "sequence = Sequence(outputs={'vertices': far})",
            "TwoTrackVertices of find_downstream_vertices",
            "FittedTracks of SelectDownstreamTracks",
        ),
        (
            "sequence = Sequence(keep=[block_clusters().calo_clusters, topological_clusters().calo_clusters])",
            "CaloClusters of FindBlockClusters",
            "CaloClusters of SplitClusters",
        ),
    ],
    ids=["muons", "scores", "impacts", "link", "output", "usual name", "tie"],
)
def test_unrelated_tables_are_refused_in_a_line_that_names_both(build, sequence_file, text, first, second):
    line = build("cpu").problem("sequences", sequence_file(text), status=2)
    assert "mine.py" in line and first in line and second in line


def test_every_shipped_output_states_its_rows(build):
    kit = build("cpu").path.parents[1] / "share/winnow/kit-cpu"
    tables = [table for entry in json.loads((kit / "catalogue.json").read_text()) for table in entry["tables"]]
    assert [table["name"] for table in tables if table["role"] == "output" and not table["relations"]] == []


SECOND_LISTS = """
pvs = FindPrimaryVertices(velo.states, name="big_pvs", min_tracks=40).primary_vertices
other_impacts = ComputeImpactParameters(tracks.long.fitted, pvs, name="big").impact_parameters
pairs = FindTwoTrackVertices(tracks.long.fitted, other_impacts, None, pvs, name="pairs").two_track_vertices
upstream = FindUpstreamTracks(velo.exits, DecodeUt().ut_hits, name="stiff", min_pt=1 * GeV).upstream_tracks
forward = FindForwardTracks(velo.exits, upstream, DecodeScifi().scifi_hits, name="forward").long_tracks
refit = RefitVeloTracks(velo.hits, velo.tracks, forward).fitted_tracks
more = [pairs, refit]
"""


@pytest.mark.parametrize(
    "arguments",
    ["keep=[*more, vertices, muons]", "keep=[vertices, muons, *more]", "lines=usual.lines, keep=[*usual.keep, *more]"],
)
def test_second_lists_leave_the_usual_names_alone(package, sequence_file, signal_file, arguments):
    usual = package.run(signal_file, events=30)
    events = package.run(
        signal_file, sequence=sequence_file(f"{SECOND_LISTS}sequence = Sequence({arguments})"), events=30
    )
    for name, fields in {"pvs": "z", "long_tracks": "qop pv chi2_ip is_muon", "vertices": "z pv first_track"}.items():
        assert all(events[name][field].tolist() == usual[name][field].tolist() for field in fields.split())

    assert 0 < ak.count(events.big_pvs.z) < ak.count(events.pvs.z)
    assert ak.min(events.big_pvs.track_count) >= 40
    assert 0 < ak.count(events.forward.qop) < ak.count(events.long_tracks.qop) / 2
    tracks = events.long_tracks[events.long_tracks.big_pv >= 0]
    pvs = events.big_pvs[tracks.big_pv]
    miss = np.hypot(
        tracks.x + tracks.tx * (pvs.z - tracks.z) - pvs.x, tracks.y + tracks.ty * (pvs.z - tracks.z) - pvs.y
    )
    assert ak.max(abs(miss / np.sqrt(1 + tracks.tx**2 + tracks.ty**2) - tracks.big_ip)) < 1e-3
    assert ak.count(events.pairs.z) > 0
    assert ak.all(events.pairs.pv < ak.num(events.big_pvs))


def test_an_output_can_take_a_usual_name_for_python_and_the_dumps(build, package, sequence_file, signal_file, tmp_path):
    file = sequence_file(
        f"{SECOND_LISTS}sequence = Sequence(keep=[vertices], outputs={{'pvs': pvs, 'hits': velo.hits}})"
    )
    events = package.run(signal_file, sequence=file, events=10, dump=tmp_path / "dump")
    assert ak.min(events.pvs.track_count) >= 40 > ak.min(events.primary_vertices.track_count)
    # Its vertices point to the other list, so they are not the usual ones.
    assert "vertices" not in events.fields and "two_track_vertices" in events.fields
    rows = csv.DictReader((tmp_path / "dump/pvs.csv").read_text().splitlines())
    assert [int(row["n_tracks"]) for row in rows] == ak.flatten(events.pvs.track_count).tolist()
    assert ak.all(ak.num(events.hits.pseudo_phi) > ak.num(events.velo_tracks))
    assert len((tmp_path / "dump/table_hits.csv").read_text().splitlines()) == 1 + ak.count(events.hits.id)


def test_tracks_keep_their_rows_where_their_first_table_was_not_made(package, sequence_file, signal_file):
    file = sequence_file("""
sequence = Sequence(
    lines=[Line("Any", Candidates(tracks.long.fitted), q.always)],
    outputs={"long_tracks": [muons, tracks.long.fitted]},
    event_cut=GlobalEventCut(max_clusters=0),
)
""")
    events = package.run(signal_file, sequence=file, events=5)
    assert events.long_tracks.qop.tolist() == package.run(signal_file, events=5).long_tracks.qop.tolist()
    assert not ak.any(events.long_tracks.is_muon)


def test_a_replay_refuses_a_line_on_a_column_that_is_not_saved(package, sequence_file, signal_file, tmp_path):
    file = sequence_file("""
clusters = block_clusters().calo_clusters
sequence = Sequence(lines=[Line("Narrow", Candidates(clusters), q.column(clusters, "seed_share") > 0.5)])
""")
    assert (
        package.process(signal_file, sequence=file, events=5, save_objects=tmp_path / "a.wo")["events"]["accepted"] > 0
    )
    with pytest.raises(RuntimeError, match="calo_clusters.seed_share is not saved"):
        package.replay(tmp_path / "a.wo", file)


def test_any_table_is_had_in_python_saved_and_dumped_alike(build, package, signal_file, tmp_path):
    names = ["ut_hits", "find_dielectrons.two_track_vertices", "ecal_digits"]
    options = ["--dump", tmp_path, "--save-objects", tmp_path / "a.wo", "--bound", "all=0", "--tables", ",".join(names)]
    build("cpu")("run", "--mdf", signal_file, "-n", 10, *options)
    events = package.run(signal_file, events=10, tables=names)
    saved = package.read_objects(tmp_path / "a.wo")
    for name in ("table_ut_hits", "table_find_dielectrons_two_track_vertices", "table_ecal_digits_adc"):
        assert saved[name].tolist() == events[name][events.accepted].tolist()
        rows = list(csv.DictReader((tmp_path / f"{name}.csv").read_text().splitlines()))
        for field in events[name].fields:
            values = ak.to_numpy(ak.flatten(events[name][field]))
            assert np.array_equal(np.array([row[field] for row in rows], dtype=float).astype(values.dtype), values)
    hits = events.table_ut_hits
    assert ak.count(hits.x0) > 1000 and ak.all(hits.strip_x0 == hits.x0)
    assert package.replay(tmp_path / "a.wo").decisions.tolist() == saved.decisions.tolist()

    build("cpu")("run", "--mdf", signal_file, "-n", 1, "--dump", tmp_path)
    assert list(tmp_path.glob("table_*")) == []
    assert "ut_hits" in build("cpu").problem("run", "--mdf", signal_file, *options[:2], "--tables", "ut_hit", status=2)


def test_a_sequence_of_300_steps_and_1000_lines_decides_each_line(package, sequence_file, signal_file, tmp_path):
    file = sequence_file("""
counts = [
    CountActivity(velo.states, velo.primary_vertices, name=f"count{i}", min_beam_distance=i / 100 * mm).activity
    for i in range(300)
]
def cut(i):
    return q.column(counts[i * 3 // 10], "displaced_velo_tracks") >= i % 50
sequence = Sequence(lines=[Line(f"L{i}", events(), cut(i)) for i in range(1000)])
""")
    events = package.run(signal_file, sequence=file, events=20, save_objects=tmp_path / "a.wo")
    fired = [events.decisions[f"L{i}"].tolist() for i in range(1000)]
    assert fired == [
        (events[f"count{i * 3 // 10}"].displaced_velo_tracks[:, 0] >= i % 50).tolist() for i in range(1000)
    ]
    assert 0 < np.mean(fired[900:]) < np.mean(fired[:100]) < 1
    assert package.replay(tmp_path / "a.wo", file).decisions.tolist() == events.decisions.tolist()


def test_a_changed_threshold_needs_no_compiler_and_a_changed_line_only_its_own_part(build, sequence_file, tmp_path):
    def pieces_after(cut):
        line = f"Line('Mine', Candidates(tracks.long.fitted), {cut})"
        file = sequence_file(f"sequence = Sequence(lines=[*usual.lines, {line}], keep=usual.keep)")
        build("cpu")("sequences", file, env={"XDG_CACHE_HOME": str(tmp_path)})
        return len(list(tmp_path.glob("winnow/*.piece")))

    first = pieces_after("q.pt > 3 * GeV")
    assert pieces_after("q.pt > 4 * GeV") == first
    assert pieces_after("q.p > 40 * GeV") == first + 1
    # A new step moves all the later ones.
    assert pieces_after("q.p > 40 * GeV).behind(GlobalEventCut(name='cut')") == first + 2


def test_a_piece_that_is_in_two_cached_objects_runs(build, sequence_file, signal_file, tmp_path):
    lists = ", ".join(f"Line('L{it}', Particles('{it}+', Candidates(tracks.long.fitted)))" for it in ("K", "p"))
    file = sequence_file(f"sequence = Sequence(lines=[{lists}])")
    options = ["--mdf", signal_file, "-n", 5, "--sequence", file]
    env = {"XDG_CACHE_HOME": str(tmp_path)}
    first = build("cpu").report(tmp_path, *options, env=env)
    links = list(tmp_path.glob("winnow/*.piece"))
    max(links, key=lambda link: [it.resolve() for it in links].count(link.resolve())).unlink()
    assert build("cpu").report(tmp_path, *options, env=env)["digest"] == first["digest"]
    assert len(list(tmp_path.glob("winnow/*.piece"))) == len(links) == 4
