"""What lines choose among."""

from __future__ import annotations

from .. import algorithms
from ..errors import ConfigurationError
from ..graph.dataflow import Table


class Candidates:
    """The rows of `table`. Their quantities may also read the `related` tables, one of each type."""

    # Those of a list of particles: what a decay is made of, or the tracks or photons that the particles stand for.
    children: tuple[Candidates, ...] = ()
    source: Candidates | None = None
    leaves: tuple[Table, ...] = ()  # the tracks or photons that each column `leaf` has rows of

    def __init__(self, table: Table, *related: Table) -> None:
        self.tables: dict[str, Table] = {}
        for given in (table, *related):
            if not isinstance(given, Table):
                raise ConfigurationError(f"Candidates takes the outputs of steps, not {given!r}")
            if self.tables.setdefault(given.type.name, given) != given:
                raise ConfigurationError(f"Candidates takes one table of each type, not two of {given.type.name}")

        self.table = table
        self.kind = table.type.kind
        # An event is a candidate even if it has no ODIN bank.
        self.rows = None if table.type.is_of_event else table
        self._check_related()

    def _check_related(self) -> None:
        """A table must describe the candidates or what they point to, unless it is a list of its own."""
        reached = [self.table.rows]
        for rows in reached:
            for table in (rows, *(table for table in self.tables.values() if table.rows == rows)):
                for column, target in table.links.items():
                    given = self.tables.get(target.type.name)
                    if given and table in self.tables.values() and not given.may_follow(target):
                        raise ConfigurationError(f"Candidates: {table.wrong_link(column, given)}")
                    if target.rows not in reached:
                        reached.append(target.rows)
        for table in self.tables.values():
            if table.rows != table and not any(map(table.may_follow, reached)):
                raise ConfigurationError(f"Candidates: {table.mismatch(self.table)}")


def events() -> Candidates:
    """Each event as a whole."""
    return Candidates(algorithms.DecodeOdin().odin)
