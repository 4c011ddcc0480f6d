"""What long work tells its user meanwhile: warnings, and a progress bar."""

import os
import sys
import time
import warnings
from typing import Any

_SECONDS_BEFORE_A_BAR = 2.0


class DamageWarning(UserWarning):
    """Some bytes of the input were skipped."""


class RunWarning(UserWarning):
    """What `winnow run` would warn of: flagged events, a geometry that does not fit, a setting that is not used."""


def warn_of(message: bytes, category: type[Warning] = RunWarning) -> None:
    """At the user's line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(os.fsdecode(message), category, stacklevel=level)


class Listener:
    """The compiled module calls its methods on the calling thread."""

    def __init__(self, label: str, shows_progress: bool) -> None:
        self._label, self._shows_progress = label, shows_progress
        self._start = time.monotonic()
        self._bar: Any = None

    def note(self, message: bytes) -> None:
        warn_of(message)

    def damage(self, message: bytes) -> None:
        warn_of(message, DamageWarning)

    def progress(self, events: int, expected: int) -> None:
        """`expected` is 0 if the number of all events is not known."""
        if self._bar is not None:
            self._bar.total = expected or None
            self._bar.update(events - self._bar.n)
        elif self._shows_progress and events > 0 and time.monotonic() - self._start >= _SECONDS_BEFORE_A_BAR:
            from tqdm.auto import tqdm

            # With disable=None it draws only on a terminal or in a notebook.
            self._bar = tqdm(
                desc=self._label, total=expected or None, initial=events, unit=" events", leave=False, disable=None
            )

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
