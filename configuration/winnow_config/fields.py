"""The tables and properties that an algorithm declares."""

from dataclasses import dataclass
from typing import Literal

from .errors import ConfigurationError
from .units import Measure

Scalar = bool | int | float

LARGEST_FLOAT = 3.4028235e38
LARGEST_INT = 2**31 - 1


@dataclass(frozen=True)
class TableField:
    name: str
    role: Literal["input", "optional_input", "output", "workspace"]
    type: str
    detector: str | None = None  # set only for raw banks
    columns: tuple[str, ...] = ()

    @property
    def is_input(self) -> bool:
        return self.role in ("input", "optional_input")


@dataclass(frozen=True)
class PropertyField:
    name: str
    type: Literal["float", "int", "bool"]
    default: Scalar
    unit: str
    help: str
    low: float = -LARGEST_FLOAT
    high: float = LARGEST_FLOAT

    def checked(self, value: object, owner: str) -> Scalar:
        """Checks `value` against the type, unit and range of this property of `owner`, and returns it as stored."""
        what = f"{owner}: {self.name}"
        if isinstance(value, Measure):
            if value.dimension.unit != self.unit:
                wanted = f"is in {self.unit}" if self.unit else "has no unit"
                raise ConfigurationError(f"{what} {wanted}, so it cannot be {value}")
            value = value.value

        accepted = {"bool": (bool,), "int": (int,), "float": (int, float)}[self.type]
        if not isinstance(value, int | float) or type(value) not in accepted:
            raise ConfigurationError(f"{what} must be of type {self.type}, not {value!r}")
        if self.type == "bool":
            return value

        largest = LARGEST_INT if self.type == "int" else LARGEST_FLOAT
        low, high = max(self.low, -largest), min(self.high, largest)
        if not low <= value <= high:
            raise ConfigurationError(f"{what} must be from {low:g} to {high:g}, not {value}")
        return float(value) if self.type == "float" else value
