"""Writes docs/reference.md from the cpu build: options, fields, quantities and properties."""

import argparse
import contextlib
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "configuration"))

from winnow_config import Candidates, ConfigurationError, algorithms, events  # noqa: E402
from winnow_config.expressions import Cut, Value  # noqa: E402
from winnow_config.language.scope import Scope  # noqa: E402
from winnow_config.language.thresholds import Thresholds  # noqa: E402

BUILD = ROOT / "build" / "cpu"
HEADING = """# Reference

`scripts/write_reference.py` writes this page from the code. Units are MeV, mm and ps.

[Options](#options) · [Fields](#fields) · [Quantities](#quantities) · [Algorithms](#algorithms)"""


def winnow(*arguments: str) -> str:
    return subprocess.check_output([BUILD / "bin" / "winnow", *arguments], text=True)


def table(headings: str, rows: Iterable[Iterable[str]]) -> str:
    columns = headings.split(", ")
    lines = [columns, ["---"] * len(columns), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def options() -> Iterable[str]:
    yield "## Options"
    for command, job in re.findall(r"^  (\w+) +(.*)", winnow("--help"), re.MULTILINE):
        text = re.sub(r" +\n", "\n", winnow(command, "--help"))
        yield f"### {command}\n\n{job[0].upper()}{job[1:]}.\n\n```\n{text}```"


def fields() -> Iterable[str]:
    yield "## Fields"
    yield "The collections of `hlt1_pp`, with each field's [unit], and the list that a link -> points into."
    yield "Python adds [the usual kinematics](python.md#from-raw-data-to-arrays) to tracks and photons."
    products = winnow("sequences", "hlt1_pp").partition("\nProducts\n")[2].partition("\n\n")[0]
    rows = re.findall(r"  (\w+): (.*)", products)
    yield table("collection, fields", ((f"`{name}`", f"`{columns}`") for name, columns in rows))


def kinds_with(quantity: Value | Cut, candidates: dict[str, Candidates]) -> Iterable[str]:
    for kind, own in candidates.items():
        with contextlib.suppress(ConfigurationError):
            (quantity if isinstance(quantity, Value) else quantity.terms[0](Thresholds())).code(Scope.of(own))
            yield kind


def quantities() -> Iterable[str]:
    # These modules need the catalogue.
    from winnow_config import Combine, Particles
    from winnow_config import quantities as q
    from winnow_config.blocks.candidates import standard_candidates

    pions = Particles("pi+", standard_candidates().long_tracks)
    candidates = {name: it for name, it in vars(standard_candidates()).items() if isinstance(it, Candidates)}
    candidates["events"] = events()
    candidates |= {"Particles": pions, "Combine": Combine("KS0 -> pi+ pi-", pions)}
    yield "## Quantities"
    yield "These are in `winnow_config.quantities`, and [Sequences](sequences.md#quantities) defines them."
    yield table(
        "quantity, unit, candidates",
        (
            (
                f"`{name}`",
                it.dimension.unit if isinstance(it, Value) else "a cut",
                ", ".join(kinds_with(it, candidates)),
            )
            for name, it in sorted(vars(q).items())
            if isinstance(it, Value) or (isinstance(it, Cut) and it.terms)
        ),
    )


def properties() -> Iterable[str]:
    yield "## Algorithms"
    yield "A sequence may give the properties other values, which `winnow sequences NAME` shows."
    for algorithm in (getattr(algorithms, name) for name in dir(algorithms)):
        yield f"### {algorithm.name}\n\n{algorithm.help}."
        if algorithm.properties:
            rows = ((f"`{it.name}`", it.default_text, it.help) for it in algorithm.properties)
            yield table("property, default, meaning", rows)


def page() -> str:
    algorithms.load_catalogue(BUILD / "share/winnow/kit-cpu/catalogue.json")
    return "\n\n".join([HEADING, *options(), *fields(), *quantities(), *properties()]) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=ROOT / "docs" / "reference.md")
    parser.parse_args().output.write_text(page(), encoding="utf-8")
