"""The compiled module's errors, with Python's types and in the words of Python's arguments."""

import functools
import os
import re

_ARGUMENTS = {
    "--bound": "bounds",
    "--budget": "budgets_khz",
    "--rate": "rate_khz",
    "--set": "properties",
    "--signal": "signals",
    "--weight": "signals",
    "-g": "geometry",
    "-m": "pool_megabytes",
    "-n": "events",
    "-r": "repetitions",
    "-t": "threads",
}
# What is quoted, and the options of a command that the message recommends, stay as they are.
_OPTION = re.compile(
    r"""`[^`]*`|(?<!\w)'[^']*'|winnow\ \w+\ -[^;]*
    |(?<![^\s(])(?P<option>--[a-z][a-z-]+|-[gmnrt])(?:\ (?:[A-Z]+|F\.\w+)\b)?(?![^\s,;:)])""",
    re.VERBOSE,
)


def in_python_words(message: bytes) -> str:
    def replacement(found: re.Match[str]) -> str:
        option = found["option"]
        return f"`{_ARGUMENTS.get(option) or option[2:].replace('-', '_')}`" if option else found[0]

    return _OPTION.sub(replacement, message.decode(errors="replace"))


def usage_error(message: bytes, _system_code: int) -> Exception:
    return _with_command_words(ValueError(in_python_words(message)), message)


def failure(message: bytes, system_code: int) -> Exception:
    """Every failure is a RuntimeError. One of the system is also the OSError that Python has for its code."""
    if system_code == 0:
        return _with_command_words(RuntimeError(in_python_words(message)), message)
    return _system_failure(system_code, message.decode(errors="replace"))


def _with_command_words(error: Exception, message: bytes) -> Exception:
    vars(error)["command_words"] = os.fsdecode(message)
    return error


def _system_failure(code: int, message: str) -> OSError:
    error = _kind_of(code)(message)
    error.errno = code
    return error


@functools.cache
def _kind_of(code: int) -> type[OSError]:
    kind = type(OSError(code, ""))
    # A pool of processes sends an error back by pickling it, and could not find this class by its name.
    members = {"__module__": "winnow", "__reduce__": lambda error: (_system_failure, (error.errno, str(error)))}
    return type(kind.__name__, (kind, RuntimeError), members)
