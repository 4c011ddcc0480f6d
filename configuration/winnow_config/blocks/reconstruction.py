"""The reconstruction that the shipped sequences share."""

from dataclasses import dataclass

from winnow_config import Table
from winnow_config.algorithms import (
    DecodeScifi,
    DecodeUt,
    DecodeVelo,
    FindForwardTracks,
    FindPrimaryVertices,
    FindUpstreamTracks,
    FindVeloTracks,
    FitVeloTracks,
    RefitVeloTracks,
)
from winnow_config.units import Measure, MeV


@dataclass(frozen=True)
class Velo:
    hits: Table
    tracks: Table
    states: Table
    exits: Table
    primary_vertices: Table


def reconstruct_velo() -> Velo:
    hits = DecodeVelo().velo_hits
    tracks = FindVeloTracks(hits).velo_tracks
    fit = FitVeloTracks(hits, tracks)
    return Velo(hits, tracks, fit.velo_states, fit.velo_exits, FindPrimaryVertices(fit.velo_states).primary_vertices)


@dataclass(frozen=True)
class LongTracks:
    tracks: Table
    fitted: Table


def reconstruct_long_tracks(velo: Velo, *, min_pt: Measure = 100 * MeV) -> LongTracks:
    """`min_pt` applies to the UT's estimate, so the efficiency rises gradually around it."""
    upstream = FindUpstreamTracks(velo.exits, DecodeUt().ut_hits, min_pt=min_pt).upstream_tracks
    tracks = FindForwardTracks(velo.exits, upstream, DecodeScifi().scifi_hits).long_tracks
    return LongTracks(tracks, RefitVeloTracks(velo.hits, velo.tracks, tracks).fitted_tracks)
