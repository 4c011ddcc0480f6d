"""The same collisions in each form that HepMC3 reads must give the same events."""

import bz2
import gzip
import lzma

import pyarrow
import pytest

COLLISIONS = 12
BEAM = "2212 0 0 {} 6800 0.938"
PIONS = ["211 1 0 10 10.0508 0.1396", "-211 -1 0.5 20 20.0317 0.1396"]
BEAMS = [BEAM.format(pz) for pz in (6800, -6800)]


def listing(kind, event):
    events = "".join(event.format(number) for number in range(COLLISIONS))
    return f"\nHepMC::Version 3.02.05\nHepMC::{kind}-START_EVENT_LISTING\n{events}HepMC::{kind}-END_EVENT_LISTING\n\n"


THREE = listing(
    "Asciiv3",
    f"E {{}} 1 4\nU GEV MM\nP 1 0 {BEAMS[0]} 4\nP 2 0 {BEAMS[1]} 4\nV -1 0 [1,2]\n"
    f"P 3 -1 {PIONS[0]} 1\nP 4 -1 {PIONS[1]} 1\n",
).encode()
TWO = listing(
    "IO_GenEvent",
    "E {} -1 -1 -1 -1 0 -1 1 1 2 0 0\nU GEV MM\nV -1 0 0 0 0 0 2 2 0\n"
    f"P 1 {BEAMS[0]} 4 0 0 -1 0\nP 2 {BEAMS[1]} 4 0 0 -1 0\nP 3 {PIONS[0]} 1 0 0 0 0\nP 4 {PIONS[1]} 1 0 0 0 0\n",
)
HEPEVT = "E 1 4\n" + "".join(
    f"{status} {pid} {family} {rest}\n0 0 0 0\n"
    for status, family, group in [(4, "0 0 3 4", BEAMS), (1, "1 2 0 0", PIONS)]
    for pid, rest in (it.split(maxsplit=1) for it in group)
)
LES_HOUCHES = "<event>\n4 1 1 91 0.007 0.1\n{}</event>\n".format(
    "".join(
        f"{pid} {family} 0 0 {rest} 0 9\n"
        for family, group in [("-1 0 0", BEAMS), ("1 1 2", PIONS)]
        for pid, rest in (it.split(maxsplit=1) for it in group)
    )
)
LHEF_START = '<LesHouchesEvents version="1.0">\n<init>\n2212 2212 6800 6800 0 0 0 0 3 1\n1 0 1 1\n</init>\n'
FORMS = {
    "HepMC2": TWO.encode(),
    "HEPEVT": HEPEVT.encode() * COLLISIONS,
    "LHEF": f"{LHEF_START}{LES_HOUCHES * COLLISIONS}</LesHouchesEvents>\n".encode(),
    "Windows": THREE.replace(b"\n", b"\r\n"),
    "gzip": gzip.compress(THREE),
    "bzip2": bz2.compress(THREE),
    "xz": lzma.compress(TWO.encode()),
    "zstd": pyarrow.compress(THREE, "zstd", asbytes=True),
}


@pytest.fixture
def command(tmp_path):
    def with_file(content, events=2):
        (tmp_path / "in").write_bytes(content)
        return "simulate", "--hepmc", tmp_path / "in", "--pile-up", 2, "-n", events, "--output-file", tmp_path / "out"

    return with_file


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_events_of_plain_hepmc3(build, command, tmp_path, form):
    outputs = []
    for content in (THREE, FORMS[form]):
        assert build("cpu")(*command(content)).stdout == ""
        outputs.append((tmp_path / "out").read_bytes())
    assert outputs[0] == outputs[1]
    problem = build("cpu").problem(*command(FORMS[form], 30), status=1)
    assert f"after {COLLISIONS} collisions, the file has run out" in problem


@pytest.mark.parametrize("form", ["gzip", "bzip2", "xz", "zstd"])
def test_a_cut_archive_is_damaged(winnow, command, form):
    assert "damaged" in winnow.problem(*command(FORMS[form][:-30], 30), status=1)


def test_partons_are_refused(winnow, command):
    assert "hadronise" in winnow.problem(*command(THREE.replace(b" -211 ", b" 21 ")), status=1)
