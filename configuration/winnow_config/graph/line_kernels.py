"""Gathers the lines over the same candidates into one step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..language import cpp
from ..language.generated_steps import SELECTIONS, input_field, output
from ..language.lines import Line
from .dataflow import Algorithm, Step, Table
from .fields import TableField, TableType

OWN_TABLES = (SELECTIONS, output("fired", TableType("FiredCandidates")))


@dataclass(frozen=True)
class LineKernel:
    step: Step
    rows: Table | None  # the candidates, or None for the event itself
    lines: dict[int, Line]  # by number in the menu


def inputs_of(rows: Table | None, lines: Iterable[Line]) -> tuple[tuple[TableField, Table], ...]:
    """Only the candidates are required. Each line checks for the other tables that it reads."""
    tables = dict.fromkeys(table for line in lines for table in line.tables)
    return tuple((input_field(table, is_required=table == rows), table) for table in tables)


def _step(name: str, kind: str, rows: Table | None, lines: Iterable[Line]) -> Step:
    inputs = inputs_of(rows, lines)
    algorithm = Algorithm(
        name=name.title().replace("_", ""),
        header="device/event_model/selections.h",
        help=f"Decides the lines over {kind} candidates",
        is_filter=False,
        tables=(*(field for field, _ in inputs), *OWN_TABLES),
        properties=(),
    )
    return Step(algorithm, name, inputs, values=())


def line_kernels(lines: Iterable[Line]) -> list[LineKernel]:
    groups: dict[Table | None, dict[int, Line]] = {}
    for number, line in enumerate(lines, start=1):  # line 0 is the error line
        groups.setdefault(line.candidates.rows, {})[number] = line

    of_kind = Counter(rows.type.kind for rows in groups if rows)
    of_step = Counter(rows.producer for rows in groups if rows)
    kernels = []
    for rows, group in groups.items():
        kind = rows.type.kind if rows else "event"
        name = f"{kind}_lines"
        # The name of a step over particles does not depend on what other lines there are, so its code can be shared.
        if rows and (of_kind[kind] > 1 or kind == "particle"):
            name = f"lines_of_{rows.producer.name if of_step[rows.producer] == 1 else cpp.member(rows)}"
        kernels.append(LineKernel(_step(name, kind, rows, group.values()), rows, group))
    return kernels
