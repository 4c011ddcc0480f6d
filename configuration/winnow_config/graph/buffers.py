"""Gives each table of a schedule a buffer, with its name and its lifetime."""

from collections import Counter
from dataclasses import dataclass

from .dataflow import Step, Table
from .fields import TableField


@dataclass
class Buffer:
    index: int
    name: str
    field: TableField
    first_step: int
    last_step: int


def plan_buffers(steps: list[Step]) -> tuple[list[Buffer], dict[Step, list[Buffer]]]:
    """All buffers, and those of each step in the order of its tables."""
    output_names = Counter(field.name for step in steps for field in step.algorithm.tables if field.role == "output")
    buffers: dict[Table | str, Buffer] = {}
    of_step: dict[Step, list[Buffer]] = {step: [] for step in steps}

    for position, step in enumerate(steps):
        inputs = dict(step.inputs)
        for field in step.algorithm.tables:
            # An optional input that is not connected gets a buffer of its own, which never has rows.
            key = field.type.detector or inputs.get(field) or Table(step, field)
            if key not in buffers:
                if field.type.detector:
                    name, first_step = f"{field.type.detector.lower()}_banks", 0
                elif field.role == "output" and output_names[field.name] == 1:
                    name, first_step = field.name, position
                else:
                    name, first_step = f"{step.name}.{field.name}", position
                buffers[key] = Buffer(len(buffers), name, field, first_step, position)
            buffers[key].last_step = position
            of_step[step].append(buffers[key])
    return list(buffers.values()), of_step
