"""The steps that gather the candidates of the lines that fired, for the selection reports."""

from collections.abc import Iterator

from . import algorithms
from .candidates import Kind
from .dataflow import Step, Table
from .line_kernels import LineKernel


def _nearest_tables(table: Table) -> Iterator[Table]:
    """The tables made together with this one, and then those that it was made from, the nearest first."""
    steps = [table.producer]
    for step in steps:
        yield from (Table(step, field) for field in step.algorithm.tables if field.role == "output")
        steps += [source.producer for _, source in step.inputs if source.producer not in steps]


def selection_report_step(kernel: LineKernel) -> Step | None:
    """The step that gathers a kernel's selected candidates, or None if they are not made of fitted tracks."""
    fitted = kernel.source(Kind.TRACK)
    if fitted is None:
        return None

    def nearest(*types: str) -> Table | None:
        return next((table for table in _nearest_tables(fitted) if table.field.type in types), None)

    def origin(table: Table | None, wanted: str) -> Table | None:
        """The table whose rows `table` points to."""
        sources = (source for _, source in table.producer.inputs) if table else ()
        return next((source for source in sources if source.field.type == wanted), nearest(wanted))

    tracks = nearest("LongTracks", "DownstreamTracks")
    is_long = tracks is not None and tracks.field.type == "LongTracks"
    return algorithms.ReportCandidates(
        kernel.step.selections,
        fitted,
        vertices=kernel.source(Kind.TWO_TRACK),
        pairs=kernel.source(Kind.VERTEX_PAIR),
        long_tracks=tracks if is_long else None,
        downstream_tracks=None if is_long else tracks,
        velo_tracks=origin(fitted, "VeloTracks") if is_long else None,
        seeds=None if is_long else origin(tracks, "ScifiSeeds"),
        velo_hits=nearest("VeloHits"),
        ut_hits=nearest("UtHits"),
        scifi_hits=nearest("ScifiHits"),
        name=f"report_{kernel.step.name}",
    )
