"""The tables and properties that an algorithm declares."""

import re
from dataclasses import dataclass
from typing import Literal

from ..errors import ConfigurationError
from ..units import Measure

Scalar = bool | int | float

LARGEST_FLOAT = 3.4028235e38
LARGEST_INT = 2**31 - 1


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


@dataclass(frozen=True)
class TableType:
    """A table's columns, and its `TableInfo` of device/event_model/table.h."""

    name: str
    detector: str = ""  # set only for raw banks
    columns: tuple[str, ...] = ()  # all of them
    numbers: tuple[str, ...] = ()  # the columns with one number in each row, which a line can read
    exported: tuple[str, ...] = ()  # the public names of those that a product offers
    product: str = ""
    links_into: str = ""
    candidate: str = ""
    parts: str = ""
    is_of_event: bool = False

    @property
    def kind(self) -> str:
        """What one of its rows is called as a candidate."""
        return self.candidate or snake_case(self.name)


@dataclass(frozen=True)
class Relations:
    """What a table's rows are to the algorithm's other tables. Those are named as TABLE, or as TABLE.LINK."""

    is_stated: bool = False
    follows: str = ""
    links: tuple[tuple[str, str], ...] = ()  # a column, and the table that it points into

    @staticmethod
    def parse(text: str, owner: str) -> "Relations":
        text = re.sub(r"\s", "", text)
        follows, links = r"follows\(([\w.]+)\)", r"links\((\w+),([\w.]+)\)"
        followed = re.findall(follows, text)
        if re.sub(rf"{follows}|{links}|own_rows|,", "", text) or len(followed) > 1:
            raise ConfigurationError(
                f"{owner}: a table takes own_rows or one follows(TABLE), and links(COLUMN, TABLE), not {text}"
            )
        return Relations(bool(text), "".join(followed), tuple(re.findall(links, text)))


@dataclass(frozen=True)
class TableField:
    name: str
    role: Literal["input", "optional_input", "output", "workspace"]
    type: TableType
    relations: Relations = Relations()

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

    @property
    def default_text(self) -> str:
        return f"{self.default:g} {self.unit}".rstrip() if self.type == "float" else str(self.default)

    def checked(self, value: object, owner: str) -> Scalar:
        """`value` as this property of `owner` holds it."""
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
