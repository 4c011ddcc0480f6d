"""The reconstruction that the shipped sequences share."""

from dataclasses import dataclass

from winnow_config import Table
from winnow_config.algorithms import DecodeVelo, FindPrimaryVertices, FindVeloTracks, FitVeloTracks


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
