"""Trigger lines."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import replace

from ..errors import ConfigurationError, check_name, naming, suggestion
from ..expressions import Cut, Limit
from ..graph.dataflow import Step, checked_filter
from ..graph.fields import PropertyField
from .candidates import Candidates
from .records import Record
from .scope import Scope
from .thresholds import Thresholds

_PRESCALE = PropertyField("prescale", "float", 1.0, "", "The share of events in which the line may fire", 0, 1)
_MAX_CANDIDATES = 10_000


def checked_candidates(owner: str, candidates: object, cut: object) -> None:
    if not isinstance(candidates, Candidates):
        raise ConfigurationError(f"{owner}: the second argument must be Candidates, not {candidates!r}")
    if not isinstance(cut, Cut):
        raise ConfigurationError(f"{owner}: the third argument must be a cut, not {cut!r}")


def _tuned(limits: list[Limit], names: Iterable[str] | None) -> tuple[str, ...]:
    movable = {limit.threshold: limit for limit in limits if limit.is_binding}
    if names is None:
        return tuple(name for name, limit in movable.items() if not limit.value.is_fixed)
    chosen = (names,) if isinstance(names, str) else tuple(names)
    for name in chosen:
        if name not in movable:
            raise ConfigurationError(f"it has no threshold {name} that can be tuned; {suggestion(name, movable)}")
    return chosen


class Line:
    """Fires in an event if `at_least` candidates pass the cut, and it is among the share `prescale` of all events.

    `winnow thresholds` may tighten the thresholds that `tune` names. By default those are all that every candidate must
    pass, but for cuts on masses, charges and places. Lines that are `matched` by one word keep theirs equal.
    """

    # The sequence whose file of thresholds holds this line's tuned values. They go with it into any other sequence.
    tuned_in = ""
    usual_tune: tuple[str, ...] | None = None

    def __init__(
        self,
        name: str,
        candidates: Candidates,
        cut: Cut = Cut(),  # noqa: B008
        *,
        prescale: float = 1.0,
        at_least: int = 1,
        tune: Iterable[str] | None = None,
        matched: str = "",
    ) -> None:
        check_name(name, "a line")
        checked_candidates(name, candidates, cut)
        if type(at_least) is not int or not 1 <= at_least <= _MAX_CANDIDATES:
            raise ConfigurationError(f"{name}: at_least must be a whole number from 1 to {_MAX_CANDIDATES}")
        if matched:
            check_name(matched, "matched lines")

        scope, thresholds = Scope.of(candidates), Thresholds()
        if candidates.rows:
            scope.read(candidates.rows)
        with naming(name):
            terms = [term(thresholds) for term in cut.terms]
            self.terms = tuple(term.code(scope) for term in terms)
            self.limits = [limit for term in terms for limit in term.limits]
            self.record = Record(scope, self.limits)
            self.tuned = _tuned(self.limits, self.usual_tune if tune is None else tune)

        self.texts = tuple(term.text for term in terms)
        self.matched = matched
        self.name = name
        self.candidates = candidates
        self.at_least = at_least
        self.tables = tuple(scope.tables)
        self.columns = tuple(scope.columns)
        self.properties = (replace(_PRESCALE, default=_PRESCALE.checked(prescale, name)), *thresholds.fields)
        # An event must pass all the filters for the line to fire, and those among the gates for its tables to be made.
        self.filters: tuple[Step, ...] = ()
        self.gates: tuple[Step, ...] = ()

    def behind(self, *filters: Step) -> Line:
        """This line, for only the events that pass the filters."""
        gated = self.when(*filters)
        gated.gates += filters
        return gated

    def when(self, *filters: Step) -> Line:
        """Like `behind`, but the tables that the line reads are made in the other events too."""
        limited = copy.copy(self)
        limited.filters += tuple(checked_filter(self.name, step) for step in filters)
        return limited

    def as_tuned_in(self, sequence: str) -> Line:
        """This line, with the thresholds that were tuned for another sequence."""
        tuned = copy.copy(self)
        tuned.tuned_in = sequence
        return tuned

    def __repr__(self) -> str:
        return f"the line {self.name}"
