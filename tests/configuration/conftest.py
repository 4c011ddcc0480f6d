"""Runs the generator on a small made-up catalogue, so that its tests need no build."""

import json
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

CONFIGURATION = Path(__file__).parents[2] / "configuration"


TYPES = {
    "Odin": {"candidate": "event", "is_of_event": True},
    "FittedTracks": {"candidate": "track", "columns": ["x", "ndf"], "numbers": ["x", "ndf"]},
    "TwoTrackVertices": {"candidate": "two_track", "parts": "track", "columns": ["track"]},
}


def table(name, role, table_type, relations=None, **more):
    relations = relations or ("own_rows" if role == "output" else "")
    described = {"name": table_type, **TYPES.get(table_type, {}), **more}
    return {"name": name, "role": role, "type": described, "relations": relations}


def banks(detector):
    return table("banks", "input", "RawBanks", detector=detector)


def setting(name, value_type, default, unit="", low=0, high=100):
    return {"name": name, "type": value_type, "default": default, "unit": unit, "help": "", "low": low, "high": high}


def algorithm(name, *tables, properties=(), is_filter=False):
    header = f"{name}.h"
    return {
        "name": name,
        "header": header,
        "help": "",
        "is_filter": is_filter,
        "tables": tables,
        "properties": properties,
        "networks": [],
    }


CATALOGUE = [
    algorithm("DecodeOdin", banks("ODIN"), table("odin", "output", "Odin")),
    algorithm("CutOnSize", banks("SciFi"), is_filter=True),
    algorithm("CutOnHits", table("hits", "input", "Hits"), is_filter=True),
    algorithm("DecodeHits", banks("Velo"), table("hits", "output", "Hits"), table("spare", "workspace", "Spare")),
    algorithm(
        "FindTracks",
        table("hits", "input", "Hits"),
        table("tracks", "output", "FittedTracks"),
        properties=[
            setting("window", "float", 1.5, "mm"),
            setting("seeds", "int", 3),
            setting("fast", "bool", True),
        ],
    ),
    algorithm(
        "FindMuons",
        banks("muon"),
        table("tracks", "input", "FittedTracks"),
        table("ids", "output", "MuonIds", "follows(tracks)"),
    ),
    algorithm(
        "FindPairs",
        table("tracks", "input", "FittedTracks"),
        table("muons", "optional_input", "MuonIds", "follows(tracks)"),
        table("pairs", "output", "TwoTrackVertices", "links(track, tracks)"),
    ),
    algorithm(
        "ReportTracks",
        table("fitted", "input", "FittedTracks"),
        *(
            table(name, "optional_input", "Absent")
            for name in [
                "long_tracks",
                "downstream_tracks",
                "velo_tracks",
                "seeds",
                "velo_hits",
                "ut_hits",
                "scifi_hits",
            ]
        ),
        *(table(f"reported_{name}", "output", f"Reported{name.title()}") for name in ["tracks", "hits"]),
    ),
]

PREAMBLE = """\
from winnow_config import Candidates, Line, Sequence, events
from winnow_config.algorithms import CutOnHits, CutOnSize, DecodeHits, FindMuons, FindPairs, FindTracks
from winnow_config.expressions import minimum
from winnow_config.quantities import *
from winnow_config.units import GeV, MeV, mm, um

hits = DecodeHits().hits
tracks = FindTracks(hits).tracks
muons = FindMuons(tracks).ids
pairs = FindPairs(tracks, muons).pairs
track = Candidates(tracks, muons)
two_track = Candidates(pairs, tracks, muons)
"""


@pytest.fixture
def generator(tmp_path, monkeypatch):
    """Runs `python -m winnow_config` on some files, and returns the folder of its output."""
    (tmp_path / "catalogue.json").write_text(json.dumps(CATALOGUE))
    (tmp_path / "commands.json").write_text("{}")
    monkeypatch.syspath_prepend(CONFIGURATION)

    def run(*arguments):
        options = ["--kit", tmp_path, "--output", tmp_path / "out", *arguments]
        monkeypatch.setattr(sys, "argv", ["winnow_config", *map(str, options)])
        runpy.run_module("winnow_config", run_name="__main__")
        return tmp_path / "out"

    return run


@pytest.fixture
def generate(tmp_path, generator):
    """Generates `Sequence(arguments)` after the preamble, and returns its C++ and its description."""

    def run(arguments):
        path = tmp_path / "trial.py"
        path.write_text(f'"""A "trial".\n\nMore."""\n{PREAMBLE}sequence = Sequence({arguments})\n')
        folder = generator(path) / "sequences"
        return SimpleNamespace(
            header=(folder / "trial.h").read_text(),
            source=(folder / "trial.cpp").read_text(),
            kernels=(folder / "trial.lines.cpp").read_text(),
            **json.loads((folder / "trial.json").read_text()),
        )

    return run


@pytest.fixture
def refusal(generate):
    """The one-line message with which the generator refuses `Sequence(arguments)`."""

    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            generate(arguments)
        assert "trial.py" in stop.value.code and "\n" not in stop.value.code
        return stop.value.code

    return run
