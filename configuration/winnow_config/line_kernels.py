"""Gathers the lines over the same candidates into one step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from . import cpp
from .candidates import Kind
from .dataflow import Algorithm, Step, Table
from .fields import TableField
from .lines import Line

SELECTIONS = TableField("selections", "output", "Selections")
SELECTIONS_HEADER = "device/event_model/selections.h"


@dataclass(frozen=True)
class LineKernel:
    step: Step
    rows: Table | None  # the candidates, or None for the event itself
    lines: dict[int, Line]  # by number in the menu

    @property
    def tracks(self) -> Table | None:
        """The table of the tracks that the candidates are, or are made of."""
        if self.rows and self.rows.field.type == Kind.TWO_TRACK.value:
            return next((table for _, table in self.rows.producer.inputs if table.field.type == Kind.TRACK.value), None)
        return self.rows


def _step(name: str, kind: Kind, rows: Table | None, lines: Iterable[Line]) -> Step:
    # Only the candidates are required. Each line checks for the other tables that it reads.
    tables = dict.fromkeys(table for line in lines for table in line.tables)
    inputs = tuple(
        (TableField(cpp.member(table), "input" if table == rows else "optional_input", table.field.type), table)
        for table in tables
    )
    algorithm = Algorithm(
        name=name.title().replace("_", ""),
        header=SELECTIONS_HEADER,
        help=f"Decides the lines over {kind} candidates",
        is_filter=False,
        tables=(*(field for field, _ in inputs), SELECTIONS),
        properties=(),
    )
    return Step(algorithm, name, inputs, values=())


def line_kernels(lines: Iterable[Line]) -> list[LineKernel]:
    groups: dict[tuple[Kind, Table | None], dict[int, Line]] = {}
    for number, line in enumerate(lines, start=1):  # after the error line
        groups.setdefault((line.candidates.kind, line.candidates.rows), {})[number] = line

    of_kind = Counter(kind for kind, _ in groups)
    kernels = []
    for (kind, rows), group in groups.items():
        name = f"{cpp.member(rows) if rows and of_kind[kind] > 1 else kind}_lines"
        kernels.append(LineKernel(_step(name, kind, rows, group.values()), rows, group))
    return kernels
