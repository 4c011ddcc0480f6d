"""Saving a run's settings and replaying them, and conditions that change by run."""

import json
import shutil
import struct

import pytest
from mdf_files import ODIN, with_odin_words, without

LIGHT = ["--sequence", "hlt1_2020"]


@pytest.fixture
def saved(trigger, events, tmp_path):
    """The report of a run with a changed property, and the file of its configuration."""
    path = tmp_path / "saved.json"
    return trigger(events[:1], *LIGHT, "--set", "fit_velo_tracks.hit_error=0.02", "--save-configuration", path), path


def identity(report):
    return report["sequence"], report["digest"], report["configuration_key"]


def test_a_saved_configuration_replays_however_it_was_saved_again(trigger, events, saved):
    report, path = saved
    text = path.read_text()
    assert json.loads(text)["key"] == report["configuration_key"]
    for content in [
        text.encode(),
        ("// tuned\n" + text).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(json.loads(text, parse_int=float), sort_keys=True, indent="\t").encode(),
        b'{"format_version": 1, "sequence": "hlt1_2020", "properties": {"fit_velo_tracks.hit_error": "2e-2"}}',
    ]:
        path.write_bytes(content)
        assert identity(trigger(events[:1], "--configuration", path)) == identity(report)


def test_the_key_follows_every_setting_and_no_option_of_the_machine(trigger, events, saved):
    report, path = saved
    machine = ["-t", 3, "-m", 50, "--set", "decode_velo.team_size=32"]
    assert identity(trigger(events[:1], "--configuration", path, *machine)) == identity(report)

    keys = {report["configuration_key"], trigger(events[:1], *LIGHT)["configuration_key"]}
    original = path.read_text()
    for change in [
        lambda file: file["routing_bits"].update({"30": "Hlt1D2KK"}),
        lambda file: file.update(system_bits=False),
        lambda file: file.update(tck=0x10000001),
        lambda file: file.update(encoding_key=0),
        lambda file: file["parameters"]["magnet.json"].update(energy_loss=50),
    ]:
        content = json.loads(original)
        change(content)
        path.write_text(json.dumps(content))
        changed = trigger(events[:1], "--configuration", path)
        keys.add(changed["configuration_key"])
    assert len(keys) == 7
    assert changed["digest"] != report["digest"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format_version": 3}', "its format version is 3"),
        ("[]", "no configuration"),
        ('{"format_version": 1, "sequence": "hlt1_p"}', "did you mean hlt1_pp?"),
        ('{"format_version": 1, "propertys": {}}', "did you mean properties?"),
        ('{"format_version": 1, "properties": {"decode_velo.prefer_retna": true}}', "mean decode_velo.prefer_retina?"),
        ('{"format_version": 1, "properties": {"decode_ut.mirror_strip": 511.5}}', "must be a whole number"),
        ('{"format_version": 1, "routing_bits": {"32": ".*"}}', "from 0 to 31"),
        ('{"format_version": 1, "routing_bits": {"3": "["}}', "routing bit 3"),
        ('{"format_version": 1, "routing_bits": {"3": "Hlt1TrakMVA"}}', "did you mean Hlt1TrackMVA"),
        ('{"format_version": 1, "tck": 7}', "a TCK of HLT1 is 0x1XXXXXXX"),
        ('{"format_version": 1, "encoding_key": -1}', "must be a whole number"),
        ('{"format_version": 1, "lines": []}', "set its prescale to 0"),
        ('{"format_version": 1, "key": 1, "key": 2}', '"key" twice'),
        ('{"format_version": 1,\n}', "line 2"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_configuration_names_its_fault(winnow, sample, tmp_path, content, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    process = winnow("run", *sample("minbias-2023"), "--configuration", path, status=None)
    assert process.returncode in (1, 2)
    assert str(path) in process.stderr
    assert cause in process.stderr


def test_slips_of_the_fingers_get_a_suggestion(winnow, sample, tmp_path):
    assert "did you mean inspect?" in winnow.problem("inpsect", status=2)
    assert "did you mean --output-file?" in winnow.problem("run", "--outputfile", "a", status=2)
    (tmp_path / "magent.json").touch()
    assert "did you mean magnet.json?" in winnow.problem(*sample("minbias-2023"), "--parameters", tmp_path, status=1)


@pytest.fixture
def geometry(samples, tmp_path):
    folder = shutil.copytree(
        samples / "minbias-2023" / "geometry", tmp_path / "geometry", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    return folder


@pytest.mark.parametrize("preset", ["cpu", "emulated"])
@pytest.mark.lhcb
def test_conditions_change_at_a_run_boundary_within_a_batch(
    trigger, build, events, samples, geometry, tmp_path, preset
):
    changes = {
        20: ("beamline.bin", struct.pack("<2f", 0.05, -0.02)),
        100: ("polarity.bin", struct.pack("<f", 1)),
        101: ("scifi_geometry.bin", (samples / "minbias-extra" / "geometry" / "scifi_geometry.bin").read_bytes()),
    }
    runs = [19, 100, 20, 4_000_000_000, 99, 101]
    records = [with_odin_words(events[0], {0: run}) for run in runs]

    # Each event alone, with a folder of just its own files.
    plain, digests = shutil.copytree(geometry, tmp_path / "plain"), []
    for run, record in sorted(zip(runs, records, strict=True)):
        for first_run, (name, content) in changes.items():
            if run >= first_run:
                (plain / name).write_bytes(content)
        digests.append(int(trigger([record], *LIGHT, geometry=plain)["digest"], 16))
    unchanged = trigger(records, *LIGHT, geometry=geometry)

    for first_run, (name, content) in changes.items():
        (geometry / f"run-{first_run}").mkdir()
        (geometry / f"run-{first_run}" / name).write_bytes(content)
    report = trigger(records, *LIGHT, geometry=f"{geometry}/", program=build(preset))
    assert int(report["digest"], 16) == sum(digests) % 2**64 != int(unchanged["digest"], 16)

    # No line may decide with the conditions of some other run.
    nameless = trigger([records[0], without(records[1], ODIN)], *LIGHT, geometry=geometry, status=3)
    assert nameless["events"]["passed_event_cut"] == nameless["events"]["flagged"] == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("run_5/beamline.bin", "should be named run-N"),
        ("run-5/beamlne.bin", "did you mean beamline.bin?"),
        ("run-5/beamline.bin", "run-5/beamline.bin: empty"),
    ],
)
def test_a_bad_run_folder_is_found_before_any_event(winnow, samples, geometry, name, cause):
    (geometry / name).parent.mkdir()
    (geometry / name).touch()
    assert cause in winnow.problem("--mdf", samples / "minbias-2023" / "events.mdf", "-g", geometry, status=1)


def test_the_built_in_detector_follows_each_events_polarity(winnow, tmp_path):
    paths = [tmp_path / "down", tmp_path / "up"]
    for path in paths:
        winnow("simulate", "-n", 1, "--pile-up", 2, "--polarity", path.name, "--output-file", path)
    digests = [
        int(winnow.report(tmp_path, *LIGHT, "--mdf", files)["digest"], 16) for files in (*paths, "{},{}".format(*paths))
    ]
    assert (digests[0] + digests[1]) % 2**64 == digests[2]


def test_a_copied_geometry_keeps_its_runs_and_a_folder_that_replaces_nothing_is_refused(winnow, tmp_path):
    winnow("geometry", "--output", tmp_path / "a")
    (tmp_path / "a" / "run-7").mkdir()
    (tmp_path / "a" / "run-7" / "polarity (1).bin").write_bytes(struct.pack("<f", 1))
    copy = ["geometry", "-g", tmp_path / "a", "--output", tmp_path / "b"]
    assert "holds no file such as" in winnow.problem(*copy, status=1)
    (tmp_path / "a" / "run-7" / "polarity (1).bin").rename(tmp_path / "a" / "run-7" / "polarity.bin")
    winnow(*copy)
    assert {path.name: path.read_bytes() for path in (tmp_path / "b" / "run-7").iterdir()} == {
        "polarity.bin": struct.pack("<f", 1)
    }
    (tmp_path / "a" / "run-7").rename(tmp_path / "a" / "7")
    assert "should be named run-N" in winnow.problem(*copy, status=1)
