"""Algorithms, connected by their data. Steps are values: the same call made twice is one step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import ConfigurationError, check_name, suggestion
from .fields import PropertyField, Scalar, TableField, TableType, snake_case


@dataclass(frozen=True)
class GeneratedCode:
    """The C++ of an algorithm that a sequence has written."""

    declaration: str
    definition: str
    kernel_headers: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Algorithm:
    """What a C++ algorithm declares. Calling it makes a step."""

    name: str
    header: str
    help: str
    is_filter: bool
    tables: tuple[TableField, ...]
    properties: tuple[PropertyField, ...]
    networks: tuple[str, ...] = ()
    source: str = ""  # set only for a user's algorithm, which is compiled with the sequence
    code: GeneratedCode | None = None
    columns_read: tuple[tuple[Table, str], ...] = ()  # those that its generated code reads by name
    weights_folder: str = ""  # where the weights of its networks lie, unless they are winnow's own
    cuts: tuple[str, ...] = ()  # those of its generated code, with each threshold's name in braces

    def __post_init__(self) -> None:
        # help() shows an object's own docstring.
        object.__setattr__(self, "__doc__", self._manual())

    def _manual(self) -> str:
        def listed(*roles: str) -> list[str]:
            return [
                f"{it.name}: {it.type.name}{', optional' * (it.role == 'optional_input')}"
                for it in self.tables
                if it.role in roles and not it.type.detector
            ]

        sections = {
            "Inputs, in this order or by name": listed("input", "optional_input"),
            "Outputs, as attributes of the step": listed("output"),
            "Properties": [f"{it.name} = {it.default_text}: {it.help}" for it in self.properties],
        }
        return "\n\n".join(
            [self.help, *("\n    ".join([f"{title}:", *rows]) for title, rows in sections.items() if rows)]
        )

    def __call__(self, *tables: Table | None, name: str | None = None, **arguments: object) -> Step:
        """Takes the inputs, in their order or by name, and properties by name. Raw banks connect themselves."""
        if name is None:
            name = snake_case(self.name)
        check_name(name, f"a step of {self.name}")

        inputs = {field.name: field for field in self.tables if field.is_input and not field.type.detector}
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
        step = Step(self, name, connected, values)
        step.check_inputs()
        return first_equal(step)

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

    @property
    def has_usual_name(self) -> bool:
        return self.name == snake_case(self.algorithm.name)

    @property
    def outputs(self) -> list[Table]:
        return [Table(self, field) for field in self.algorithm.tables if field.role == "output"]

    def resolve(self, reference: str) -> Table | None:
        """The table that a relation names, or None if it goes through an optional input that is not connected."""
        name, _, link = reference.partition(".")
        tables = {field.name: table for field, table in self.inputs} | {it.field.name: it for it in self.outputs}
        table = tables.get(name)
        return table.link(link) if table and link else table

    def check_inputs(self) -> None:
        """The relations that an algorithm states of its inputs are what its kernel relies on."""
        for field, table in self.inputs:
            wanted = self.resolve(field.relations.follows)
            if wanted and not table.may_follow(wanted):
                raise ConfigurationError(f"{self.algorithm.name}: the input {field.name}: {table.mismatch(wanted)}")
            for column, reference in field.relations.links:
                actual, wanted = table.link(column), self.resolve(reference)
                if actual and wanted and not wanted.may_follow(actual):
                    raise ConfigurationError(
                        f"{self.algorithm.name}: the input {field.name}: {table.wrong_link(column, wanted)}"
                    )

    def __repr__(self) -> str:
        return f"the step {self.name} ({self.algorithm.name})"


@dataclass(frozen=True, repr=False)
class Table:
    """A table that a step writes."""

    producer: Step
    field: TableField

    @property
    def type(self) -> TableType:
        return self.field.type

    @cached_property
    def rows(self) -> Table:
        """The table that decides what its rows are: itself, unless it follows another."""
        followed = self.producer.resolve(self.field.relations.follows)
        return followed.rows if followed else self

    @cached_property
    def links(self) -> dict[str, Table]:
        """The table that each of its own link columns points into."""
        targets = {column: self.producer.resolve(reference) for column, reference in self.field.relations.links}
        return {column: target for column, target in targets.items() if target}

    def link(self, column: str) -> Table | None:
        return self.links.get(column) or self.rows.links.get(column)

    def may_follow(self, other: Table) -> bool:
        """An output of a built-in algorithm that states nothing about its rows is taken at its user's word."""
        return self.rows == other.rows or not self.rows.field.relations.is_stated

    def mismatch(self, other: Table) -> str:
        own = "has rows of its own" if self.rows == self else f"has the rows of {self.rows!r}"
        return f"{self!r} {own}, not those of {other!r}"

    def wrong_link(self, column: str, other: Table) -> str:
        return f"the column {column} of {self!r} points into {self.link(column)!r}, not into {other!r}"

    def __repr__(self) -> str:
        step = self.producer
        return f"the {self.type.name} of {step.algorithm.name if step.has_usual_name else step.name}"


def with_ancestors(steps: Iterable[Step]) -> list[Step]:
    """The steps and all that they read from, each once and after its producers."""
    ordered: dict[Step, None] = {}
    # A stack, since a chain of steps may be deeper than Python's recursion.
    waiting = list(steps)[::-1]
    while waiting:
        missing = [table.producer for _, table in waiting[-1].inputs if table.producer not in ordered]
        if missing:
            waiting.append(missing[0])
        else:
            ordered.setdefault(waiting.pop())
    return list(ordered)


@cache
def first_equal(step: Step) -> Step:
    """Without this and the kept hash, comparing two steps would walk every path through their ancestors."""
    return step


def checked_input(owner: str, field: TableField, given: object) -> Table:
    if given is None:
        raise ConfigurationError(f"{owner}: the input {field.name} ({field.type.name}) is missing")
    if not isinstance(given, Table) or given.type.name != field.type.name:
        hint = "; take one of its outputs" if isinstance(given, Step) else ""
        raise ConfigurationError(f"{owner}: the input {field.name} must be {field.type.name}, not {given!r}{hint}")
    return given


def checked_filter(owner: str, given: object) -> Step:
    if not isinstance(given, Step) or not given.algorithm.is_filter:
        raise ConfigurationError(f"{owner}: {given!r} is not a step that filters")
    return given
