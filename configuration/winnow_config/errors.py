"""How mistakes in a sequence are reported."""

import contextlib
import difflib
import re
from collections.abc import Iterable, Iterator


class ConfigurationError(Exception):
    """A mistake in a sequence. The message is one line that names the algorithm or the line."""


@contextlib.contextmanager
def naming(owner: str) -> Iterator[None]:
    """Puts the name of a line or a step before the message of a mistake within it."""
    try:
        yield
    except ConfigurationError as error:
        raise ConfigurationError(f"{owner}: {error}") from None


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f"did you mean {close[0]}?"
    return f"there are: {', '.join(names)}" if names else "there are none"


def check_name(name: object, of: str) -> None:
    """Names go into C++, JSON, CSV and command lines, so they are plain."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise ConfigurationError(f"the name of {of} must be a letter, then letters, digits or _, not {name!r}")
