"""The steps that gather the tracks of accepted events, for the selection reports."""

from .. import algorithms
from .dataflow import Step, Table


def _link(table: Table | None, column: str, type_name: str) -> Table | None:
    target = table.link(column) if table else None
    return target.rows if target and target.rows.type.name == type_name else None


def report_step(fitted: Table) -> Step:
    tracks = fitted.rows
    velo_tracks = _link(tracks, "velo_track", "VeloTracks")
    seeds = None if velo_tracks else _link(tracks, "seed", "ScifiSeeds")
    return algorithms.ReportTracks(
        fitted,
        long_tracks=tracks if tracks.type.name == "LongTracks" else None,
        downstream_tracks=tracks if tracks.type.name == "DownstreamTracks" else None,
        velo_tracks=velo_tracks,
        seeds=seeds,
        velo_hits=_link(velo_tracks, "hit", "VeloHits"),
        ut_hits=_link(tracks, "ut_hit", "UtHits"),
        scifi_hits=_link(tracks, "scifi_hit", "ScifiHits") or _link(seeds, "hit", "ScifiHits"),
        name=f"report_{fitted.producer.name}",
    )
