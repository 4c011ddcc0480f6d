"""Notes what a line's cut uses while the cut is turned into C++."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ..errors import ConfigurationError
from ..graph.dataflow import Table
from ..graph.fields import PropertyField
from ..units import Measure
from . import cpp
from .candidates import Candidates


@dataclass(frozen=True)
class Scope:
    """Where in a line an expression stands. The scopes of one line share their lists."""

    candidates: Candidates
    table: Table  # the candidates, or the parts of them that the expression is about
    row: str = "row"  # the C++ variable that holds the candidate
    prefix: str = ""  # goes into the names of thresholds, such as "both_"
    tables: list[Table] = field(default_factory=list)
    columns: list[tuple[Table, str]] = field(default_factory=list)  # those that are read by name
    thresholds: list[PropertyField] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)

    @property
    def kind(self) -> str:
        return self.table.type.kind

    def of_parts(self, word: str) -> "Scope":
        """The scope of a candidate's two parts, such as the tracks of a vertex."""
        parts = self.table.link(self.table.type.parts)
        if parts is None:
            raise ConfigurationError(f"{word}(...) belongs to two_track candidates, not to {self.kind} ones")
        return replace(self, table=parts, row=f"{self.row}_part", prefix=f"{self.prefix}{word}_")

    def read(self, table: Table) -> str:
        if table not in self.tables:
            self.tables.append(table)
        return cpp.member(table)

    def read_type(self, table_type: str, quantity: str) -> str:
        if table_type not in self.candidates.tables:
            raise ConfigurationError(f"{quantity} needs {table_type}; add that table to the line's Candidates")
        return self.read(self.candidates.tables[table_type])

    def threshold(self, bound: str, quantity: str, value: Measure, help_text: str) -> str:
        """Makes a property, such as `min_pt`. A name that comes again is numbered: `min_pt_2`."""
        name = f"{bound}_{self.prefix}{quantity}"
        self.uses[name] += 1
        if self.uses[name] > 1:
            name += f"_{self.uses[name]}"
        if any(name == other.name for other in self.thresholds):
            raise ConfigurationError(f"two thresholds are named {name}; rename a quantity with .named(...)")
        cpp.number(value.value)  # refuses what no float can hold
        self.thresholds.append(PropertyField(name, "float", float(value.value), value.dimension.unit, help_text))
        return f"settings.{name}"
