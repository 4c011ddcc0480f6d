"""Orders the steps that a sequence needs, and finds the filters that gate each."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import algorithms
from .dataflow import Step
from .errors import ConfigurationError
from .line_kernels import LineKernel, line_kernels
from .reports import selection_report_step
from .sequence import Sequence

# As in device/event_model/event_state.h and device/kernel/launch.h. The generated code asserts that they agree.
MAX_STEPS = 58
MAX_TABLES = 16


@dataclass(frozen=True)
class Schedule:
    steps: list[Step]
    gates: dict[Step, list[Step]]
    kernels: list[LineKernel]
    selection_reports: dict[Step, Step]  # the step that fills the selection reports, by the step of its kernel of lines


def _with_ancestors(steps: Iterable[Step]) -> list[Step]:
    """The steps and all that they read from, each once and after its producers."""
    ordered: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if step not in ordered:
            for _, table in step.inputs:
                visit(table.producer)
            ordered[step] = None

    for step in steps:
        visit(step)
    return list(ordered)


def _check(steps: list[Step], sequence: Sequence) -> None:
    named: dict[str, Step] = {}
    for step in steps:
        if (other := named.setdefault(step.name, step)) != step:
            raise ConfigurationError(
                f"two different steps, of {other.algorithm.name} and {step.algorithm.name}, are named {step.name};"
                " give one of them name=..."
            )
        if len(step.algorithm.tables) > MAX_TABLES:
            raise ConfigurationError(f"{step.algorithm.name} has more than {MAX_TABLES} tables")
    for line in sequence.lines:
        if line.name in named:
            raise ConfigurationError(f"the line {line.name} has the name of {named[line.name]!r}")
    if len(steps) > MAX_STEPS:
        raise ConfigurationError(f"a sequence has at most {MAX_STEPS} steps; {steps[MAX_STEPS]!r} is one too many")


def schedule(sequence: Sequence) -> Schedule:
    # Each requirement is a list of steps, and the filters that an event must pass for them to be wanted.
    requirements: list[tuple[list[Step], tuple[Step, ...]]] = [
        ([algorithms.DecodeOdin()], ()),
        ([table.producer for table in sequence.keep], sequence.event_cut),
        *(([table.producer for table in line.tables], line.filters) for line in sequence.lines),
    ]
    kernels = line_kernels(sequence.lines)

    # A filter runs as soon as its inputs exist, and the one that needs least goes first.
    filters = sorted(
        (step for _, wanted in requirements for step in wanted), key=lambda step: len(_with_ancestors([step]))
    )
    steps = _with_ancestors(
        [algorithms.DecodeOdin(), *filters, *(step for needed, _ in requirements for step in needed)]
    )
    selection_reports = {kernel.step: step for kernel in kernels if (step := selection_report_step(kernel))}
    steps += [*(kernel.step for kernel in kernels), *selection_reports.values()]
    _check(steps, sequence)

    shared: dict[Step, set[Step]] = {}
    for needed, its_filters in requirements:
        for step in _with_ancestors([*its_filters, *needed]):
            shared.setdefault(step, set(its_filters)).intersection_update(its_filters)
    for kernel in kernels:
        shared[kernel.step] = set.intersection(*(set(line.filters) for line in kernel.lines.values()))
    shared |= {gatherer: shared[step] for step, gatherer in selection_reports.items()}
    gates = {step: [earlier for earlier in steps[:i] if earlier in shared[step]] for i, step in enumerate(steps)}
    return Schedule(steps, gates, kernels, selection_reports)
