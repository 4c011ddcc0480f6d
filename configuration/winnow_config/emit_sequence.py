"""Writes the C++ that fills in the `Sequence` of stream/sequence.h, and the JSON of its properties."""

import hashlib
import json
from collections.abc import Iterable

from .buffers import Buffer, plan_buffers
from .candidates import Kind
from .cpp import BANNER, includes, mask, string
from .dataflow import Step, Table
from .emit_lines import KERNEL_HEADERS, declaration, definition
from .line_kernels import LineKernel
from .schedule import MAX_STEPS, MAX_TABLES, Schedule, schedule
from .sequence import ERROR_LINE, MAX_LINES, Sequence


def _buffer(buffer: Buffer) -> str:
    name, field = string(buffer.name), buffer.field
    if field.detector:
        return f"banks_buffer({name}, Detector::{field.detector.lower()}, {buffer.last_step})"
    kind = "output" if field.role == "output" else "workspace"
    return f"table_buffer<{field.type}>({name}, Buffer::Kind::{kind}, {buffer.first_step}, {buffer.last_step})"


def _step(plan: Schedule, step: Step, buffers: list[Buffer]) -> str:
    producers = [table.producer for field, table in step.inputs if field.role == "input"]
    detectors = [field.detector for field in step.algorithm.tables if field.detector and field.role == "input"]
    needs = mask(plan.steps, producers + plan.gates[step], detectors)
    indices = ", ".join(str(buffer.index) for buffer in buffers)
    wiring = f"{{.step = {plan.steps.index(step)}, .needs = {needs}, .buffers = {{{indices}}}}}"
    return f"make_step<{step.algorithm.name}>({string(step.name)}, {wiring})"


def _line_group(kernel: LineKernel, selection_report: Step | None, buffers_of: dict[Step, list[Buffer]]) -> str:
    def index(table: Table | None) -> str:
        if table is None:
            return "none"
        return str(buffers_of[table.producer][table.producer.algorithm.tables.index(table.field)].index)

    return (
        f"{{.lines = {{{', '.join(map(str, kernel.lines))}}}, .selections = {index(kernel.step.selections)},"
        f" .candidates = {index(kernel.rows)}, .vertices = {index(kernel.source(Kind.TWO_TRACK))},"
        f" .tracks = {index(kernel.source(Kind.TRACK) or kernel.source(Kind.VELO_TRACK))},"
        f" .reported = {index(selection_report.candidates if selection_report else None)}}}"
    )


def _properties_json(plan: Schedule) -> str:
    values = {f"{step.name}.{name}": value for step in plan.steps for name, value in step.values}
    for kernel in plan.kernels:
        values |= {f"{line.name}.{p.name}": p.default for line in kernel.lines.values() for p in line.properties}
    return json.dumps({"format_version": 1, "properties": values}, indent=2) + "\n"


def _statements(target: str, items: Iterable[str]) -> str:
    return "".join(f"  sequence.{target}.push_back({item});\n" for item in items)


def _file(name: str, headers: Iterable[str], body: str, preamble: str = "") -> str:
    scope = f"namespace winnow::{name}_sequence"
    return f"{BANNER}{preamble}{includes(headers)}\n{scope} {{\n\n{body}}}  // {scope}\n"


def _make(name: str, help_text: str, sequence: Sequence, plan: Schedule, kernels: str) -> str:
    buffers, buffers_of = plan_buffers(plan.steps)
    lines = [ERROR_LINE, *(line.name for line in sequence.lines)]
    groups = (_line_group(kernel, plan.selection_reports.get(kernel.step), buffers_of) for kernel in plan.kernels)
    wiring = f"""\
{_statements("buffers", map(_buffer, buffers))}
{_statements("steps", (_step(plan, step, buffers_of[step]) for step in plan.steps))}
{_statements("line_groups", groups)}
  sequence.lines = {{{", ".join(map(string, lines))}}};
  sequence.event_cut = {mask(plan.steps, sequence.event_cut)};"""
    return f"""\
static_assert(max_steps == {MAX_STEPS} && Wiring::max_tables == {MAX_TABLES} && max_lines == {MAX_LINES});

Sequence make() {{
  Sequence sequence{{}};
  sequence.name = {string(name)};
  sequence.help = {string(help_text)};

{wiring}
  sequence.tuned_in = {{{", ".join(map(string, ["", *(line.tuned_in for line in sequence.lines)]))}}};
  sequence.structure = "{hashlib.sha256((wiring + kernels).encode()).hexdigest()[:16]}";
  sequence.properties_json = R"({_properties_json(plan)})";
  return sequence;
}}

"""


def sequence_files(name: str, help_text: str, sequence: Sequence) -> dict[str, str]:
    """The text of each file of one sequence, by its path. Only NAME.lines.cpp holds device code."""
    plan = schedule(sequence)
    stem = f"sequences/{name}"
    headers = [step.algorithm.header for step in plan.steps]
    declarations = "".join(map(declaration, plan.kernels)) + "Sequence make();\n\n"
    kernels = "".join(definition(kernel, plan.steps) for kernel in plan.kernels)
    maker = _make(name, help_text, sequence, plan, kernels)
    preamble = "#pragma once\n\nnamespace winnow {\nstruct Sequence;\n}\n\n"
    return {
        f"{stem}.h": _file(name, headers, declarations, preamble),
        f"{stem}.cpp": _file(name, [f"{stem}.h", "stream/sequence.h"], maker),
        f"{stem}.lines.cpp": _file(name, [f"{stem}.h", *KERNEL_HEADERS], kernels) if kernels else BANNER,
        f"{stem}.json": _properties_json(plan),
    }


def registry_file(names: Iterable[str]) -> dict[str, str]:
    """The definition of `compiled_sequences()`."""
    names = sorted(names)
    declarations = "".join(f"namespace {name}_sequence {{\nSequence make();\n}}\n" for name in names)
    source = f"""{BANNER}#include "stream/sequence.h"

namespace winnow {{

{declarations}
std::vector<Sequence> compiled_sequences() {{
  return {{{", ".join(f"{name}_sequence::make()" for name in names)}}};
}}

}}  // namespace winnow
"""
    return {"compiled_sequences.cpp": source}
