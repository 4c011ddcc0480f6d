"""The same collisions in each form that HepMC3 reads must give the same events."""

import bz2
import gzip
import lzma
import re

import awkward as ak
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


def les_houches(event):
    return f"{LHEF_START}{event * COLLISIONS}</LesHouchesEvents>\n".encode()


FORMS = {
    "HepMC2": TWO.encode(),
    "HEPEVT": HEPEVT.encode() * COLLISIONS,
    "LHEF": les_houches(LES_HOUCHES),
    "LHEF with a prolog": b'<?xml version="1.0"?>\n<!-- a > b\n-->\n' + les_houches(LES_HOUCHES),
    "byte-order mark": b"\xef\xbb\xbf" + THREE,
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


@pytest.mark.parametrize(
    "content",
    [
        re.sub("P 4 .*\n", "", TWO).encode(),
        re.sub("V -1 .*\n(P .*\n)*", "", TWO).encode(),
        TWO[: TWO.rindex("P 4")].encode(),
        re.sub(b"P 4 .*\n", b"", THREE),
        FORMS["LHEF"][:-60],
        les_houches(LES_HOUCHES.replace(" 1 1 2 ", " 1 1 9 ")),
        les_houches("<event>\n0 1 1 91 0.007 0.1\n</event>\n"),
    ],
    ids=range(7),
)
def test_an_event_that_lacks_something_is_refused(winnow, command, content):
    process = winnow(*command(content, 30), status=1)
    assert "it is damaged" in process.stderr and process.stdout == ""


@pytest.mark.parametrize(
    ("particles", "pids"),
    [
        (
            ["443 -1 0 0 0 0 0 0 30 30.159 3.097", *(f"{it}3 1 1 1 0 0 {it}.545 0 15 15.08 0.1057" for it in (1, -1))],
            [13, -13],
        ),
        (["13 1 0 0 0 0 1.545 0 15 15.08 0.1057"], [13]),
    ],
    ids=["decay", "one particle"],
)
def test_lhef_need_not_start_with_two_beams(package, tmp_path, particles, pids):
    lines = "".join(f"{it} 0 9\n" for it in particles)
    (tmp_path / "in").write_bytes(les_houches(f"<event>\n{len(particles)} 1 1 91 0.007 0.1\n{lines}</event>\n"))
    package.simulate(tmp_path / "out", 3, hepmc=tmp_path / "in", pile_up=2)
    truth = package.run(tmp_path / "out", truth=True).true_particles
    found = ak.flatten(truth.pid[abs(truth.pid) == 13]).tolist()
    assert len(found) >= 3 and found == pids * found.count(13)
