"""Notes what a line's cut uses while the cut is turned into C++."""

from collections import Counter
from dataclasses import dataclass, field, replace

from . import cpp
from .candidates import Candidates, Kind
from .dataflow import Table
from .errors import ConfigurationError
from .fields import PropertyField
from .units import Measure


@dataclass(frozen=True)
class Scope:
    """Where in a line an expression stands. The scopes of one line share their lists."""

    candidates: Candidates
    kind: Kind
    row: str = "row"  # the C++ variable that holds the candidate
    prefix: str = ""  # goes into the names of thresholds, such as "both_"
    tables: list[Table] = field(default_factory=list)
    thresholds: list[PropertyField] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)

    def of_parts(self, prefix: str) -> "Scope":
        """The scope of the tracks of a vertex, or of the vertices or photons of a pair."""
        parts = {Kind.VERTEX_PAIR: (Kind.TWO_TRACK, "vertex"), Kind.DIPHOTON: (Kind.PHOTON, "photon")}
        kind, row = parts.get(self.kind, (Kind.TRACK, "track"))
        return replace(self, kind=kind, row=row, prefix=self.prefix + prefix)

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
