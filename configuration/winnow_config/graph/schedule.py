"""Orders the steps that a sequence needs, and finds the filters that gate each."""

from dataclasses import dataclass

from .. import algorithms
from ..errors import ConfigurationError
from .dataflow import Step, Table, with_ancestors
from .line_kernels import LineKernel, line_kernels
from .reports import report_step
from .sequence import Sequence


@dataclass(frozen=True)
class Schedule:
    steps: list[Step]
    gates: dict[Step, list[Step]]
    kernels: list[LineKernel]
    reports: dict[Table, Step]  # the step that gathers some fitted tracks for the selection reports


def _check(steps: list[Step], sequence: Sequence) -> None:
    named: dict[str, Step] = {}
    for step in steps:
        if (other := named.setdefault(step.name, step)) != step:
            algorithms_text = "" if step.algorithm.code else f", of {other.algorithm.name} and {step.algorithm.name},"
            raise ConfigurationError(
                f"two different steps{algorithms_text} are named {step.name};"
                " use the same step twice, or give one of them name=..."
            )
    for line in sequence.deciding_lines:
        if line.name in named:
            raise ConfigurationError(f"the line {line.name} has the name of {named[line.name]!r}")


def schedule(sequence: Sequence) -> Schedule:
    # Each requirement is a list of steps, and the filters that an event must pass for them to be wanted.
    requirements: list[tuple[list[Step], tuple[Step, ...]]] = [
        ([algorithms.DecodeOdin()], ()),
        ([table.producer for table in sequence.keep], sequence.event_cut),
        *(([*(table.producer for table in line.tables), *line.filters], line.gates) for line in sequence.lines),
        ([table.producer for tables in sequence.outputs.values() for table in tables], sequence.event_cut),
        *(([table.producer for _, table in line.step.inputs], line.gates) for line in sequence.histogram_lines),
    ]
    kernels = line_kernels(sequence.deciding_lines)

    # A filter runs as soon as its inputs exist, and the one that needs least goes first.
    filters = sorted(
        (step for _, wanted in requirements for step in wanted), key=lambda step: len(with_ancestors([step]))
    )
    steps = with_ancestors(
        [algorithms.DecodeOdin(), *filters, *(step for needed, _ in requirements for step in needed)]
    )
    reported = (table for line in sequence.deciding_lines for table in line.record.tree.tables_of("track"))
    reports = {table: report_step(table) for table in reported}
    steps += [line.step for line in sequence.histogram_lines]
    steps += [*(kernel.step for kernel in kernels), *reports.values()]
    _check(steps, sequence)

    shared: dict[Step, set[Step]] = {}
    for needed, its_filters in requirements:
        for step in with_ancestors([*its_filters, *needed]):
            shared.setdefault(step, set(its_filters)).intersection_update(its_filters)
    for kernel in kernels:
        shared[kernel.step] = set.intersection(*(set(line.gates) for line in kernel.lines.values()))
    shared |= {line.step: set(line.filters) for line in sequence.histogram_lines}
    shared |= {step: set() for step in reports.values()}
    gates = {step: [earlier for earlier in steps[:i] if earlier in shared[step]] for i, step in enumerate(steps)}
    return Schedule(steps, gates, kernels, reports)
