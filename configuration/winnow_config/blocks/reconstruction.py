"""The reconstruction that the shipped sequences share."""

from dataclasses import dataclass
from typing import Any

from winnow_config import Table
from winnow_config.algorithms import (
    DecodeScifi,
    DecodeUt,
    DecodeVelo,
    FindForwardTracks,
    FindPrimaryVertices,
    FindScifiSeeds,
    FindUpstreamTracks,
    FindUtHits,
    FindVeloTracks,
    FitLongTracks,
    FitVeloTracks,
    JoinVeloTracks,
    MatchScifiSeeds,
    MonitorModules,
    MonitorVertices,
    PointSeedsAtUt,
    RefitVeloTracks,
    SelectDownstreamTracks,
    SelectLongTracks,
    SelectVeloTracks,
)
from winnow_config.units import Measure, mm


@dataclass(frozen=True)
class Velo:
    hits: Table
    tracks: Table
    states: Table
    exits: Table
    primary_vertices: Table
    histograms: Table


def reconstruct_velo(*, gas_cell: bool = False) -> Velo:
    hits = DecodeVelo().velo_hits
    candidates = JoinVeloTracks(hits, FindVeloTracks(hits).velo_candidates).joined_velo_candidates
    tracks = SelectVeloTracks(hits, candidates).velo_tracks
    fit = FitVeloTracks(hits, tracks)
    # Tracks from the gas cell are flat and come from far away, so their z is vague.
    vertices = FindPrimaryVertices(fit.velo_states, max_gas_z_error=(8 if gas_cell else 0) * mm).primary_vertices
    return Velo(hits, tracks, fit.velo_states, fit.velo_exits, vertices, MonitorVertices(vertices).vertex_histograms)


@dataclass(frozen=True)
class LongTracks:
    tracks: Table
    fitted: Table
    ghosts: Table | None = None  # the ghost probabilities, where a network has judged the tracks


def monitor_modules(velo: Velo, long: LongTracks, *, use_ut: bool = True, **properties: Any) -> Table:
    """The counters from which a run tells whether the alignment is off."""
    ut_hits = DecodeUt().ut_hits if use_ut else None
    return MonitorModules(
        velo.hits,
        velo.tracks,
        velo.primary_vertices,
        DecodeScifi().scifi_hits,
        long.tracks,
        long.fitted,
        ut_hits,
        **properties,
    ).module_counters


def reconstruct_forward_tracks(velo: Velo, *, min_pt: Measure) -> LongTracks:
    """Long tracks by forward tracking alone. `min_pt` cuts on the UT's estimate, so the efficiency rises gradually."""
    upstream = FindUpstreamTracks(velo.exits, DecodeUt().ut_hits, min_pt=min_pt).upstream_tracks
    tracks = FindForwardTracks(velo.exits, upstream, DecodeScifi().scifi_hits).long_tracks
    return LongTracks(tracks, RefitVeloTracks(velo.hits, velo.tracks, tracks).fitted_tracks)


@dataclass(frozen=True)
class AllTracks:
    long: LongTracks
    downstream: Table | None  # the fitted downstream tracks; None without the UT
    downstream_ends: LongTracks | None = None  # the same, in the form that the muon and electron identification take


def reconstruct_all_tracks(velo: Velo, *, use_ut: bool = True) -> AllTracks:
    """Long tracks, as seeds matched to Velo tracks, and downstream ones. Forward tracking finds the first seeds."""
    scifi_hits = DecodeScifi().scifi_hits
    ut_hits = DecodeUt().ut_hits if use_ut else None
    forward = None
    if use_ut:
        upstream = FindUpstreamTracks(velo.exits, ut_hits).upstream_tracks
        # The networks judge these tracks later, so the cuts can be loose.
        forward = FindForwardTracks(
            velo.exits, upstream, scifi_hits, momentum_sigmas=2.8, ut_slope_sigmas=1.5, max_chi2=90
        ).long_tracks
    seeds = FindScifiSeeds(scifi_hits, forward).scifi_seeds
    # Only the UT can confirm a hard scatter.
    windows: dict[str, Any] = {} if use_ut else {"hard_scatter_chi2": 0}
    match = MatchScifiSeeds(velo.exits, seeds, **windows)
    answers = FindUtHits(match.long_ut_queries, ut_hits, name="find_long_ut_hits").ut_answers if use_ut else None
    # Without the UT's word, many true matches stay in doubt.
    cuts: dict[str, Any] = {} if use_ut else {"min_probability": 0.14}
    selected = SelectLongTracks(
        velo.tracks, velo.exits, seeds, match.seed_matches, match.long_ut_queries, answers, **cuts
    )
    tracks = selected.long_tracks
    fitted = FitLongTracks(velo.hits, velo.tracks, scifi_hits, tracks, ut_hits).fitted_tracks
    long = LongTracks(tracks, fitted, selected.long_ghosts)
    if not use_ut:
        return AllTracks(long, None)

    queries = PointSeedsAtUt(seeds, tracks).downstream_ut_queries
    answers = FindUtHits(
        queries, ut_hits, tracks, name="find_downstream_ut_hits", min_hits=3, shift_sigmas=3
    ).ut_answers
    far = SelectDownstreamTracks(seeds, ut_hits, queries, answers)
    ends = LongTracks(far.downstream_ends, far.fitted_downstream_tracks, far.downstream_ghosts)
    return AllTracks(long, ends.fitted, ends)
