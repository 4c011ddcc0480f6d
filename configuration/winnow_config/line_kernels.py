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

    def source(self, kind: Kind) -> Table | None:
        """The table of this kind that the candidates are rows of, or are made of."""
        if self.rows is None or self.rows.field.type == kind.value:
            return self.rows
        if self.rows.field.type not in (Kind.TWO_TRACK.value, Kind.VERTEX_PAIR.value):
            return None
        return next((table for _, table in self.rows.producer.inputs if table.field.type == kind.value), None)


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
    for number, line in enumerate(lines, start=1):  # line 0 is the error line
        groups.setdefault((line.candidates.kind, line.candidates.rows), {})[number] = line

    of_kind = Counter(kind for kind, _ in groups)
    kernels = []
    for (kind, rows), group in groups.items():
        name = f"{kind}_lines"
        if rows and of_kind[kind] > 1:
            name = f"lines_of_{rows.producer.name}"
        kernels.append(LineKernel(_step(name, kind, rows, group.values()), rows, group))
    return kernels
