"""Writes a kernel of lines as an algorithm like any other."""

from .cpp import mask, member, number, string
from .dataflow import Step
from .line_kernels import LineKernel
from .lines import Line

KERNEL_HEADERS = [
    "device/kernel/kernel.h",
    "device/selections/displaced_track_curve.h",
    "device/particles/event_quantities.h",
    "device/selections/line.h",
    "device/particles/photon_quantities.h",
    "device/particles/track_quantities.h",
    "device/particles/vertex_quantities.h",
]


def _settings(index: int, line: Line) -> str:
    members = "".join(f"    float {field.name} = {number(field.default)};\n" for field in line.properties)
    visits = ";".join(
        f"\n    visitor.property({string(f'{line.name}.{field.name}')}, line_{index}.{field.name},"
        f" {string(field.unit)}, {string(field.help)}, Range{{{number(field.low)}, {number(field.high)}}})"
        for field in line.properties
    )
    return f"\n  struct {{\n{members}  }} line_{index};\n  WINNOW_VISIT({visits});\n"


def declaration(kernel: LineKernel) -> str:
    algorithm = kernel.step.algorithm
    tables = "".join(f"  WINNOW_{field.role.upper()}({field.type}, {field.name});\n" for field in algorithm.tables)
    settings = "".join(_settings(index, line) for index, line in kernel.lines.items())
    return f"""struct {algorithm.name} {{
  WINNOW_ALGORITHM({algorithm.name}, {string(algorithm.help)});
{tables}{settings}}};

"""


def _decision(index: int, kernel: LineKernel, order: list[Step]) -> str:
    line = kernel.lines[index]
    place = f"{{{list(kernel.lines).index(index)}, line_count}}"
    needs = mask(order, [*line.filters, *(table.producer for table in line.tables)])
    terms = "".join(f",\n             [&]([[maybe_unused]] Ints row) {{ return {term}; }}" for term in line.terms)
    return f"""    {{
      constexpr Line line{{{index}, {place}, {needs}, prescale_seed({string(line.name + "_pre")}), {line.at_least}}};
      const auto& settings = line_{index};
      decide(team, event, selections, line, settings.prescale, candidate_count{terms});
    }}
"""


def definition(kernel: LineKernel, order: list[Step]) -> str:
    name = kernel.step.algorithm.name
    candidate_count = f"{member(kernel.rows)}.size()" if kernel.rows else "1"
    decisions = "".join(_decision(index, kernel, order) for index in kernel.lines)
    return f"""struct {name}Kernel : Kernel<{name}> {{
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {{
    constexpr int line_count = {len(kernel.lines)};
    const int candidate_count = {candidate_count};
    if (!clear(team, selections, candidate_count, line_count)) return Outcome::overflow;
{decisions}    return Outcome::done;
  }}
}};

void {name}::launch(const Launch& where) const {{ launch_kernel<{name}Kernel>(*this, where); }}

"""
