"""Units. Write `2 * GeV` or `15 * um`; the result knows that it is an energy, a length or a time."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimension:
    """Powers of energy, of length and of time."""

    energy: int = 0
    length: int = 0
    time: int = 0

    def __mul__(self, other: Dimension) -> Dimension:
        return Dimension(self.energy + other.energy, self.length + other.length, self.time + other.time)

    def __truediv__(self, other: Dimension) -> Dimension:
        return Dimension(self.energy - other.energy, self.length - other.length, self.time - other.time)

    @property
    def unit(self) -> str:
        """Such as `MeV`, `mm^2` or `1/MeV`; empty for a pure number."""

        def product(sign: int) -> str:
            powers = {"MeV": sign * self.energy, "mm": sign * self.length, "ps": sign * self.time}
            return " ".join(unit if n == 1 else f"{unit}^{n}" for unit, n in powers.items() if n > 0)

        return f"{product(1) or 1}/{product(-1)}" if product(-1) else product(1)


NUMBER = Dimension()
ENERGY = Dimension(energy=1)
LENGTH = Dimension(length=1)
TIME = Dimension(time=1)


@dataclass(frozen=True)
class Measure:
    """A constant, in MeV, mm and ps."""

    value: float
    dimension: Dimension = NUMBER

    def __mul__(self, other: Measure | float) -> Measure:
        if not isinstance(other, Measure | int | float):
            return NotImplemented
        other = as_measure(other)
        return Measure(self.value * other.value, self.dimension * other.dimension)

    __rmul__ = __mul__

    def __truediv__(self, other: Measure | float) -> Measure:
        if not isinstance(other, Measure | int | float):
            return NotImplemented
        other = as_measure(other)
        return Measure(self.value / other.value, self.dimension / other.dimension)

    def __rtruediv__(self, other: float) -> Measure:
        return Measure(other) / self

    def __add__(self, other: Measure) -> Measure:
        if not isinstance(other, Measure) or other.dimension != self.dimension:
            return NotImplemented
        return Measure(self.value + other.value, self.dimension)

    def __sub__(self, other: Measure) -> Measure:
        return self + -other if isinstance(other, Measure) else NotImplemented

    def __neg__(self) -> Measure:
        return Measure(-self.value, self.dimension)

    def __str__(self) -> str:
        return f"{self.value:g} {self.dimension.unit}".rstrip()


def as_measure(constant: Measure | float) -> Measure:
    return constant if isinstance(constant, Measure) else Measure(constant)


MeV = Measure(1.0, ENERGY)
GeV = 1e3 * MeV
mm = Measure(1.0, LENGTH)
um = 1e-3 * mm
ps = Measure(1.0, TIME)
fs = 1e-3 * ps
mrad = 1e-3
