"""The algebra of lines: comparing a `Value` gives a `Cut`, and cuts combine with &, | and ~."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from .errors import ConfigurationError, check_name
from .language import cpp
from .language.scope import Scope
from .units import Dimension, Measure, as_measure

Code = Callable[[Scope], str]
Constant = Measure | float


def _needs_parentheses(*_: object) -> NoReturn:
    raise ConfigurationError("& and | join cuts; put each comparison in parentheses: (pt > 2 * GeV) & (eta < 5)")


class Cut:
    """Holds for a candidate if all its terms do. They are tried from left to right."""

    def __init__(self, *terms: Code) -> None:
        self.terms = terms

    def code(self, scope: Scope) -> str:
        return f"({' && '.join(term(scope) for term in self.terms) or 'Mask{true}'})"

    def __and__(self, other: Cut) -> Cut:
        if not isinstance(other, Cut):
            _needs_parentheses()
        return Cut(*self.terms, *other.terms)

    def __or__(self, other: Cut) -> Cut:
        if not isinstance(other, Cut):
            _needs_parentheses()
        return Cut(lambda scope: f"({self.code(scope)} || {other.code(scope)})")

    def __invert__(self) -> Cut:
        return Cut(lambda scope: f"!{self.code(scope)}")

    __rand__ = __ror__ = _needs_parentheses

    def __bool__(self) -> NoReturn:
        raise ConfigurationError(
            "join cuts with &, | and ~, not with and, or and not; and write a < x < b as x.between(a, b)"
        )

    def __repr__(self) -> str:
        return "a cut"


class Value:
    """A number that each candidate has. Its name goes into those of its thresholds."""

    def __init__(self, name: str, dimension: Dimension, code: Code) -> None:
        self.name = name
        self.dimension = dimension
        self.code = code

    def named(self, name: str) -> Value:
        check_name(name, "a quantity")
        return Value(name, self.dimension, self.code)

    def between(self, low: Constant, high: Constant) -> Cut:
        """A cut that holds for low < value < high."""
        return (self > low) & (self < high)

    def bound(self, constant: Constant) -> Measure:
        """`constant` as a threshold on this value. It must have the same unit, though zero needs none."""
        measure = _measure(constant)
        if measure != Measure(0):
            self._check_dimension(measure)
        return Measure(measure.value, self.dimension)

    def _check_dimension(self, other: Value | Measure) -> None:
        if other.dimension != self.dimension:
            raise ConfigurationError(f"the units of {self} and {other} differ")

    def _compare(self, operator: str, bound: str, other: Value | Constant) -> Cut:
        if isinstance(other, Value):
            self._check_dimension(other)
            return Cut(lambda scope: f"({self.code(scope)} {operator} {other.code(scope)})")
        limit = self.bound(other)

        def code(scope: Scope) -> str:
            help_text = f"The threshold in: {scope.prefix}{self.name} {operator} threshold"
            return f"({self.code(scope)} {operator} {scope.threshold(bound, self.name, limit, help_text)})"

        return Cut(code)

    def __lt__(self, other: Value | Constant) -> Cut:
        return self._compare("<", "max", other)

    def __le__(self, other: Value | Constant) -> Cut:
        return self._compare("<=", "max", other)

    def __gt__(self, other: Value | Constant) -> Cut:
        return self._compare(">", "min", other)

    def __ge__(self, other: Value | Constant) -> Cut:
        return self._compare(">=", "min", other)

    def __eq__(self, other: Value | Constant) -> Cut:  # type: ignore[override]
        return self._compare("==", "required", other)

    def __ne__(self, other: Value | Constant) -> Cut:  # type: ignore[override]
        return ~self._compare("==", "excluded", other)

    def _combine(self, operator: str, word: str, other: Value, dimension: Dimension) -> Value:
        name = f"{self.name}_{word}_{other.name}"
        return Value(name, dimension, lambda scope: f"({self.code(scope)} {operator} {other.code(scope)})")

    def _shift(self, operator: str, word: str, other: Value | Constant) -> Value:
        if not isinstance(other, Value):
            return self._shift(operator, word, _literal(self.bound(other))).named(f"{self.name}_offset")
        self._check_dimension(other)
        return self._combine(operator, word, other, self.dimension)

    def __add__(self, other: Value | Constant) -> Value:
        return self._shift("+", "plus", other)

    def __sub__(self, other: Value | Constant) -> Value:
        return self._shift("-", "minus", other)

    def __mul__(self, other: Value | Constant) -> Value:
        if not isinstance(other, Value):
            return (self * _literal(other)).named(f"scaled_{self.name}")
        return self._combine("*", "times", other, self.dimension * other.dimension)

    def __truediv__(self, other: Value | Constant) -> Value:
        if not isinstance(other, Value):
            return (self / _literal(other)).named(f"scaled_{self.name}")
        return self._combine("/", "over", other, self.dimension / other.dimension)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Constant) -> Value:
        return (_literal(self.bound(other)) - self).named(f"{self.name}_offset")

    def __rtruediv__(self, other: Constant) -> Value:
        return (_literal(other) / self).named(f"inverse_{self.name}")

    def __abs__(self) -> Value:
        return Value(f"abs_{self.name}", self.dimension, lambda scope: f"abs({self.code(scope)})")

    __and__ = __or__ = __rand__ = __ror__ = _needs_parentheses

    def __bool__(self) -> NoReturn:
        raise ConfigurationError(f"{self.name} is a quantity, not a cut; compare it with something")

    def __repr__(self) -> str:
        return f"{self.name} ({self.dimension.unit or 'a pure number'})"


def _measure(constant: object) -> Measure:
    if isinstance(constant, bool) or not isinstance(constant, Measure | int | float):
        raise ConfigurationError(f"{constant!r} is neither a quantity nor a number")
    return as_measure(constant)


def _literal(constant: Constant) -> Value:
    measure = _measure(constant)
    return Value("constant", measure.dimension, lambda _: f"Floats{{{cpp.number(measure.value)}}}")


def minimum(first: Value, second: Value) -> Value:
    """The smaller of two quantities."""
    if not isinstance(first, Value) or not isinstance(second, Value) or first.dimension != second.dimension:
        raise ConfigurationError(f"minimum takes two quantities of one unit, not {first!r} and {second!r}")
    name = f"smaller_of_{first.name}_and_{second.name}"
    return Value(name, first.dimension, lambda scope: f"quantity::minimum({first.code(scope)}, {second.code(scope)})")
