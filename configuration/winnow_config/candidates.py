"""What lines choose among."""

from enum import Enum

from . import algorithms
from .dataflow import Table
from .errors import ConfigurationError


class Kind(Enum):
    """A kind of candidate, by the type of the table that has one in each row."""

    EVENT = "Odin"
    VELO_TRACK = "VeloTracks"
    TRACK = "FittedTracks"
    TWO_TRACK = "TwoTrackVertices"
    VERTEX_PAIR = "VertexPairs"
    MUON_STUB = "MuonStubs"
    PHOTON = "Photons"
    DIPHOTON = "Diphotons"

    def __str__(self) -> str:
        return self.name.lower()


class Candidates:
    """The rows of `table`. Their quantities may also read the `related` tables, one of each type."""

    def __init__(self, table: Table, *related: Table) -> None:
        self.tables: dict[str, Table] = {}
        for given in (table, *related):
            if not isinstance(given, Table):
                raise ConfigurationError(f"Candidates takes the outputs of steps, not {given!r}")
            if self.tables.setdefault(given.field.type, given) != given:
                raise ConfigurationError(f"Candidates takes one table of each type, not two of {given.field.type}")

        types = [kind.value for kind in Kind]
        if table.field.type not in types:
            raise ConfigurationError(f"candidates are the rows of {', '.join(types)}, not of {table!r}")
        self.kind = Kind(table.field.type)
        # An event is a candidate even if it has no ODIN bank.
        self.rows = None if self.kind is Kind.EVENT else table
        self._check_consistent()

    def _check_consistent(self) -> None:
        """Tables point to each other's rows, so they must have been made from each other."""
        for table in self.tables.values():
            for _, source in table.producer.inputs:
                if self.tables.get(source.field.type, source) not in (source, table):
                    raise ConfigurationError(
                        f"Candidates: {table.producer!r} reads the {source.field.type} of {source.producer.name},"
                        f" not those of {self.tables[source.field.type].producer.name}"
                    )


def events() -> Candidates:
    """Each event as a whole."""
    return Candidates(algorithms.DecodeOdin().odin)
