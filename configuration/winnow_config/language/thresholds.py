"""Turns the constants that a cut compares with into properties."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ..errors import ConfigurationError
from ..graph.fields import PropertyField
from ..units import Measure
from . import cpp


@dataclass(frozen=True)
class Thresholds:
    """Those of one line or step. The copies for its parts share the list."""

    prefix: str = ""  # goes into the names, such as "both_"
    fields: list[PropertyField] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)

    def within(self, word: str) -> "Thresholds":
        return replace(self, prefix=f"{self.prefix}{word}_")

    def add(self, bound: str, quantity: str, value: Measure, help_text: str) -> str:
        """Makes a property, and gives its name, such as `min_pt`. One that comes again is numbered: `min_pt_2`."""
        name = f"{bound}_{self.prefix}{quantity}"
        self.uses[name] += 1
        if self.uses[name] > 1:
            name += f"_{self.uses[name]}"
        if any(name == other.name for other in self.fields):
            raise ConfigurationError(f"two thresholds are named {name}; rename a quantity with .named(...)")
        cpp.number(value.value)  # refuses what no float can hold
        self.fields.append(PropertyField(name, "float", float(value.value), value.dimension.unit, help_text))
        return name
