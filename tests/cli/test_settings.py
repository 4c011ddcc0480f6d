"""A setting is used or refused, and every caller hears the warnings."""

import json
import shutil
import struct
import warnings

import pytest
from conftest import ROOT
from mdf_files import MUON, split_records, without

WINDOWS = json.loads((ROOT / "input/parameters/muon_windows.json").read_text())
MAGNET = json.loads((ROOT / "input/parameters/magnet.json").read_text())
SCORE = "Hlt1TwoTrackMVA.min_score"
THRESHOLDS = {"format_version": 1, "choices": {}, "chosen": {SCORE: 0.5}}


def folder_with(tmp_path, **files):
    folder = tmp_path / "parameters"
    folder.mkdir()
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"hlt1pp_thresholds": THRESHOLDS}, 2, "its thresholds are in hlt1_pp_thresholds.json"),
        ({"hlt1_2020_thresholds": THRESHOLDS}, 2, "does not use hlt1_2020_thresholds.json"),
        ({"hlt1_2020_thresholds": THRESHOLDS, "magnet": MAGNET}, 0, "does not use hlt1_2020_thresholds.json"),
        ({"hlt1_pp_thresholds": THRESHOLDS | {"choosen": {}}}, 1, "did you mean chosen?"),
        ({"dipole": "junk"}, 1, "dipole.json"),
        ({"muon_windows": WINDOWS | {"safety_facter": 9}}, 1, "did you mean safety_factor?"),
        ({"muon_windows": WINDOWS | {"safety_factor": -1}}, 1, "/safety_factor must lie between"),
        ({"magnet": MAGNET | {"ut": MAGNET["ut"] | {"typical_offset": 0}}}, 1, "/ut/typical_offset must lie between"),
    ],
)
def test_a_parameter_file_is_used_or_named(winnow, signal_file, tmp_path, files, status, cause):
    folder = folder_with(tmp_path, **files)
    assert cause in winnow.problem("--mdf", signal_file, "-n", 1, "--parameters", folder, status=status)


def test_parameters_say_what_they_override_in_a_configuration(winnow, signal_file, tmp_path):
    run = ["--mdf", signal_file, "-n", 1]
    winnow(*run, "--set", f"{SCORE}=0.97", "--save-configuration", tmp_path / "c.json")
    folder = folder_with(tmp_path, hlt1_pp_thresholds=THRESHOLDS)
    report = winnow.report(tmp_path, *run, "--configuration", tmp_path / "c.json", "--parameters", folder)
    assert report["warnings"] == [f"{folder} overrides the configuration's {SCORE}"]
    assert winnow.report(tmp_path, *run, "--parameters", folder)["warnings"] == []


def test_thresholds_go_with_their_lines_into_another_sequence(build, signal_file, tmp_path):
    def score(sequence, *options):
        path = tmp_path / "c.json"
        build("cpu")("--mdf", signal_file, "-n", 1, "--sequence", sequence, *options, "--save-configuration", path)
        return json.loads(path.read_text())["properties"][SCORE]

    assert score("hlt1_pp_smog2") == score("hlt1_pp") != score("hlt1_pp_no_ut")
    assert score("hlt1_pp_smog2", "--parameters", folder_with(tmp_path, hlt1_pp_thresholds=THRESHOLDS)) == 0.5


def test_an_inherited_threshold_without_a_line_is_named(build, signal_file, tmp_path):
    folder = folder_with(tmp_path, hlt1_pp_thresholds=THRESHOLDS | {"chosen": {"Hlt1TrakMVA.prescale": 0}})
    options = ["--mdf", signal_file, "-n", 1, "--sequence", "hlt1_pp_smog2", "--parameters", folder]
    assert "does not use Hlt1TrakMVA.prescale" in build("cpu").problem(*options, status=0)


@pytest.mark.parametrize("name", ["runs-5", "rnu-5", "r5", "run--5", "run_no_5", "runs/5", "run-5/run-6"])
def test_dumps_in_a_folder_that_no_run_uses_are_named(winnow, build, tmp_path, name):
    geometry = tmp_path / "geometry"
    build("cpu")("geometry", "--output", geometry)
    (geometry / name).mkdir(parents=True)
    (geometry / name / "polarity.bin").write_bytes(struct.pack("<f", 1))
    events = ROOT / "tests/released/b3c0426/events.mdf"
    said = winnow("--mdf", events, "-g", geometry, "--sequence", "velo", "-n", 1, status=None).stderr
    assert name.partition("/")[0] in said


def test_check_says_when_the_truth_does_not_fit(winnow, samples, sample, tmp_path):
    assert winnow.report(tmp_path, "check", *sample("minbias-2023"), "-n", 3)["warnings"] == []
    other = winnow.report(
        tmp_path, "check", *sample("minbias-2023"), "-n", 3, "--set", "decode_velo.prefer_retina=false"
    )
    assert any("names other clusters" in line for line in other["warnings"])
    geometry = shutil.copytree(samples / "minbias-2023/geometry", tmp_path / "g", copy_function=shutil.copyfile)
    (polarity,) = struct.unpack("<f", (geometry / "polarity.bin").read_bytes())
    (geometry / "polarity.bin").write_bytes(struct.pack("<f", -polarity))
    flipped = winnow.report(tmp_path, "check", *sample("minbias-2023")[:2], "-g", geometry, "-n", 3)
    assert any("wrong charge" in line for line in flipped["warnings"])


@pytest.mark.parametrize("bound", ["all=0.01", "long_tracks.qop=0.1", "pvs.x=5"])
def test_a_bound_that_turns_a_column_to_zero_is_refused(winnow, signal_file, tmp_path, bound):
    options = ["--mdf", signal_file, "-n", 8, "--save-objects", tmp_path / "a.wo", "--bound", bound, "--dump", tmp_path]
    assert "turns every value of" in winnow.problem(*options, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.lhcb
def test_python_hears_a_warning_at_once_and_at_the_end(package, build, samples, signal_file, tmp_path):
    (tmp_path / "a.mdf").write_bytes(b"".join(without(it, MUON) for it in split_records(signal_file.read_bytes())[:4]))
    with pytest.warns(package.RunWarning, match="flagged for no muon banks") as caught:
        list(package.iterate(tmp_path / "a.mdf", batch_size=1))
    assert [(it.filename, str(it.message)[:6]) for it in caught] == [(__file__, "1 of 1"), (__file__, "4 of 4")]

    geometry = shutil.copytree(samples / "minbias-2023/geometry", tmp_path / "g", copy_function=shutil.copyfile)
    build("cpu")("geometry", "--readout", "run3", "--output", tmp_path / "other")
    shutil.copyfile(tmp_path / "other/scifi_geometry.bin", geometry / "scifi_geometry.bin")
    with pytest.warns(package.RunWarning) as caught:
        package.run(samples / "minbias-2023-reencoded/velo4_ut4_scifi7.mdf", geometry)
    assert any("geometry" in str(warning.message) for warning in caught)


def test_replay_refuses_what_it_cannot_do_and_says_what_it_lacks(package, build, signal_file, tmp_path):
    saved = tmp_path / "a.wo"
    build("cpu")("--mdf", signal_file, "-n", 8, "--save-objects", saved)
    with pytest.raises(ValueError, match=r"cannot change classify_muons\.min_probability"):
        package.replay(saved, properties={"classify_muons.min_probability": 1})
    for looser in {SCORE: 0.5}, {"Hlt1TrackMVA.max_chi2_per_ndf": 9}, {"Hlt1KsToPiPi.prescale": 1}:
        with pytest.warns(package.RunWarning, match="only accepted events were saved"):
            package.replay(saved, properties=looser)
    with warnings.catch_warnings(action="error"):
        package.replay(saved, properties={SCORE: 0.99})
