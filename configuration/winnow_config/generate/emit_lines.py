"""Writes the lines of one step as algorithms like any other, which the step launches in turn.

A part's code holds no thresholds and no numbers of lines or steps, so a change elsewhere leaves it as it is.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property

from ..graph.dataflow import Step, Table
from ..graph.line_kernels import LineKernel, inputs_of
from ..language.cpp import member, number, string
from ..language.lines import Line
from .kit import digest
from .user_algorithms import headers_fingerprint

KERNEL_HEADERS = [
    "device/kernel/kernel.h",
    "device/particles/event_quantities.h",
    "device/particles/photon_quantities.h",
    "device/particles/track_quantities.h",
    "device/particles/vertex_quantities.h",
    "device/selections/displaced_track_curve.h",
    "device/selections/line.h",
]
DECLARATION_HEADERS = ["device/event_model/selections.h", "device/kernel/algorithm.h"]

# A kernel's arguments must fit into 4 kB on a GPU. A threshold takes 4 bytes, and a table up to 400.
_MAX_THRESHOLDS = 400
_MAX_LINES = 64
_MAX_TABLES = 12
# Parts of about this many lines compile in a few seconds each.
_LINES_IN_SMALL_PART = 5
# Each part costs seconds for its headers, so those of a step with more lines than this are larger.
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

    @property
    def headers(self) -> list[str]:
        return [*DECLARATION_HEADERS, *(table.producer.algorithm.header for table in self.tables)]

    @cached_property
    def key(self) -> str:
        """Stands for its code."""
        return digest([headers_fingerprint(self.headers), self.declaration(), self.definition()])

    def declaration(self) -> str:
        inputs = inputs_of(self.rows, self.lines)
        tables = "".join(f"  WINNOW_{field.role.upper()}({field.type.name}, {field.name});\n" for field, _ in inputs)
        settings = "".join(_settings(index, line) for index, line in enumerate(self.lines))
        return f"""struct {self.name} {{
  WINNOW_ALGORITHM({self.name}, "Decides lines");
{tables}  WINNOW_OUTPUT(Selections, selections);

  PartOfStep part;
  std::array<int, {len(self.steps) + 1}> steps;
  WINNOW_VISIT(visitor.part(part, steps.data()));
{settings}}};

"""

    def definition(self) -> str:
        decisions = "".join(self._decision(index, line) for index, line in enumerate(self.lines))
        flags = "".join(
            f"    const bool has_{step.name} = event_bits.is_done(steps[{index}]);\n"
            for index, step in enumerate(self.steps)
        )
        return f"""struct {self.name}Kernel : Kernel<{self.name}> {{
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {{
    const int candidate_count = {f"{member(self.rows)}.size()" if self.rows else "1"};
    if (part.is_first && !clear(team, selections, candidate_count, part.line_count)) return Outcome::overflow;
{flags}{decisions}    return Outcome::done;
  }}
}};

void {self.name}::launch(const Launch& where) const {{ launch_kernel<{self.name}Kernel>(*this, where); }}

"""

    def _decision(self, index: int, line: Line) -> str:
        gate = " && ".join(f"has_{step.name}" for step in _needs(line))
        terms = "".join(f",\n             [&]([[maybe_unused]] Ints row) {{ return {term}; }}" for term in line.terms)
        seed = f"prescale_seed({string(line.name + '_pre')})"
        return f"""    if ({gate or "true"}) {{
      const auto& settings = line_{index};
      constexpr std::uint32_t seed = {seed};
      const Line line{{settings.number, {{settings.place, part.line_count}}, seed, {line.at_least}}};
      decide(team, event, event_bits, selections, line, settings.prescale, candidate_count{terms});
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
    int number;
    int place;
{members}  }} line_{index};
  WINNOW_VISIT(visitor.line({string(line.name)}, line_{index}.number, line_{index}.place){visits});
"""


def _is_full(lines: list[Line], line: Line) -> bool:
    together = [*lines, line]
    return (
        len(together) > _MAX_LINES
        or sum(len(it.properties) for it in together) > _MAX_THRESHOLDS
        or len({table for it in together for table in it.tables}) > _MAX_TABLES
    )


def parts_of(kernel: LineKernel, *, small: bool = False) -> list[Part]:
    """Small parts end where a line's name says, so that a new line moves no other part's ends."""
    groups: list[list[Line]] = []
    lines_in_part = _LINES_IN_SMALL_PART if len(kernel.lines) <= _MANY_LINES else _MAX_LINES
    for line in kernel.lines.values():
        starts_small_part = small and zlib.crc32(line.name.encode()) % lines_in_part == 0
        if not groups or starts_small_part or _is_full(groups[-1], line):
            groups.append([])
        groups[-1].append(line)
    name = kernel.step.algorithm.name
    suffixes = [f"From{group[0].name}" if index else "" for index, group in enumerate(groups)]
    return [Part(name + suffix, kernel.rows, group) for suffix, group in zip(suffixes, groups, strict=True)]
