"""Columns from the compiled module, as one Awkward record for each event."""

from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]

ERROR_LINE = "Hlt1ErrorEvent"
_LINES_PER_WORD = 32
_ONE_ROW = ("odin", "activity")


def _record(fields: dict[str, Any], length: int) -> Any:
    contents = [it if isinstance(it, ak.contents.Content) else ak.contents.NumpyArray(it) for it in fields.values()]
    return ak.contents.RecordArray(contents, list(fields), length=length)


def _collection(columns: Columns, name: str) -> Any:
    fields = {key.partition(".")[2]: values for key, values in columns.items() if key.startswith(f"{name}.")}
    # A flag is viewed as the lowest byte of its word, so that it needs no copy either.
    fields |= {
        key: values.view(np.bool_)[::4]
        for key, values in fields.items()
        if key.startswith("is_") and values.dtype == np.int32
    }
    offsets = np.concatenate([[0], np.cumsum(columns[name], dtype=np.int64)])
    rows = _record(fields, int(offsets[-1]))
    if name in _ONE_ROW:
        return ak.contents.IndexedOptionArray(ak.index.Index64(np.where(columns[name] > 0, offsets[:-1], -1)), rows)
    return ak.contents.ListOffsetArray(ak.index.Index64(offsets), rows)


def to_events(columns: Columns, lines: list[str]) -> ak.Array:
    """Makes one record for each event. The collections' values are not copied."""
    count = len(columns["run"])
    decisions = {
        name: (columns[f"decisions_{number // _LINES_PER_WORD}"] >> number % _LINES_PER_WORD & 1).astype(bool)
        for number, name in enumerate(lines)
    }
    low, high = (columns[f"event_{half}"].view(np.uint32).astype(np.uint64) for half in ("low", "high"))
    fields = {
        "run": columns["run"].view(np.uint32),
        "event": high << np.uint64(32) | low,
        "accepted": np.logical_or.reduce(list(decisions.values())),
        "flagged": decisions[ERROR_LINE],
        "decisions": _record(decisions, count),
    }
    collections = dict.fromkeys(key.partition(".")[0] for key in columns if "." in key)
    return ak.Array(_record(fields | {name: _collection(columns, name) for name in collections}, count))
