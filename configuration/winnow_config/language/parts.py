"""Cuts on the parts of a candidate, and quantities of them: a decay's children, or a vertex's two tracks."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..errors import ConfigurationError
from ..expressions import Code, Cut, Limit, Term, Value
from .scope import Scope
from .thresholds import Thresholds

CutOrValue = TypeVar("CutOrValue", Cut, Value)


def _checked_cut(word: str, cut: object) -> Cut:
    if not isinstance(cut, Cut):
        raise ConfigurationError(f"{word} takes a cut, as in {word}(pt > 500 * MeV), not {cut!r}")
    return cut


def _checked_value(word: str, value: object) -> Value:
    if not isinstance(value, Value):
        raise ConfigurationError(f"{word} takes a quantity, as in {word}(pt), not {value!r}")
    return value


def _of_one(word: str, subject: CutOrValue, descend: Callable[[Scope], Scope]) -> CutOrValue:
    def moved(code: Code) -> Code:
        return lambda scope: code(descend(scope))

    def seen(value: Value) -> Value:
        return value.seen(lambda name: f"{word}_{name}", moved)

    if not isinstance(subject, Cut):
        return seen(_checked_value(word, subject))

    def bind(inner: Callable[[Thresholds], Term], thresholds: Thresholds) -> Term:
        term = inner(thresholds.within(word))
        limits = tuple(replace(limit, value=seen(limit.value)) for limit in term.limits)
        return Term(moved(term.code), f"{word}({term.text})", limits)

    return Cut(*(functools.partial(bind, term) for term in subject.terms))


def _part(word: str, place: int, scope: Scope) -> Scope:
    parts = scope.parts(word)
    if not 0 <= place < len(parts):
        raise ConfigurationError(f"{word}: the candidates have the children 0 to {len(parts) - 1}")
    return parts[place]


def child(place: int, subject: CutOrValue) -> CutOrValue:
    """A quantity of a decay's child, or a cut on it. They are numbered from 0, as the descriptor has them."""
    if type(place) is not int:
        raise ConfigurationError(f"child takes a number first, as in child(0, pt), not {place!r}")
    return _of_one(f"child_{abs(place)}", subject, functools.partial(_part, f"child({place}, ...)", place))


def first(value: Value) -> Value:
    """The quantity of the vertex's first track, which is the one in the earlier row."""
    return _of_one("first", _checked_value("first", value), functools.partial(_part, "first", 0))


def second(value: Value) -> Value:
    return _of_one("second", _checked_value("second", value), functools.partial(_part, "second", 1))


def _by_momentum(word: str, scope: Scope) -> Scope:
    link, inner = scope.pair(word)
    if inner.kind != "track":
        raise ConfigurationError(f"{word}(...) belongs to two_track candidates, not to {scope.kind} ones")
    return replace(inner, row=f"quantity::{word}({link}, {scope.read_type('FittedTracks', word)}, {scope.row})")


def faster(subject: CutOrValue) -> CutOrValue:
    """A cut on the vertex's track of higher momentum, or a quantity of it."""
    return _of_one("faster", subject, functools.partial(_by_momentum, "faster"))


def slower(subject: CutOrValue) -> CutOrValue:
    return _of_one("slower", subject, functools.partial(_by_momentum, "slower"))


def _folded(word: str, form: str, value: Value) -> Value:
    def over_parts(code: Code) -> Code:
        return lambda scope: functools.reduce(form.format, map(code, scope.parts(word)))

    return replace(value, name=f"{word}_{value.name}", code=over_parts(value.code), masses=())


_SMALLEST, _LARGEST = "quantity::minimum({}, {})", "quantity::maximum({}, {})"


def smallest(value: Value) -> Value:
    """The lowest value among the parts."""
    return _folded("smallest", _SMALLEST, _checked_value("smallest", value))


def largest(value: Value) -> Value:
    return _folded("largest", _LARGEST, _checked_value("largest", value))


def total(value: Value) -> Value:
    """The sum over the parts."""
    return _folded("total", "({} + {})", _checked_value("total", value))


def _of_all(word: str, cut: Cut, *, needs_all: bool) -> Cut:
    def code(term: Term, scope: Scope) -> str:
        if scope.candidates.children:
            if word in ("both", "either") and len(scope.candidates.children) != 2:
                raise ConfigurationError(f"{word}(...) is for two parts; write {'every' if needs_all else 'some'}(...)")
            return f"({(' && ' if needs_all else ' || ').join(map(term.code, scope.parts(word)))})"
        # Two parts of one table share their code.
        link, inner = scope.pair(word)
        inner = replace(inner, row="part" if "part" not in scope.row else f"part_{len(scope.row)}")
        function = f"[&]([[maybe_unused]] Ints {inner.row}) {{ return {term.code(inner)}; }}"
        return f"quantity::{'both' if needs_all else 'either'}({link}, {scope.row}, {function})"

    def deciding(limit: Limit, term: Term) -> Limit:
        """The value of the part on which it depends whether the candidate passes."""
        form = _SMALLEST if (limit.bound != "max") == needs_all else _LARGEST
        is_binding = limit.is_binding and (needs_all or len(cut.terms) == len(term.limits) == 1)
        return replace(limit, value=_folded(word, form, limit.value), is_binding=is_binding)

    def bind(thresholds: Thresholds) -> Term:
        term = cut.bind(thresholds.within(word))
        limits = tuple(deciding(limit, term) for limit in term.limits)
        return Term(functools.partial(code, term), f"{word}({term.text})", limits)

    _checked_cut(word, cut)
    return Cut(bind)


def both(cut: Cut) -> Cut:
    """Both tracks of a vertex pass, or both vertices or photons of a pair, or both children of a decay."""
    return _of_all("both", cut, needs_all=True)


def either(cut: Cut) -> Cut:
    """At least one of two parts passes."""
    return _of_all("either", cut, needs_all=False)


def every(cut: Cut) -> Cut:
    """All children of a decay pass."""
    return _of_all("every", cut, needs_all=True)


def some(cut: Cut) -> Cut:
    """At least one child of a decay passes."""
    return _of_all("some", cut, needs_all=False)
