"""Events and reports, as the objects of pandas and hist."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import awkward as ak
import numpy as np

from .jagged._missing import without_missing

if TYPE_CHECKING:
    import hist
    import pandas


def to_dataframe(events: ak.Array, collection: str) -> pandas.DataFrame:
    """A table with a row for each object of one collection, and a column for each of its fields.

    `events` is what `run` gives. `collection` is a name such as "long_tracks" or "decisions", or a line's name for its
    candidates. The index is the run, the event, and the object's `place` in its list, which links refer to.
    """
    import pandas

    if "event" not in events.fields:
        raise ValueError("events must be whole events, as `run` gives them; for other arrays there is ak.to_dataframe")
    (events,), _ = without_missing([events])
    known = {name: events[name] for name in events.fields if events[name].fields and name != "candidates"}
    if "candidates" in events.fields:
        known |= {line: events.candidates[line] for line in events.candidates.fields}
    if collection not in known:
        raise ValueError(f"collection must be one of {', '.join(known)}, not {collection!r}")
    lists = known[collection]
    if lists.ndim == 1:
        (rows,), exists = without_missing([lists])
        lists = ak.unflatten(rows, np.ones(len(rows), int) if exists is None else exists.astype(int))
    counts, rows = ak.fill_none(ak.num(lists), 0).to_numpy(), ak.flatten(lists)
    index = {name: np.repeat(events[name].to_numpy(), counts) for name in ("run", "event")}
    index["place"] = ak.flatten(ak.local_index(lists)).to_numpy()
    (rows, *places), _ = without_missing([rows, *index.values()])
    columns = dict(zip(index, places, strict=True)) | {name: rows[name] for name in rows.fields}
    return pandas.DataFrame({name: ak.to_numpy(it) for name, it in columns.items()}).set_index(list(index))


def histograms(report: Mapping[str, Any]) -> dict[str, hist.Hist]:
    """The histograms of the monitoring and of the lines, by their names.

    `report` is what `process` or `check` gives, or the content of a `--report` file. A line's histogram has no flow
    bins, since the report has only one number for all entries `outside`.
    """
    import hist

    found = {}
    for name, it in report.get("histograms", {}).items():
        found[name] = hist.Hist(hist.axis.Regular(len(it["counts"]), it["low"], it["high"], name=name), storage="int64")
        found[name].view(flow=True)[:] = [it["underflow"], *it["counts"], it["overflow"]]
    for name, it in report.get("line_histograms", {}).items():
        labels = [f"{axis['name']} [{axis['unit']}]".removesuffix(" []") for axis in it["axes"]]
        axes = [
            hist.axis.Variable(axis["edges"], label=label, flow=False)
            for axis, label in zip(it["axes"], labels, strict=True)
        ]
        found[name] = hist.Hist(*axes, storage="int64")
        for *place, count in it["filled_bins"]:
            found[name].view()[tuple(place)] = count
    return found
