"""Writes the lines of one step as algorithms like any other, which the step launches in turn.

A part's code holds no thresholds and no numbers of lines or steps, so a change elsewhere leaves it as it is.
"""

import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..graph.dataflow import Step, Table
from ..graph.line_kernels import OWN_TABLES, LineKernel, inputs_of
from ..language.cpp import member, number, string
from ..language.generated_steps import QUANTITY_HEADERS, cut_arguments, table_declaration
from ..language.lines import Line
from .pieces import Piece

# A kernel's arguments must fit into 4 kB on a GPU. A threshold takes 4 bytes, a line 8, and a table up to 300.
_MAX_THRESHOLDS = 300
_MAX_LINES = 64  # as in device/event_model/selections.h
_MAX_TABLES = 12
# Parts of about this many lines compile in a few seconds each.
_LINES_IN_SMALL_PART = 5
# Each part is a launch, so those of a step with more lines than this are larger.
_MANY_LINES = 100


@dataclass(frozen=True)
class Part:
    name: str
    rows: Table | None
    lines: list[Line]

    @property
    def tables(self) -> list[Table]:
        return [table for _, table in inputs_of(self.rows, self.lines)]

    @cached_property
    def steps(self) -> list[Step]:
        """The filters and the producers that its lines need."""
        return list(dict.fromkeys(step for line in self.lines for step in _needs(line)))

    @cached_property
    def piece(self) -> Piece:
        return Piece(
            self.name,
            self._declaration(),
            self._definition(),
            tuple(table.producer.algorithm.header for table in self.tables),
            (*QUANTITY_HEADERS, "device/selections/line.h"),
        )

    def _declaration(self) -> str:
        tables = [*(field for field, _ in inputs_of(self.rows, self.lines)), *OWN_TABLES]
        settings = "".join(_settings(index, line) for index, line in enumerate(self.lines))
        return f"""struct {self.name} {{
  WINNOW_ALGORITHM({self.name}, "Decides lines");
{"".join(map(table_declaration, tables))}
  int first_place = 0;
  std::array<int, {len(self.steps) + 1}> steps;
  WINNOW_VISIT(visitor.part(first_place, steps.data()));
{settings}}};

"""

    def _definition(self) -> str:
        decisions = "".join(self._decision(index, line) for index, line in enumerate(self.lines))
        flags = "".join(
            f"    const bool has_{step.name} = event_bits.is_done(steps[{index}]);\n"
            for index, step in enumerate(self.steps)
        )
        # Lines share the code of the quantities that they have in common.
        of_lines = [
            [value.code.replace("settings.", f"line_{index}.") for value in line.record.values]
            for index, line in enumerate(self.lines)
        ]
        codes = list(dict.fromkeys(itertools.chain(*of_lines)))
        begins = itertools.accumulate(map(len, of_lines), initial=len(of_lines) + 1)
        listed = ", ".join(map(str, [*begins, *map(codes.index, itertools.chain(*of_lines))]))
        cases = "".join(f"      case {index}: return {code};\n" for index, code in enumerate(codes))
        return f"""struct {self.name}Kernel : Kernel<{self.name}> {{
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Floats value_of(int which, [[maybe_unused]] Ints row) const {{
    switch (which) {{
{cases}      default: return 0.F;
    }}
  }}

  WINNOW_DEVICE Outcome run() const {{
    if (!clear(team, selections, {f"{member(self.rows)}.size()" if self.rows else "1"})) return Outcome::overflow;
    if (selections.size() == 0) return Outcome::done;
    FiredLines lines = 0;
{flags}{decisions}    static constexpr int listed[]{{{listed}}};
    const auto value = [&](int which, Ints row) {{ return value_of(which, row); }};
    return overflow_unless(record(team, lines, first_place, listed, selections, fired, value));
  }}
}};

void {self.name}::launch(const Launch& where) const {{ launch_kernel<{self.name}Kernel>(*this, where); }}

"""

    def _decision(self, index: int, line: Line) -> str:
        gate = " && ".join(f"has_{step.name}" for step in _needs(line))
        return f"""    if ({gate or "true"}) {{
      const auto& settings = line_{index};
      constexpr std::uint32_t seed = prescale_seed({string(line.name + "_pre")});
      const LineSlot slot = settings.slot;
      const Line line{{slot.number, {index}, seed, {line.at_least}, settings.prescale, slot.cuts_in_force}};
      lines |= decide(team, event, event_bits, selections, line{cut_arguments(line.terms)});
    }}
"""


def _needs(line: Line) -> list[Step]:
    return list(dict.fromkeys([*line.filters, *(table.producer for table in line.tables)]))


def _settings(index: int, line: Line) -> str:
    members = "".join(f"    float {field.name};\n" for field in line.properties)
    visits = "".join(
        f";\n    visitor.property({string(f'{line.name}.{field.name}')}, line_{index}.{field.name},"
        f" {string(field.unit)}, {string(field.help)}, Range{{{number(field.low)}, {number(field.high)}}})"
        for field in line.properties
    )
    return f"""
  struct {{
    LineSlot slot;
{members}  }} line_{index};
  WINNOW_VISIT(visitor.line({string(line.name)}, line_{index}.slot){visits});
"""


def _is_full(lines: list[Line], line: Line) -> bool:
    together = [*lines, line]
    return (
        len(together) > _MAX_LINES
        or sum(len(it.properties) for it in together) > _MAX_THRESHOLDS
        or len({table for it in together for table in it.tables}) > _MAX_TABLES
    )


def _split(lines: list[Line], starts_part: Callable[[list[Line], Line], bool]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or starts_part(groups[-1], line):
            groups.append([])
        groups[-1].append(line)
    return groups


def parts_of(kernel: LineKernel, is_compiled: Callable[[Piece], bool] = lambda _: True) -> list[Part]:
    """A user's lines start a part of their own. One that is not compiled yet is cut into small ones, which end where a
    line's name says, so that a new line moves no other part's ends."""
    lines = list(kernel.lines.values())

    def part(group: list[Line]) -> Part:
        suffix = "" if group[0] is lines[0] else f"From{group[0].name}"
        return Part(kernel.step.algorithm.name + suffix, kernel.rows, group)

    def starts_small_part(_: list[Line], line: Line) -> bool:
        return len(lines) <= _MANY_LINES and zlib.crc32(line.name.encode()) % _LINES_IN_SMALL_PART == 0

    large = map(part, _split(lines, lambda group, line: line.tuned_in != group[0].tuned_in or _is_full(group, line)))
    return [
        small
        for it in large
        for small in ([it] if is_compiled(it.piece) else map(part, _split(it.lines, starts_small_part)))
    ]
