"""What a candidate takes with it when it fires a line: where its parts are, its masses, and what was cut on."""

import contextlib
from dataclasses import dataclass, field

from .. import quantities
from ..errors import ConfigurationError
from ..expressions import Limit, Value
from ..graph.dataflow import Table
from .scope import Scope


@dataclass(frozen=True)
class Recorded:
    name: str
    code: str
    unit: str = ""
    is_whole: bool = False
    # Whether the selection reports have it as extra information. The others describe the objects themselves.
    is_extra: bool = False


@dataclass
class Node:
    """A candidate or one of its parts. The numbers are places among the recorded values."""

    kind: str  # "track", "photon", "vertex", "event" or "other"
    table: Table | None
    row: int
    values: list[int] = field(default_factory=list)  # a vertex's x, y, z and χ², or a photon's momentum
    children: list["Node"] = field(default_factory=list)

    def tables_of(self, kind: str) -> list[Table]:
        own = [self.table] if self.kind == kind and self.table else []
        return own + [table for child in self.children for table in child.tables_of(kind)]


class Record:
    def __init__(self, scope: Scope, limits: list[Limit]) -> None:
        self.values: list[Recorded] = []
        self.tree = self._describe(scope, "")
        self.place_of_threshold: dict[str, int] = {}
        for limit in limits:
            self.place_of_threshold[limit.threshold] = self._add_quantity(scope, limit.value)
            for mass in limit.value.masses:
                self._add_quantity(scope, mass)
        for value in (quantities.px, quantities.py, quantities.pz, quantities.charge):
            # Not every kind of candidate has them.
            with contextlib.suppress(ConfigurationError):
                if all(known.name != value.name for known in self.values):
                    self._add(value.name, value.code(scope), value.dimension.unit, is_whole=value is quantities.charge)

    def _add_quantity(self, scope: Scope, value: Value) -> int:
        return self._add(value.name, value.code(scope), value.dimension.unit, is_extra=True)

    def _add(self, name: str, code: str, unit: str = "", *, is_whole: bool = False, is_extra: bool = False) -> int:
        for place, known in enumerate(self.values):
            if known.code == code:
                return place
        names = {known.name for known in self.values}
        unused = next(it for it in (name, *(f"{name}_{n}" for n in range(2, len(names) + 3))) if it not in names)
        self.values.append(Recorded(unused, code, unit, is_whole, is_extra))
        return len(self.values) - 1

    def _add_axes(self, prefix: str, code: str, unit: str) -> list[int]:
        return [self._add(f"{prefix}{axis}", f"{code}.{axis}", unit) for axis in "xyz"]

    def _describe(self, scope: Scope, prefix: str) -> Node:
        if scope.table and scope.table.type.is_of_event:
            return Node("event", None, -1)
        is_particle = scope.kind in ("particle", "decay", "combination")
        if is_particle:
            self._add(f"{prefix}pid", f"quantity::pid({scope.read_own()}, {scope.row})", is_whole=True)
        if source := scope.source():
            return self._describe(source, prefix)

        name = scope.kind if scope.kind in ("track", "photon") else "row"
        row = self._add(f"{prefix}{name}", f"to_float({scope.row})", is_whole=True)
        node = Node("vertex" if scope.has_parts or is_particle else name.replace("row", "other"), scope.table, row)
        if is_particle:
            self._add(f"{prefix}mass", f"quantity::body({scope.read_own()}, {scope.row}).mass", "MeV", is_extra=True)
        if is_particle or scope.kind == "photon":
            momentum = self._add_axes(f"{prefix}p", f"quantity::momentum({scope.read_own()}, {scope.row})", "MeV")
            node.values = [] if is_particle else momentum
        if scope.kind in ("two_track", "decay"):
            arguments = f"{scope.read_own()}, {scope.row}"
            node.values = self._add_axes(prefix, f"quantity::position({arguments})", "mm")
            node.values.append(self._add(f"{prefix}vertex_chi2", f"quantity::vertex_chi2({arguments})"))
        for place, part in enumerate(scope.parts("") if scope.has_parts else []):
            word = f"child_{place}" if is_particle else ("first", "second")[place]
            node.children.append(self._describe(part, f"{prefix}{word}_"))
        return node
