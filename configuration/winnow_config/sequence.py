"""What a sequence asks for."""

from collections.abc import Iterable

from .dataflow import Step, Table, checked_filter
from .errors import ConfigurationError

ERROR_LINE = "Hlt1ErrorEvent"


class Sequence:
    """Tables to make even if no line needs them, in the events that pass `event_cut`."""

    def __init__(self, *, keep: Iterable[Table] = (), event_cut: Step | None = None) -> None:
        self.keep = tuple(keep)
        self.event_cut = () if event_cut is None else (checked_filter("event_cut", event_cut),)
        for table in self.keep:
            if not isinstance(table, Table):
                raise ConfigurationError(f"keep takes the outputs of steps, not {table!r}")
