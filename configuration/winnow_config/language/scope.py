"""Notes which tables an expression reads while it is turned into C++."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..errors import ConfigurationError
from ..graph.dataflow import Table
from . import cpp
from .candidates import Candidates


@dataclass(frozen=True)
class Scope:
    """Where in a candidate an expression stands. The scopes of one line or step share their lists."""

    candidates: Candidates
    table: Table | None  # the candidates, or the parts of them that the expression is about; None in a workspace
    kind: str
    row: str = "row"  # in C++
    workspace: str = ""  # the C++ member that holds candidates which are still being made
    tables: list[Table] = field(default_factory=list)
    columns: list[tuple[Table, str]] = field(default_factory=list)  # those that are read by name

    @staticmethod
    def of(candidates: Candidates) -> Scope:
        return Scope(candidates, candidates.table, candidates.kind)

    def read(self, table: Table) -> str:
        if table not in self.tables:
            self.tables.append(table)
        return cpp.member(table)

    def read_own(self) -> str:
        return self.read(self.table) if self.table else self.workspace

    def read_type(self, table_type: str, quantity: str) -> str:
        if table_type == "Particles":
            return self.read_own()
        if table_type not in self.candidates.tables:
            raise ConfigurationError(f"{quantity} needs {table_type}; add that table to the line's Candidates")
        return self.read(self.candidates.tables[table_type])

    def _child(self, candidates: Candidates, place: int) -> Scope:
        row = f"gather({self.read_own()}.child[{place}], {self.row})"
        return replace(self, candidates=candidates, table=candidates.table, kind=candidates.kind, row=row, workspace="")

    def source(self) -> Scope | None:
        """The track or photon that a particle stands for."""
        return self._child(self.candidates.source, 0) if self.candidates.source else None

    def pair(self, word: str) -> tuple[str, Scope]:
        """The link to a candidate's two parts in one table, and their scope, whose row is still to be given."""
        parts = self.table.link(self.table.type.parts) if self.table else None
        if self.table is None or parts is None:
            raise ConfigurationError(f"{word}(...) belongs to two_track candidates, not to {self.kind} ones")
        return f"{self.read_own()}.{self.table.type.parts}", replace(self, table=parts, kind=parts.type.kind)

    @property
    def has_parts(self) -> bool:
        return bool(self.candidates.children or (self.table and self.table.link(self.table.type.parts)))

    def parts(self, word: str) -> list[Scope]:
        """The scopes of a decay's children, or of the two tracks of a vertex and the like."""
        if self.candidates.children:
            return [self._child(child, place) for place, child in enumerate(self.candidates.children)]
        link, inner = self.pair(word)
        return [replace(inner, row=f"gather({link}[{place}], {self.row})") for place in range(2)]
