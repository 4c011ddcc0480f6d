"""The steps that gather the candidates of the lines that fired, for the selection reports."""

from .. import algorithms
from .dataflow import Step, Table
from .line_kernels import LineKernel


def _link(table: Table | None, column: str, type_name: str) -> Table | None:
    target = table.link(column) if table else None
    return target.rows if target and target.rows.type.name == type_name else None


def selection_report_step(kernel: LineKernel) -> Step | None:
    """Nothing unless the candidates are fitted tracks, vertices of those, or pairs of such vertices."""
    fitted, vertices, pairs = map(kernel.source, ["FittedTracks", "TwoTrackVertices", "VertexPairs"])
    if fitted is None or kernel.rows not in (fitted, vertices, pairs):
        return None

    tracks = fitted.rows
    velo_tracks = _link(tracks, "velo_track", "VeloTracks")
    seeds = None if velo_tracks else _link(tracks, "seed", "ScifiSeeds")
    return algorithms.ReportCandidates(
        kernel.step.selections,
        fitted,
        vertices=vertices,
        pairs=pairs,
        long_tracks=tracks if tracks.type.name == "LongTracks" else None,
        downstream_tracks=tracks if tracks.type.name == "DownstreamTracks" else None,
        velo_tracks=velo_tracks,
        seeds=seeds,
        velo_hits=_link(velo_tracks, "hit", "VeloHits"),
        ut_hits=_link(tracks, "ut_hit", "UtHits"),
        scifi_hits=_link(tracks, "scifi_hit", "ScifiHits") or _link(seeds, "hit", "ScifiHits"),
        name=f"report_{kernel.step.name}",
    )
