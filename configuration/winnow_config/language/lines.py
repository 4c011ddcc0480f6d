"""Trigger lines."""

from __future__ import annotations

import copy
from dataclasses import replace

from ..errors import ConfigurationError, check_name
from ..expressions import Cut
from ..graph.dataflow import Step, checked_filter
from ..graph.fields import PropertyField
from .candidates import Candidates
from .scope import Scope

_PRESCALE = PropertyField("prescale", "float", 1.0, "", "The share of events in which the line may fire", 0, 1)
_MAX_CANDIDATES = 10_000


class Line:
    """Fires in an event if `at_least` candidates pass the cut, and it is among the share `prescale` of all events."""

    # The sequence whose file of thresholds holds this line's tuned values. They go with it into any other sequence.
    tuned_in = ""

    def __init__(
        self, name: str, candidates: Candidates, cut: Cut, *, prescale: float = 1.0, at_least: int = 1
    ) -> None:
        check_name(name, "a line")
        if not isinstance(candidates, Candidates):
            raise ConfigurationError(f"{name}: the second argument must be Candidates, not {candidates!r}")
        if not isinstance(cut, Cut):
            raise ConfigurationError(f"{name}: the third argument must be a cut, not {cut!r}")
        if type(at_least) is not int or not 1 <= at_least <= _MAX_CANDIDATES:
            raise ConfigurationError(f"{name}: at_least must be a whole number from 1 to {_MAX_CANDIDATES}")

        scope = Scope(candidates, candidates.table)
        if candidates.rows:
            scope.read(candidates.rows)
        try:
            self.terms = tuple(term(scope) for term in cut.terms)
        except ConfigurationError as error:
            raise ConfigurationError(f"{name}: {error}") from None

        self.name = name
        self.candidates = candidates
        self.at_least = at_least
        self.tables = tuple(scope.tables)
        self.columns = tuple(scope.columns)
        self.properties = (replace(_PRESCALE, default=_PRESCALE.checked(prescale, name)), *scope.thresholds)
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
