"""The default sequence and its variants."""

from winnow_config import Line, Sequence
from winnow_config.algorithms import (
    CountActivity,
    DecodeMuon,
    DecodeOdin,
    FindMuonStubs,
    GlobalEventCut,
    MonitorCurvature,
    MonitorTracks,
    RequireBeams,
)
from winnow_config.blocks import (
    calo_lines,
    decay_lines,
    downstream_lines,
    hadron_lines,
    inclusive_lines,
    muon_lines,
    smog2_lines,
    technical_lines,
)
from winnow_config.blocks.calorimeter import Clustering, block_clusters
from winnow_config.blocks.candidates import standard_candidates
from winnow_config.blocks.reconstruction import monitor_modules


def hlt1_pp(*, use_ut: bool = True, smog2: bool = False, clustering: Clustering = block_clusters) -> Sequence:
    event = standard_candidates(use_ut=use_ut, gas_cell=smog2, clustering=clustering)
    velo, track, two_track = event.velo, event.long_tracks, event.vertices
    stubs = FindMuonStubs(DecodeMuon().muon_hits).muon_stubs
    activity = CountActivity(velo.states, velo.primary_vertices).activity
    odin = DecodeOdin().odin
    lines: list[Line] = [
        *inclusive_lines.heavy_flavour(track, two_track, event.vertex_scores),
        *hadron_lines.charm(two_track, event.vertex_scores),
        *hadron_lines.strange(two_track, event.vertex_pairs),
        *hadron_lines.high_pt(track, event.photons),
        *decay_lines.long_decays(track),
        *muon_lines.single_muons(track, stubs),
        *muon_lines.dimuons(two_track),
        *calo_lines.single_electrons(track, event.velo_tracks, event.calorimeter.bremsstrahlung),
        *calo_lines.dielectrons(event.dielectrons, track),
        *calo_lines.photons(event.diphotons, two_track),
        *technical_lines.alignment(track, two_track),
        technical_lines.quirks(velo),
    ]
    if event.downstream_tracks and event.downstream_vertices:
        lines += downstream_lines.two_body(event.downstream_vertices)
        lines += downstream_lines.long_lived_search(event.downstream_vertices)
        lines += decay_lines.downstream_decays(event.downstream_tracks, track)
    collisions = RequireBeams(odin)
    lines = [line.when(collisions) for line in lines]
    lines += technical_lines.monitoring(event.velo_tracks, activity, GlobalEventCut())
    lines += technical_lines.special_running(velo, event.velo_tracks)
    if not use_ut:
        lines = [line.as_tuned_in("hlt1_pp_no_ut") for line in lines]
    if smog2:
        # Only beam 1 sends its debris into the detector, and the cell opens with the Velo.
        target = RequireBeams(odin, name="require_gas_target", beam_two=False)
        lines += [line.when(target) for line in smog2_lines.lines(event.velo_tracks, track, two_track, activity)]
    luminosity = technical_lines.luminosity_counters(velo, stubs)
    curvature = MonitorCurvature(event.long.tracks).curvature_histograms
    histograms = MonitorTracks(
        track.table, two_track.table, track.tables["MuonIds"], velo.primary_vertices
    ).track_histograms
    modules = monitor_modules(velo, event.long, use_ut=use_ut)
    return Sequence(lines=lines, keep=[luminosity, velo.histograms, histograms, curvature, modules])
