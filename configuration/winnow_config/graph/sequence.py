"""What a sequence asks for."""

from collections.abc import Iterable, Mapping

from ..errors import ConfigurationError, check_name
from ..language.candidates import Candidates
from ..language.histograms import HistogramLine
from ..language.lines import Line
from .dataflow import Step, Table, checked_filter

ERROR_LINE = "Hlt1ErrorEvent"
MAX_LINES = 16_000  # HltDecReports is one bank of at most 64 kB, with a word for each line


def _checked_output(name: str, given: object) -> tuple[Table, ...]:
    check_name(name, "an output")
    tables = (
        tuple(given) if isinstance(given, list | tuple) else (given.table if isinstance(given, Candidates) else given,)
    )
    if not tables or not all(isinstance(table, Table) for table in tables):
        raise ConfigurationError(f"the output {name} must be a table or a list of tables, not {given!r}")
    for table in tables[1:]:
        if not table.may_follow(tables[0]):
            raise ConfigurationError(f"the output {name}: {table.mismatch(tables[0])}")
    return tables


class Sequence:
    """Lines, and tables to make even if no line needs them. Those are made in the events that pass `event_cut`.

    `outputs` gives names to tables, or to lists of tables with the same rows, for Python, saved objects and dumps.
    """

    def __init__(
        self,
        *,
        lines: Iterable[Line] = (),
        keep: Iterable[Table] = (),
        outputs: Mapping[str, Table | Candidates | list[Table] | tuple[Table, ...]] | None = None,
        event_cut: Step | None = None,
    ) -> None:
        if not isinstance(lines, Iterable) or not isinstance(keep, Iterable):
            raise ConfigurationError("lines and keep are lists")
        if not isinstance(outputs, Mapping | None):
            raise ConfigurationError("outputs is a dictionary, as in {'my_tracks': [tracks, scores]}")
        given = tuple(lines)
        self.keep = tuple(keep)
        self.outputs = {name: _checked_output(name, given) for name, given in (outputs or {}).items()}
        self.event_cut = () if event_cut is None else (checked_filter("event_cut", event_cut),)

        for table in self.keep:
            if not isinstance(table, Table):
                raise ConfigurationError(f"keep takes the outputs of steps, not {table!r}")
        names = {ERROR_LINE}
        for line in given:
            if not isinstance(line, Line):
                raise ConfigurationError(f"lines takes lines, not {line!r}")
            if line.name in names:
                raise ConfigurationError(f"two lines are named {line.name}")
            names.add(line.name)
        if len(names) > MAX_LINES:
            raise ConfigurationError(f"the output's decision bank can hold {MAX_LINES} lines, not {len(names)}")
        self.lines = given
        self.deciding_lines = tuple(line for line in given if not isinstance(line, HistogramLine))
        self.histogram_lines = tuple(line for line in given if isinstance(line, HistogramLine))

    @property
    def kept_tables(self) -> list[Table]:
        return [*self.keep, *(table for tables in self.outputs.values() for table in tables)]
