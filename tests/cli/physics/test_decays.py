"""Any decay, from its descriptor in the simulator to its candidates in Python."""

import functools
import itertools
import math
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
from particle import Particle

SEQUENCE = Path(__file__).with_name("decays.py")
DECAYS = {
    "Dplus": "[D+ -> K- pi+ pi+]cc",
    "Ds": "[D_s+ -> K+ K- pi+]cc",
    "Lc": "[Lambda_c+ -> p+ K- pi+]cc",
    "Dstar": "[D*(2010)+ -> (D0 -> K- pi+) pi+]cc",
    "Xi": "[Xi- -> (Lambda0 -> p+ pi-) pi-]cc",
    "B": "[B+ -> (J/psi(1S) -> mu+ mu-) K+]cc",
    "D0Pi0": "[B0 -> (D0 -> K- pi+ (pi0 -> gamma gamma)) pi+ pi-]cc",
}
MASSES = {code: Particle.from_pdgid(code).mass for code in (211, 321)}


@pytest.fixture(scope="module")
def sample_of(package, tmp_path_factory):
    @functools.cache
    def make(name):
        path = tmp_path_factory.mktemp("decays") / "events.mdf"
        # Few hyperons decay early enough for long tracks.
        package.simulate(path, 6000 if name == "Xi" else 1200, decay=DECAYS[name], pile_up=0)
        return path

    return make


@pytest.fixture(scope="module")
def events_of(package, sample_of):
    return functools.cache(lambda name: package.run(sample_of(name), sequence=SEQUENCE, truth=True))


def true_candidates(events, line):
    """Those in which each track is the signal's, and is taken for what it is."""
    candidates = events.candidates[line]
    is_true = candidates.is_signal
    for field in candidates.fields:
        if field.endswith("_track"):
            particle = events.long_tracks.true_particle[candidates[field]]
            is_true = is_true & (events.true_particles.pid[particle] == candidates[field.replace("_track", "_pid")])
    return candidates[is_true]


def width(values):
    low, high = np.quantile(ak.flatten(values).to_numpy(), [0.16, 0.84])
    return (high - low) / 2


@pytest.mark.parametrize("name", ["Dplus", "Ds", "Lc", "Dstar", "Xi", "B"])
def test_true_candidates_peak_at_their_mass(events_of, name):
    events = events_of(name)
    candidates, head = true_candidates(events, name), events.true_signal[:, 0]
    shares = ak.flatten(candidates.mass / head.mass).to_numpy()
    print(f"{name}: {len(shares)} candidates, mass {100 * (np.median(shares) - 1):+.3f}%")
    assert len(shares) > 40
    assert np.median(shares) == pytest.approx(1, abs=0.001)
    assert ak.all(candidates.pid == head.pid)


@pytest.mark.parametrize("name", ["Dplus", "Ds", "Lc", "Dstar", "Xi", "B"])
def test_the_errors_of_vertices_and_lifetimes_are_right(events_of, name):
    events = events_of(name)
    head, fitted = events.true_signal[:, 0], events[name.lower()][true_candidates(events, name).row]
    pulls = {axis: (fitted[axis] - head[f"end_{axis}"]) / np.sqrt(fitted[f"var_{axis}"]) for axis in "xyz"}
    if name != "Dstar":
        flown = true_candidates(events, f"{name}Flight")
        pulls["lifetime"] = (flown.lifetime - head.lifetime) / flown.lifetime_error
    widths = {key: width(values) for key, values in pulls.items()}
    print(name, {key: round(value, 2) for key, value in widths.items()})
    error = 1 / math.sqrt(ak.count(fitted.x))  # of a width from two quantiles
    assert all(0.9 - 2 * error < it < 1.2 + 2 * error for it in widths.values()), widths


def test_a_pi0_joins_a_decay(events_of):
    events = events_of("D0Pi0")
    candidates = true_candidates(events, "D0Pi0")
    assert np.median(ak.flatten(candidates.child_2_mass)) == pytest.approx(135, abs=10)
    assert np.median(ak.flatten(candidates.mass)) == pytest.approx(1865, abs=30)
    assert ak.all(candidates.child_2_child_0_photon < candidates.child_2_child_1_photon)


def plain_tracks(event):
    tracks = []
    for row, track in enumerate(event.long_tracks.tolist()):
        direction = np.array([track["tx"], track["ty"], 1])
        momentum = direction / np.linalg.norm(direction) / abs(track["qop"])
        point = np.array([track[axis] for axis in "xyz"])
        tracks.append({"row": row, "sign": np.sign(track["qop"]), "momentum": momentum, "point": point})
    return tracks


def mass_of(tracks, codes):
    energy = sum(math.hypot(*it["momentum"], MASSES[code]) for it, code in zip(tracks, codes, strict=True))
    return math.sqrt(energy**2 - np.sum(sum(it["momentum"] for it in tracks) ** 2))


def doca(first, second):
    normal = np.cross(first["momentum"], second["momentum"])
    return abs((second["point"] - first["point"]) @ normal) / np.linalg.norm(normal)


def tracks_in(candidates):
    return list(zip(*(candidates[it].tolist() for it in candidates.fields if it.endswith("_track")), strict=True))


def is_kaon(track):
    return math.hypot(*track["momentum"][:2]) > 300


def near(code, tracks, codes):
    return abs(mass_of(tracks, codes) - Particle.from_pdgid(code).mass) < 60


def d_plus_loop(tracks):
    for kaon, pions in itertools.product(filter(is_kaon, tracks), itertools.combinations(tracks, 2)):
        three = (kaon, *pions)
        if -kaon["sign"] == pions[0]["sign"] == pions[1]["sign"] and near(411, three, (321, 211, 211)):
            yield from [three] if max(itertools.starmap(doca, itertools.combinations(three, 2))) < 1 else []


def four_kaon_loop(tracks):
    plus, minus = ([it for it in tracks if is_kaon(it) and it["sign"] == sign] for sign in (1, -1))
    for first, second in itertools.product(itertools.combinations(plus, 2), itertools.combinations(minus, 2)):
        if mass_of(first + second, [321] * 4) < 2600:
            yield first + second


@pytest.mark.parametrize(("line", "loop"), [("Dplus", d_plus_loop), ("FourKaons", four_kaon_loop)])
def test_the_combiner_equals_a_plain_loop(events_of, line, loop):
    events = events_of("Dplus")
    total = 0
    for event in events[ak.num(events.long_tracks) < 22][:120]:
        expected = [tuple(track["row"] for track in tracks) for tracks in loop(plain_tracks(event))]
        assert sorted(tracks_in(event.candidates[line])) == sorted(expected)
        total += len(expected)
    assert total > 100


def test_a_cascade_equals_a_plain_loop_and_takes_no_track_twice(package, sample_of):
    wide = {"combine_d_2010.max_offset": 1e9}
    events = package.run(sample_of("Dstar"), sequence=SEQUENCE, events=60, properties=wide)
    assert ak.sum(ak.num(events.candidates.Dstar)) > 1000
    for event in events:
        tracks = plain_tracks(event)
        expected = [
            (kaon["row"], pion["row"], slow["row"])
            for kaon, pion in itertools.product(filter(is_kaon, tracks), tracks)
            if kaon["sign"] != pion["sign"] and near(421, (kaon, pion), (321, 211))
            for slow in tracks
            if slow["sign"] == pion["sign"] and slow is not pion
        ]
        assert sorted(tracks_in(event.candidates.Dstar)) == sorted(expected)


def test_too_many_combinations_flag_the_event(package, sample_of):
    limit = {"four_kaons.max_combinations": 200}
    with pytest.warns(package.RunWarning, match="occupancy beyond the limit in four_kaons"):
        events = package.run(sample_of("Dplus"), sequence=SEQUENCE, events=50, properties=limit)
    assert 0 < ak.sum(events.flagged) < 50


def test_a_histogram_line_counts_its_candidates_and_keeps_no_event(package, sample_of, events_of):
    report = package.process(sample_of("Dplus"), sequence=SEQUENCE)
    masses = ak.flatten(events_of("Dplus").candidates.Dplus.mass).to_numpy()
    counts, _ = np.histogram(masses, [1840, 1870, 1900])
    histogram = report["line_histograms"]["Masses"]
    assert histogram["filled_bins"] == [[0, counts[0]], [1, counts[1]]]
    assert histogram["outside"] == len(masses) - counts.sum() > 0
    assert "Masses" not in report["lines"]


def test_candidates_are_saved_and_reported_with_their_values(build, package, sample_of, tmp_path):
    files = {"save_objects": tmp_path / "a.wo", "output_file": tmp_path / "a.mdf"}
    events = package.run(sample_of("B"), sequence=SEQUENCE, events=20, **files)
    kept = events[events.accepted].candidates
    assert package.read_objects(files["save_objects"]).candidates.BFlight.tolist() == kept.BFlight.tolist()
    printed = build("cpu")("inspect", files["output_file"], "--reports").stdout
    lifetimes = [word.partition("=")[2] for word in printed.split() if word.startswith("BFlight#lifetime=")]
    assert lifetimes
    assert np.float32(lifetimes).tolist() == ak.flatten(kept.BFlight.lifetime).tolist()


def test_the_flow_ends_at_the_lines_efficiency_and_finds_the_cut_that_loses(package, sample_of, events_of):
    cut = {"DplusFlight.min_lifetime": 1}
    physics = package.check(sample_of("Dplus"), sequence=SEQUENCE, flow="DplusFlight", properties=cut)["physics"]
    flow = {stage: row["of_all"]["numerator"] for stage, row in physics["tables"]["flow_DplusFlight"].items()}
    efficiency = physics["tables"]["line_efficiency"]
    assert list(flow)[:6] == [
        *("in acceptance", "reconstructible", "tracks found"),
        *("in select_kaons", "in select_pions", "candidate made"),
    ]
    assert sorted(flow.values(), reverse=True) == list(flow.values())
    assert flow["reconstructible"] == efficiency["DplusFlight"]["on_signal"]["denominator"]
    assert flow["tracks found"] > flow["in select_kaons"] == flow["in select_pions"]
    assert flow["candidate made"] == efficiency["Dplus"]["on_signal"]["numerator"]
    (after_cut,) = (count for stage, count in flow.items() if stage.startswith("cut 1: lifetime > 1"))
    assert after_cut == flow["prescale"] == efficiency["DplusFlight"]["on_signal"]["numerator"]
    flown = events_of("Dplus").candidates.DplusFlight
    assert 0.8 < after_cut / ak.sum(ak.any(flown.is_signal & (flown.lifetime > 1), axis=1)) <= 1
    assert after_cut < 0.6 * flow["candidate made"]
    with pytest.raises(ValueError, match="did you mean Dplus"):
        package.check(sample_of("Dplus"), sequence=SEQUENCE, flow="Dplos")


def test_offline_candidates_give_the_verdicts_of_the_truth(package, sample_of, events_of, tmp_path):
    events = events_of("B")
    rows = ["\ufeffevent, run,px,py,pz"]
    for event in events:
        daughters = event.true_signal[event.true_signal.is_final & (event.true_signal.charge != 0)]
        rows += [f'{event.event},"{event.run}",{it.px},{it.py},{it.pz}' for it in daughters]
    (tmp_path / "b.csv").write_text("\r\n".join(rows))
    table = package.check(sample_of("B"), sequence=SEQUENCE, candidates=tmp_path / "b.csv")["physics"]["tables"]
    offline, truth = table["offline_candidates"], ak.sum(ak.any(events.candidates.B.is_signal, axis=1))
    assert offline["B"]["on_signal"]["numerator"] == pytest.approx(truth, rel=0.03)
    assert offline["B"]["independent"]["numerator"] == 0 < offline["Dplus"]["independent"]["numerator"]
    assert offline["B"]["on_signal_if_independent"]["denominator"] == offline["any line"]["independent"]["numerator"]

    (tmp_path / "b.csv").write_text("run,event,px,py,pz\n1,2,3,4,five\n")
    with pytest.raises(RuntimeError, match="line 2: pz must be a number, not 'five'"):
        package.check(sample_of("B"), sequence=SEQUENCE, candidates=tmp_path / "b.csv")


def test_exclusive_rates_and_overlaps_are_those_of_the_decisions(package, sample_of, events_of):
    decisions = events_of("Ds").decisions
    lines = package.process(sample_of("Ds"), sequence=SEQUENCE)["lines"]
    fired = sum(ak.values_astype(decisions[name], int) for name in decisions.fields)
    for name, line in lines.items():
        assert line["exclusive_events"] == ak.sum(decisions[name] & (fired == 1))
        assert line["events_shared_with"].get("Ds", 0) == (name != "Ds") * ak.sum(decisions[name] & decisions.Ds)
    assert sum(line["exclusive_events"] for line in lines.values()) > 0


@pytest.mark.parametrize(
    ("descriptor", "cause"),
    [
        ("[B+ -> K+ pi-]cc", "charge"),
        ("D0 -> B+ pi-", "its daughters need"),
        ("[Lamda_c+ -> p+ K- pi+]cc", "Lambda_c+"),
        ("B+ -> (D~0 -> K+ pi- pi+", ")"),
    ],
)
def test_an_impossible_decay_gets_one_line(winnow, tmp_path, descriptor, cause):
    assert cause in winnow.problem("simulate", "--decay", descriptor, "--output-file", tmp_path / "a.mdf", status=2)
    assert not list(tmp_path.iterdir())


def test_a_particle_of_ones_own_has_its_mass_and_lifetime(package, tmp_path):
    package.simulate(tmp_path / "a.mdf", 300, decay="[B+ -> (X{mass=2500, lifetime=5} -> mu+ mu-) K+]cc", pile_up=0)
    signal = package.run(tmp_path / "a.mdf", sequence="velo", truth=True).true_signal
    own = signal[(signal.mother == 0) & ~signal.is_final][:, 0]
    assert ak.all(abs(own.mass - 2500) < 1)
    assert ak.mean(own.lifetime) == pytest.approx(5, rel=0.2)
    assert ak.mean(signal[:, 0].lifetime) == pytest.approx(1.64, rel=0.2)
