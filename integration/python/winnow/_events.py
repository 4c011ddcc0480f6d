"""Columns from the compiled module, as one Awkward record for each event."""

from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

from ._momenta import RECORD_NAME, kinematics_of

Columns = dict[str, NDArray[Any]]
# For each line, the types of its candidates' values by their names.
CandidateLayout = dict[str, dict[str, str]]

ERROR_LINE = "Hlt1ErrorEvent"
_LINES_PER_WORD = 32
_ONE_ROW = ("odin", "activity")


def _record(fields: dict[str, Any], length: int) -> Any:
    contents = [it if isinstance(it, ak.contents.Content) else ak.contents.NumpyArray(it) for it in fields.values()]
    return ak.contents.RecordArray(contents, list(fields), length=length)


def _objects(fields: dict[str, Any], length: int) -> Any:
    """Those that have a momentum get its usual fields, unless they have their own of that name."""
    kinematics = kinematics_of(fields)
    rows = _record(fields | {name: values for name, values in kinematics.items() if name not in fields}, length)
    return rows.with_parameter("__record__", RECORD_NAME) if kinematics else rows


def _collection(columns: Columns, name: str) -> Any:
    fields = {key.partition(".")[2]: values for key, values in columns.items() if key.startswith(f"{name}.")}
    # A flag is viewed as the lowest byte of its word, so that it needs no copy either.
    fields |= {
        key: values.view(np.bool_)[::4]
        for key, values in fields.items()
        if key.startswith("is_") and values.dtype == np.int32
    }
    offsets = np.concatenate([[0], np.cumsum(columns[name], dtype=np.int64)])
    if name == "photons":
        fields["mass"] = np.zeros(offsets[-1], np.float32)
    rows = (_record if name.startswith("table_") else _objects)(fields, int(offsets[-1]))
    if name in _ONE_ROW:
        return ak.contents.IndexedOptionArray(ak.index.Index64(np.where(columns[name] > 0, offsets[:-1], -1)), rows)
    return ak.contents.ListOffsetArray(ak.index.Index64(offsets), rows)


def _candidates(columns: Columns, lines: list[str], layout: CandidateLayout) -> Any:
    """A list for each line. All candidates' values are in one column, and each has as many as its line's layout."""
    line_of, values, count = columns["candidates.line"], columns["candidate_values.value"], len(columns["run"])
    widths = np.array([len(layout.get(name, ())) for name in lines])
    if np.any((line_of < 0) | (line_of >= len(lines))) or widths[line_of].sum() != len(values):
        raise RuntimeError("the saved candidates do not fit the saved lines")
    firsts = np.cumsum(widths[line_of]) - widths[line_of]
    event_of = np.repeat(np.arange(count), columns["candidates"])
    lists = {}
    for name, types in layout.items():
        rows = np.flatnonzero(line_of == lines.index(name))
        table = values[firsts[rows] + np.arange(len(types))[:, np.newaxis]]
        fields = {field: own.astype(types[field], copy=False) for field, own in zip(types, table, strict=True)}
        if "candidates.is_signal" in columns:
            fields["is_signal"] = columns["candidates.is_signal"][rows] != 0
        offsets = np.searchsorted(event_of[rows], np.arange(count + 1))
        lists[name] = ak.contents.ListOffsetArray(ak.index.Index64(offsets), _objects(fields, len(rows)))
    return _record(lists, count)


def to_events(columns: Columns, lines: list[str], layout: CandidateLayout) -> ak.Array:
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
    if layout:
        fields["candidates"] = _candidates(columns, lines, layout)
    names = dict.fromkeys(key.partition(".")[0] for key in columns if "." in key)
    collections = [name for name in names if name not in ("candidates", "candidate_values")]
    return ak.Array(_record(fields | {name: _collection(columns, name) for name in collections}, count))
