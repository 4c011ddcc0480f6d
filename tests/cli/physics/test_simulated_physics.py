"""Floors under the physics of hlt1_pp, on simulated events that no training saw."""

import functools
import math

import pytest


@pytest.fixture(scope="module")
def check(build, tmp_path_factory):
    """Gives the report of a check of simulated events."""

    @functools.cache
    def report(options, sequence="hlt1_pp"):
        folder = tmp_path_factory.mktemp("physics")
        build("cpu")("simulate", "--seed", 900, "--output-file", folder / "events.mdf", *options.split())
        result = build("cpu").report(folder, "check", "--mdf", folder / "events.mdf", "--sequence", sequence)
        (folder / "events.mdf").unlink()
        return result

    return report


BEAUTY = "--process b2kstmumu -n 500"


def efficiency(report, table, row):
    return report["physics"]["tables"][table][row]["efficiency"]


def agree(a, b):
    """Within three standard deviations."""
    variance = sum(it["value"] * (1 - it["value"]) / it["denominator"] for it in (a, b))
    return abs(a["value"] - b["value"]) < 3 * math.sqrt(variance)


def test_tracks_from_b_and_their_muons_are_found(check):
    physics = check(BEAUTY)["physics"]
    assert efficiency(check(BEAUTY), "long_tracks", "06_long_fromB_P>5GeV")["value"] > 0.95
    assert physics["long_ghost_rate"]["value"] < 0.05
    assert physics["tables"]["muon_id"]["efficiency_P>10GeV"]["rate"]["value"] > 0.935
    assert physics["tables"]["muon_id"]["pions_P>10GeV"]["rate"]["value"] < 0.02
    assert physics["signal_efficiency"]["value"] > 0.7


def test_the_errors_are_honest(check):
    tables = check(BEAUTY)["physics"]["tables"]
    pulls = [tables["long_momentum"]["all"][name] for name in ("pull_width", "ip_pull_width")]
    for pull in pulls + [tables["vertex_position"][axis]["pull_width"] for axis in "xyz"]:
        assert 0.85 < pull["value"] < 1.2


def test_ks_daughters_are_found_downstream(check):
    report = check("--process ks2pipi -n 400")
    assert efficiency(report, "downstream_tracks", "05_fromKs_P>5GeV_PT>500MeV")["value"] > 0.72
    assert report["physics"]["downstream_ghost_rate"]["value"] < 0.2


def test_charges_and_polarities_agree(check):
    # The same collisions, since the efficiency depends on how busy they are.
    down, up = check(BEAUTY), check(f"{BEAUTY} --polarity up")
    assert agree(*(efficiency(report, "long_tracks", "01_long") for report in (down, up)))
    assert agree(*(efficiency(down, "long_tracks", f"long_{sign}") for sign in ("positive", "negative")))


def test_twice_the_pile_up_costs_little(check):
    usual, busy = check(BEAUTY), check("-n 100 --pile-up 15.2")
    assert busy["events"]["flagged"] == 0
    assert busy["physics"]["long_efficiency_p5"]["value"] > usual["physics"]["long_efficiency_p5"]["value"] - 0.06


def test_long_tracks_are_found_without_the_ut(check):
    physics = check("-n 100", "hlt1_pp_no_ut")["physics"]
    assert physics["long_efficiency_p5"]["value"] > 0.85
    assert physics["long_ghost_rate"]["value"] < 0.1


def test_gas_collisions_fire_the_smog2_lines_alone(check):
    report = check("-n 200 --pile-up 0 --gas 1", "hlt1_pp_smog2")
    assert report["physics"]["pv_efficiency_strict"]["value"] > 0.6
    lines = report["lines"]
    assert lines["Hlt1_SMOG2_SingleTrack"]["events"] > 0
    assert lines["Hlt1TwoTrackMVA"]["events"] == lines["Hlt1TrackMVA"]["events"] == 0


def test_electrons_trigger_nearly_as_well_as_muons(check):
    muons, electrons = (check(it)["physics"]["signal_efficiency"] for it in (BEAUTY, "--process b2kstee -n 500"))
    assert electrons["value"] > 0.65 * muons["value"]
