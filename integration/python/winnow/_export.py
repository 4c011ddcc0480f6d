"""Events as Parquet or ROOT files."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import awkward as ak


def _write_parquet(batches: Iterator[ak.Array], path: Path) -> None:
    import pyarrow.parquet

    tables = (ak.to_arrow_table(batch, extensionarray=False) for batch in batches)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(path, first.schema, compression="zstd") as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(table)


def _trees_of(batch: ak.Array) -> dict[str, dict[str, ak.Array]]:
    """Each line's candidates have a tree of their own, since uproot's time grows as the square of a tree's branches."""
    # A tree has no missing values, so what may be absent becomes a list.
    branches = {
        name: ak.singletons(batch[name]) if batch[name].layout.is_option else batch[name]
        for name in batch.fields
        if name != "candidates"
    }
    lines = batch.candidates.fields if "candidates" in batch.fields else []
    trees = {"Events": branches} if branches else {}
    return trees | {f"candidates/{line}": {line: batch.candidates[line]} for line in lines}


def _write_root(batches: Iterator[ak.Array], path: Path) -> None:
    """Trees in the manner of NanoAOD: nlong_tracks, long_tracks_qop, decisions_Hlt1TrackMVA."""
    import uproot

    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        trees = {}
        for batch in batches:
            for name, branches in _trees_of(batch).items():
                if name not in trees:
                    trees[name] = file.mktree(name, {key: values.type.content for key, values in branches.items()})
                if len(batch) > 0:
                    trees[name].extend(branches)


def _batches_of(events: ak.Array | Iterable[ak.Array]) -> Iterator[ak.Array]:
    batches = iter([events] if isinstance(events, ak.Array | ak.Record) else events)
    for batch in itertools.chain([next(batches, None)], batches):
        if not isinstance(batch, ak.Array) or not batch.fields:
            raise ValueError("events must be an array of records, or at least one batch of them")
        yield batch


def export(events: ak.Array | Iterable[ak.Array], path: str | os.PathLike[str]) -> None:
    """Writes what `run` or `iterate` gives to a file whose name ends in .parquet or .root."""
    target = Path(path)
    write = {".parquet": _write_parquet, ".root": _write_root}.get(target.suffix.lower())
    if write is None:
        raise ValueError(f"{target} must end in .parquet or .root")
    partial = target.with_name(f"{target.name}.partial-{os.getpid()}")
    try:
        write(_batches_of(events), partial)
        partial.replace(target)
    except KeyboardInterrupt as stop:
        if partial.exists():
            stop.add_note(f"the events so far are in {partial}")
        raise
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
