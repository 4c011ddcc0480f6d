"""Writes the table of particles, for C++ and for Python, from the package `particle`.

    build/venv/bin/python scripts/pdg_table.py

Both files are committed, so that a build does not need the package.
"""

import math
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from particle import Particle
from particle.exceptions import MatchingIDNotFound
from particle.lhcb.converters import LHCbName2PDGIDBiMap

ROOT = Path(__file__).resolve().parents[1]
NEUTRINOS = (12, 14, 16)
GLUON = 21
FIRST_NUCLEUS = 1_000_000_000

HEADING = f"""\
Written by scripts/pdg_table.py. Do not edit.
The figures are from the Particle Data Group's Review of Particle Physics, by way of Scikit-HEP's package
particle {version("particle")} ({Particle.table_names()[0]}). Quarks, nuclei and hadrons of unknown mass are left out.
"""

CPP = """\
#pragma once

#include <array>
#include <limits>
#include <string_view>

namespace winnow::pdg {{

struct Particle {{
  int pid;                             // positive
  std::string_view name;               // as in LHCb's decay descriptors
  std::string_view antiparticle_name;  // empty if it is its own antiparticle
  int charge;
  double mass;          // MeV
  double width;         // MeV; 0 if stable or unknown
  double decay_length;  // cτ in mm; 0 if unknown
}};

inline constexpr double stable = std::numeric_limits<double>::infinity();

inline constexpr std::array<Particle, {count}> all_particles{{{{
{rows}}}}};

}}  // namespace winnow::pdg
"""

PYTHON = """\

from math import inf
from typing import NamedTuple


class Particle(NamedTuple):
    pid: int  # positive
    name: str  # as in LHCb's decay descriptors
    antiparticle_name: str  # empty if it is its own antiparticle
    charge: int
    mass: float  # MeV
    width: float  # MeV; 0 if stable or unknown
    decay_length: float  # cτ in mm; 0 if unknown, infinite if stable


PARTICLES = {{
{rows}}}
"""


def is_listed(particle: Particle) -> bool:
    pid = particle.pdgid
    if pid in NEUTRINOS:
        return True
    is_free = pid.is_hadron or pid.is_lepton or (pid.is_sm_gauge_boson_or_higgs and pid != GLUON)
    return bool(pid > 0 and is_free and pid < FIRST_NUCLEUS and particle.mass is not None)


def name_of(particle: Particle) -> str:
    try:
        return str(LHCbName2PDGIDBiMap[particle.pdgid])
    except MatchingIDNotFound:  # a few resonances
        return str(particle.name)


def rows(infinity: str) -> Iterator[tuple[int, str]]:
    """Each particle's code, and its fields as text."""
    for particle in sorted(Particle.findall(is_listed), key=lambda it: int(it.pdgid)):
        # Seven digits are more than any detector resolves. ruff writes an exponent without its plus.
        ctau = infinity if particle.ctau == math.inf else f"{particle.ctau or 0:.7g}".replace("e+", "e")
        pid = int(particle.pdgid)
        names = f'"{name_of(particle)}", "{"" if particle.is_self_conjugate else name_of(particle.invert())}"'
        yield pid, f"{pid}, {names}, {int(particle.charge or 0)}, {particle.mass or 0}, {particle.width or 0}, {ctau}"


def files() -> dict[Path, str]:
    def heading(comment_mark: str) -> str:
        return "".join(f"{comment_mark} {line}\n" for line in HEADING.splitlines())

    cpp = [f"    {{{fields}}},\n" for _, fields in rows("stable")]
    python = [f"    {pid}: Particle({fields}),\n" for pid, fields in rows("inf")]
    return {
        ROOT / "device/event_model/pdg_table.h": heading("//") + CPP.format(count=len(cpp), rows="".join(cpp)),
        ROOT / "configuration/winnow_config/pdg_table.py": heading("#") + PYTHON.format(rows="".join(python)),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
