"""The algebra of lines: comparing a `Value` gives a `Cut`, and cuts combine with &, | and ~."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NoReturn, final

from .errors import ConfigurationError, check_name
from .language import cpp
from .language.scope import Scope
from .language.thresholds import Thresholds
from .units import NUMBER, Dimension, Measure, as_measure

Code = Callable[[Scope], str]
Constant = Measure | float


def _needs_parentheses(*_: object) -> NoReturn:
    raise ConfigurationError("& and | join cuts; put each comparison in parentheses: (pt > 2 * GeV) & (eta < 5)")


@dataclass(frozen=True, eq=False)
class Limit:
    """A quantity that a cut looks at."""

    value: Value
    threshold: str = ""  # the property that it is compared with, if any
    bound: str = ""  # "min", "max", or another word
    # Whether no candidate passes with this value on the wrong side, and every other threshold leaves that side alone.
    is_binding: bool = False


@dataclass(frozen=True)
class Term:
    """A cut whose constants have become properties. In `text`, each stands as {NAME}."""

    code: Code
    text: str
    limits: tuple[Limit, ...] = ()

    @staticmethod
    def all_of(terms: Iterable[Term]) -> Term:
        parts = list(terms)
        return Term(
            lambda scope: f"({' && '.join(term.code(scope) for term in parts) or 'Mask{true}'})",
            " & ".join(term.text for term in parts) or "always",
            tuple(limit for term in parts for limit in term.limits),
        )

    @property
    def loose_limits(self) -> tuple[Limit, ...]:
        """Its limits where something else may pass in its place."""
        return tuple(replace(limit, is_binding=False) for limit in self.limits)


@final
class Cut:
    """Holds for a candidate if all its terms do. They are tried from left to right."""

    def __init__(self, *terms: Callable[[Thresholds], Term]) -> None:
        self.terms = terms

    @staticmethod
    def flag(name: str, code: Code) -> Cut:
        return Cut(lambda _: Term(code, name))

    def bind(self, thresholds: Thresholds) -> Term:
        return Term.all_of(term(thresholds) for term in self.terms)

    def __and__(self, other: Cut) -> Cut:
        if not isinstance(other, Cut):
            _needs_parentheses()
        return Cut(*self.terms, *other.terms)

    def __or__(self, other: Cut) -> Cut:
        if not isinstance(other, Cut):
            _needs_parentheses()

        def bind(thresholds: Thresholds) -> Term:
            a, b = self.bind(thresholds), other.bind(thresholds)
            limits = a.loose_limits + b.loose_limits
            return Term(lambda scope: f"({a.code(scope)} || {b.code(scope)})", f"({a.text} | {b.text})", limits)

        return Cut(bind)

    def __invert__(self) -> Cut:
        def bind(thresholds: Thresholds) -> Term:
            inner = self.bind(thresholds)
            return Term(lambda scope: f"!{inner.code(scope)}", f"~({inner.text})", inner.loose_limits)

        return Cut(bind)

    __rand__ = __ror__ = _needs_parentheses

    def __bool__(self) -> NoReturn:
        raise ConfigurationError(
            "join cuts with &, | and ~, not with and, or and not; and write a < x < b as x.between(a, b)"
        )

    def __repr__(self) -> str:
        return "a cut"


@dataclass(frozen=True, eq=False, repr=False)
class Value:
    """A number that each candidate has. Its name goes into those of its thresholds."""

    name: str
    dimension: Dimension
    code: Code
    # The masses that it is computed from, which a candidate that fired takes with it.
    masses: tuple[Value, ...] = ()
    # Whether cuts on it define the signal, as on a mass, a charge or a place, so that they are not tuned by default.
    is_fixed: bool = False
    # For one with a long tail, a network takes the logarithm of it plus this.
    log_floor: float | None = None

    def named(self, name: str) -> Value:
        check_name(name, "a quantity")
        return replace(self, name=name)

    def seen(self, name: Callable[[str], str], code: Callable[[Code], Code]) -> Value:
        """This quantity of a candidate's parts, as one of the whole."""
        masses = tuple(mass.seen(name, code) for mass in self.masses)
        return replace(self, name=name(self.name), code=code(self.code), masses=masses)

    def derived(self, name: str, dimension: Dimension, code: Code, *others: Value) -> Value:
        masses = tuple(mass for value in (self, *others) for mass in value.masses)
        return Value(name, dimension, code, masses, any(value.is_fixed for value in (self, *others)))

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
            term = Term(
                lambda scope: f"({self.code(scope)} {operator} {other.code(scope)})",
                f"{self.name} {operator} {other.name}",
                (Limit(self), Limit(other)),
            )
            return Cut(lambda _: term)
        limit = self.bound(other)

        def bind(thresholds: Thresholds) -> Term:
            help_text = f"The threshold in: {thresholds.prefix}{self.name} {operator} threshold"
            name = thresholds.add(bound, self.name, limit, help_text)
            return Term(
                lambda scope: f"({self.code(scope)} {operator} settings.{name})",
                f"{self.name} {operator} {{{name}}}",
                (Limit(self, name, bound, bound in ("min", "max")),),
            )

        return Cut(bind)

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
        return self.derived(
            name, dimension, lambda scope: f"({self.code(scope)} {operator} {other.code(scope)})", other
        )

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
        return self.derived(f"abs_{self.name}", self.dimension, lambda scope: f"abs({self.code(scope)})")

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


def _extreme(function: str, word: str, first: Value, second: Value) -> Value:
    if not isinstance(first, Value) or not isinstance(second, Value) or first.dimension != second.dimension:
        raise ConfigurationError(f"{function} takes two quantities of one unit, not {first!r} and {second!r}")
    return first.derived(
        f"{word}_of_{first.name}_and_{second.name}",
        first.dimension,
        lambda scope: f"quantity::{function}({first.code(scope)}, {second.code(scope)})",
        second,
    )


def minimum(first: Value, second: Value) -> Value:
    """The smaller of two quantities."""
    return _extreme("minimum", "smaller", first, second)


def maximum(first: Value, second: Value) -> Value:
    """The larger of two quantities."""
    return _extreme("maximum", "larger", first, second)


def log(value: Value, floor: Constant = 0) -> Value:
    """The logarithm of a quantity plus `floor`, in MeV, mm and ps. A negative quantity counts as 0."""
    if not isinstance(value, Value):
        raise ConfigurationError(f"log takes a quantity, not {value!r}")
    added = cpp.number(value.bound(floor).value)
    return value.derived(
        f"log_{value.name}", NUMBER, lambda scope: f"quantity::logarithm({value.code(scope)}, {added})"
    )
