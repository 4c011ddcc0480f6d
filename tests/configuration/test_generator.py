import json
import os
import re

import pytest


def steps(generated):
    """The steps and the detectors that each step needs, by name, in the order of the sequence."""

    def needs(step):
        buffers = [generated.buffers[index] for index in step["buffers"]]
        detectors = {buffer["name"].removesuffix("_banks") for buffer in buffers if buffer["kind"] == "banks"}
        return detectors | {generated.steps[earlier]["name"] for earlier in step["needs"]}

    return {step["name"]: needs(step) for step in generated.steps}


def lifetimes(generated):
    return {buffer["name"]: (buffer["first_step"], buffer["last_step"]) for buffer in generated.buffers}


def test_steps_follow_their_data_and_unneeded_ones_are_dropped(generate):
    assert list(steps(generate("keep=[tracks]")).items()) == [
        ("decode_odin", {"odin"}),
        ("decode_hits", {"velo"}),
        ("find_tracks", {"decode_hits"}),
    ]


def test_an_optional_input_orders_a_step_but_does_not_gate_it(generate):
    found = steps(generate("keep=[pairs]"))
    assert list(found)[-2:] == ["find_muons", "find_pairs"]
    assert found["find_pairs"] == {"find_tracks"}


def test_buffers_live_from_their_writer_to_their_last_reader(generate):
    generated = generate("keep=[pairs]")
    assert lifetimes(generated) == {
        "odin_banks": (0, 0),
        "odin": (0, 0),
        "velo_banks": (0, 1),
        "hits": (1, 2),
        "decode_hits.spare": (1, 1),
        "tracks": (2, 4),
        "muon_banks": (0, 3),
        "ids": (3, 4),
        "pairs": (4, 4),
    }
    assert [generated.buffers[index]["name"] for index in generated.steps[-1]["buffers"]] == ["tracks", "ids", "pairs"]


def test_an_unconnected_optional_input_gets_an_empty_buffer(generate):
    generated = generate("keep=[FindPairs(tracks).pairs]")
    assert "find_muons" not in steps(generated)
    assert lifetimes(generated)["find_pairs.muons"] == (3, 3)


def test_the_same_call_twice_is_one_step(generate):
    assert len(steps(generate("keep=[tracks, FindTracks(hits=DecodeHits().hits, window=1.5).tracks]"))) == 3


def test_buffer_names_are_qualified_only_on_a_clash(generate):
    names = lifetimes(generate("keep=[tracks, FindTracks(hits, name='wide', window=3).tracks]"))
    assert {"hits", "find_tracks.tracks", "wide.tracks"} <= set(names)


def test_the_event_cut_runs_first_and_gates_the_kept_tables(generate):
    generated = generate("keep=[tracks], event_cut=CutOnSize()")
    assert list(steps(generated).items()) == [
        ("decode_odin", {"odin"}),
        ("cut_on_size", {"scifi"}),
        ("decode_hits", {"velo", "cut_on_size"}),
        ("find_tracks", {"decode_hits", "cut_on_size"}),
    ]
    assert generated.event_cut == [1]


def test_a_step_is_gated_by_the_filters_that_all_its_consumers_share(generate):
    found = steps(
        generate(
            "lines=[Line('Muon', track, is_muon).behind(CutOnHits(hits), CutOnSize()),"
            " Line('Hard', track, pt > 1 * GeV).behind(CutOnSize())]"
        )
    )
    assert list(found.items())[1:] == [
        ("cut_on_size", {"scifi"}),
        ("decode_hits", {"velo", "cut_on_size"}),
        ("cut_on_hits", {"decode_hits", "cut_on_size"}),
        ("find_tracks", {"decode_hits", "cut_on_size"}),
        ("find_muons", {"muon", "find_tracks", "cut_on_size", "cut_on_hits"}),
        ("track_lines", {"find_tracks", "cut_on_size"}),
        ("report_find_tracks", {"find_tracks"}),
    ]


def test_when_gates_a_line_but_not_what_it_reads(generate):
    generated = generate("lines=[Line('Muon', track, is_muon).when(CutOnSize())]")
    found = steps(generated)
    assert "cut_on_size" in found
    assert not any("cut_on_size" in needs for needs in found.values())


def test_one_ungated_consumer_ungates_what_it_reads(generate):
    found = steps(generate("keep=[muons], event_cut=CutOnSize(), lines=[Line('Any', track, always)]"))
    assert found["find_tracks"] == {"decode_hits"}
    assert "cut_on_size" in found["find_muons"]


def test_the_json_has_every_property_and_is_embedded(generate):
    generated = generate("keep=[FindTracks(hits, window=250 * um, fast=False).tracks]")
    assert generated.properties == {"find_tracks.window": 0.25, "find_tracks.seeds": 3, "find_tracks.fast": False}
    embedded = re.search(r'R"json\((.*)\)json"', generated.source, re.DOTALL)[1]
    assert json.loads(embedded)["properties"] == generated.properties
    assert generated.help == 'A "trial".'


def test_unchanged_files_are_not_rewritten(generate, tmp_path):
    generate("keep=[tracks]")
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    for path in files:
        os.utime(path, (0, 0))
    generate("keep=[FindTracks(hits, seeds=4).tracks]")
    assert sorted(path.name for path in files if path.stat().st_mtime) == ["trial.cpp", "trial.json"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("FindTracks()", "FindTracks: the input hits (Hits) is missing"),
        ("FindTracks(tracks)", "FindTracks: the input hits must be Hits, not the FittedTracks of FindTracks"),
        ("FindTracks(DecodeHits())", "not the step decode_hits (DecodeHits); take one of its outputs"),
        ("FindPairs(tracks, hits)", "FindPairs: the input muons must be MuonIds"),
        ("FindTracks(hits, hits)", "FindTracks takes 1 input(s), not 2"),
        ("FindTracks(hits, hits=hits)", "FindTracks: the input hits is given twice"),
        ("FindTracks(hits, windows=1)", "FindTracks has no input or property windows; did you mean window?"),
        ("FindTracks(hits, window=-1)", "FindTracks: window must be from 0 to 100, not -1"),
        ("FindTracks(hits, window=float('nan'))", "FindTracks: window must be from 0 to 100"),
        ("FindTracks(hits, window=2 * GeV)", "FindTracks: window is in mm, so it cannot be 2000 MeV"),
        ("FindTracks(hits, seeds=2.5)", "FindTracks: seeds must be of type int"),
        ("FindTracks(hits, seeds=True)", "FindTracks: seeds must be of type int"),
        ("FindTracks(hits, fast=1)", "FindTracks: fast must be of type bool"),
        ("FindTracks(hits, name='a b')", "the name of a step of FindTracks"),
        ("FindTracks(hits).track", "FindTracks has no output track; did you mean tracks?"),
        ("DecodeHits().spare", "DecodeHits has no output spare"),
        ("FindTracks(hits)", "keep takes the outputs of steps, not the step find_tracks"),
        ("tracks, FindTracks(hits, seeds=4).tracks", "of FindTracks and FindTracks, are named find_tracks"),
        (
            "FindPairs(FindTracks(hits, name='wide').tracks, muons)",
            "of FindTracks, not those of the FittedTracks of wide",
        ),
    ],
)
def test_a_wiring_mistake_names_the_algorithm(refusal, call, message):
    assert message in refusal(f"keep=[{call}]")


def test_only_a_filter_can_be_the_event_cut(refusal):
    assert "decode_hits (DecodeHits) is not a step that filters" in refusal("event_cut=DecodeHits()")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "mine",
            "\nfrom winnow_config.algorithms import FindTrack",
            "mine.py:2: error: there is no algorithm FindTrack",
        ),
        ("mine", "", "mine.py: error: the file must set `sequence"),
        ("my-own", "", "the name of a sequence's file must be"),
        ("mine", "\n\n1 / 0", "mine.py:3: error: ZeroDivisionError"),
        ("absent", None, "absent.py: error: there is no such file"),
    ],
)
def test_a_bad_file_is_named(generator, tmp_path, name, text, message):
    path = tmp_path / f"{name}.py"
    if text is not None:
        path.write_text(text)
    with pytest.raises(SystemExit, match=re.escape(message)):
        generator(path)


def test_two_sequences_cannot_share_a_name(generate, generator, tmp_path):
    generate("")
    with pytest.raises(SystemExit, match="is already the sequence trial"):
        generator(tmp_path / "trial.py", tmp_path / "other" / "trial.py")


def test_a_module_beside_a_sequence_is_found_and_tracked(generator, tmp_path):
    (tmp_path / "my_blocks.py").write_text("from winnow_config import Sequence\nempty = Sequence()")
    (tmp_path / "mine.py").write_text("from my_blocks import empty as sequence")
    folder = generator("--depfile", tmp_path / "rule", tmp_path / "mine.py")
    assert "mine_sequence::compiled()" in (folder / "compiled_sequences.cpp").read_text()
    assert str(tmp_path / "my_blocks.py") in (tmp_path / "rule").read_text()
