"""What a sequence asks for."""

from collections.abc import Iterable

from .dataflow import Step, Table, checked_filter
from .errors import ConfigurationError
from .lines import Line

ERROR_LINE = "Hlt1ErrorEvent"
MAX_LINES = 256  # as in device/event_model/event_state.h


class Sequence:
    """Lines, and tables to make even if no line needs them. Those are made in the events that pass `event_cut`."""

    def __init__(
        self, *, lines: Iterable[Line] = (), keep: Iterable[Table] = (), event_cut: Step | None = None
    ) -> None:
        if not isinstance(lines, Iterable) or not isinstance(keep, Iterable):
            raise ConfigurationError("lines and keep are lists")
        self.lines = tuple(lines)
        self.keep = tuple(keep)
        self.event_cut = () if event_cut is None else (checked_filter("event_cut", event_cut),)

        for table in self.keep:
            if not isinstance(table, Table):
                raise ConfigurationError(f"keep takes the outputs of steps, not {table!r}")
        names = {ERROR_LINE}
        for line in self.lines:
            if not isinstance(line, Line):
                raise ConfigurationError(f"lines takes lines, not {line!r}")
            if line.name in names:
                raise ConfigurationError(f"two lines are named {line.name}")
            if len(names) == MAX_LINES:
                raise ConfigurationError(
                    f"a sequence has at most {MAX_LINES} lines, {ERROR_LINE} included; {line.name} is one too many"
                )
            names.add(line.name)
