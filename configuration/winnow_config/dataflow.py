"""Algorithms, connected by their data. Steps are values: the same call made twice is one step."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, cached_property

from .errors import ConfigurationError, check_name, suggestion
from .fields import PropertyField, Scalar, TableField


@dataclass(frozen=True, repr=False)
class Algorithm:
    """What a C++ algorithm declares. Calling it makes a step."""

    name: str
    header: str
    help: str
    is_filter: bool
    tables: tuple[TableField, ...]
    properties: tuple[PropertyField, ...]

    def __call__(self, *tables: Table | None, name: str | None = None, **arguments: object) -> Step:
        """Takes the inputs, in their order or by name, and properties by name. Raw banks connect themselves."""
        if name is None:
            name = re.sub(r"(?<!^)(?=[A-Z])", "_", self.name).lower()
        check_name(name, f"a step of {self.name}")

        inputs = {field.name: field for field in self.tables if field.is_input and not field.detector}
        if len(tables) > len(inputs):
            raise ConfigurationError(f"{self.name} takes {len(inputs)} input(s), not {len(tables)}")
        for key, table in zip(inputs, tables, strict=False):
            if key in arguments:
                raise ConfigurationError(f"{self.name}: the input {key} is given twice")
            arguments[key] = table

        known = [*inputs, *(field.name for field in self.properties)]
        for key in arguments:
            if key not in known:
                raise ConfigurationError(f"{self.name} has no input or property {key}; {suggestion(key, known)}")

        connected = tuple(
            (field, checked_input(self.name, field, arguments.get(key)))
            for key, field in inputs.items()
            if field.role == "input" or arguments.get(key) is not None
        )
        values = tuple(
            (field.name, field.checked(arguments.get(field.name, field.default), self.name))
            for field in self.properties
        )
        return _first_equal(Step(self, name, connected, values))

    def __repr__(self) -> str:
        return f"the algorithm {self.name}"


@dataclass(frozen=True, repr=False)
class Step:
    """An algorithm with its inputs and the values of its properties. Its outputs are its attributes."""

    algorithm: Algorithm
    name: str
    inputs: tuple[tuple[TableField, Table], ...]
    values: tuple[tuple[str, Scalar], ...]

    @cached_property
    def _hash(self) -> int:
        return hash((self.algorithm.name, self.name, self.inputs, self.values))

    def __hash__(self) -> int:
        return self._hash

    def __getattr__(self, name: str) -> Table:
        if name.startswith("_"):
            raise AttributeError(name)
        outputs = {field.name: field for field in self.algorithm.tables if field.role == "output"}
        if name not in outputs:
            raise ConfigurationError(f"{self.algorithm.name} has no output {name}; {suggestion(name, outputs)}")
        return Table(self, outputs[name])

    def __repr__(self) -> str:
        return f"the step {self.name} ({self.algorithm.name})"


@dataclass(frozen=True, repr=False)
class Table:
    """A table that a step writes."""

    producer: Step
    field: TableField

    def __repr__(self) -> str:
        return f"the {self.field.type} of {self.producer.algorithm.name}"


@cache
def _first_equal(step: Step) -> Step:
    """The first step made that equals this one.

    Without this and the cached hash, comparing two steps would walk every path through their ancestors.
    """
    return step


def checked_input(owner: str, field: TableField, given: object) -> Table:
    if given is None:
        raise ConfigurationError(f"{owner}: the input {field.name} ({field.type}) is missing")
    if not isinstance(given, Table) or given.field.type != field.type:
        hint = "; take one of its outputs" if isinstance(given, Step) else ""
        raise ConfigurationError(f"{owner}: the input {field.name} must be {field.type}, not {given!r}{hint}")
    return given


def checked_filter(owner: str, given: object) -> Step:
    if not isinstance(given, Step) or not given.algorithm.is_filter:
        raise ConfigurationError(f"{owner}: {given!r} is not a step that filters")
    return given
