"""The default sequence and its variants."""

from winnow_config import Candidates, Sequence
from winnow_config.algorithms import (
    AttachPhotons,
    ClassifyMuons,
    ComputeImpactParameters,
    CountActivity,
    DecodeMuon,
    DecodeOdin,
    FindMuonStubs,
    FindTwoTrackVertices,
    GlobalEventCut,
    IdentifyMuons,
    MonitorCurvature,
    MonitorTracks,
    PairPhotons,
    PairVertices,
    RequireBeams,
    ScoreTwoTrackVertices,
)
from winnow_config.blocks import calo_lines, hadron_lines, muon_lines, smog2_lines, technical_lines
from winnow_config.blocks.calorimeter import Clustering, block_clusters, reconstruct_calorimeter
from winnow_config.blocks.reconstruction import monitor_modules, reconstruct_all_tracks, reconstruct_velo
from winnow_config.quantities import column
from winnow_config.units import MeV


def hlt1_pp(*, use_ut: bool = True, smog2: bool = False, clustering: Clustering = block_clusters) -> Sequence:
    velo = reconstruct_velo(gas_cell=smog2)
    primaries = velo.primary_vertices
    tracks = reconstruct_all_tracks(velo, use_ut=use_ut)
    fitted = tracks.long.fitted
    muon_hits = DecodeMuon().muon_hits
    # The network judges a distant hit, or one missing station, better than a rule can.
    is_muon = IdentifyMuons(tracks.long.tracks, muon_hits, widening=1.6, any_three=True).muon_ids
    muons = ClassifyMuons(tracks.long.tracks, muon_hits, is_muon).classified_muon_ids
    impacts = ComputeImpactParameters(fitted, primaries).impact_parameters
    # One list serves hadrons, muons and V0s. Each line makes its own preselection.
    vertices = FindTwoTrackVertices(
        fitted,
        impacts,
        muons,
        primaries,
        min_chi2_ip=4,
        max_chi2_per_ndf=10,
        max_muon_chi2_per_ndf=10,
        soft_pt=80 * MeV,
    ).two_track_vertices
    scores = ScoreTwoTrackVertices(vertices, fitted, impacts, primaries).two_track_scores
    stubs = FindMuonStubs(muon_hits).muon_stubs
    activity = CountActivity(velo.states, primaries).activity
    calo = reconstruct_calorimeter(velo, tracks.long, clustering())
    dielectrons = FindTwoTrackVertices(
        fitted,
        impacts,
        None,
        primaries,
        calo.electrons,
        name="find_dielectrons",
        electrons_only=True,
        max_chi2_per_ndf=10,
    ).two_track_vertices
    attached = AttachPhotons(vertices, fitted, primaries, calo.photons).vertex_photons

    odin = DecodeOdin().odin
    related = (fitted, impacts, muons, primaries, calo.electrons)
    track = Candidates(*related)
    two_track = Candidates(vertices, *related, attached, calo.photons)
    velo_track = Candidates(velo.tracks, velo.states, odin)
    lines = [
        *hadron_lines.heavy_flavour(track, two_track, column(scores, "score")),
        *hadron_lines.strange(
            two_track, Candidates(PairVertices(vertices, fitted, impacts).vertex_pairs, vertices, *related)
        ),
        *muon_lines.single_muons(track, stubs),
        *muon_lines.dimuons(two_track),
        *calo_lines.single_electrons(track, velo_track, calo.bremsstrahlung),
        *calo_lines.dielectrons(Candidates(dielectrons, *related)),
        *calo_lines.photons(Candidates(PairPhotons(calo.photons).diphotons, calo.photons, primaries), two_track),
        *technical_lines.alignment(track, two_track),
    ]
    collisions = RequireBeams(odin)
    lines = [line.when(collisions) for line in lines]
    lines += technical_lines.monitoring(velo_track, activity, GlobalEventCut())
    if tracks.downstream:
        far_impacts = ComputeImpactParameters(
            tracks.downstream, primaries, name="compute_downstream_impacts"
        ).impact_parameters
        far_vertices = FindTwoTrackVertices(
            tracks.downstream,
            far_impacts,
            None,
            primaries,
            name="find_downstream_vertices",
            min_pt=80 * MeV,
            min_chi2_ip=0,
            max_chi2_per_ndf=10,
            max_prompt_chi2_ip=0,
            in_field=True,
        ).two_track_vertices
        far_pair = Candidates(far_vertices, tracks.downstream, far_impacts, primaries)
        lines += [line.when(collisions) for line in hadron_lines.downstream(far_pair)]
    if not use_ut:
        lines = [line.as_tuned_in("hlt1_pp_no_ut") for line in lines]
    if smog2:
        # Only beam 1 sends its debris into the detector, and the cell opens with the Velo.
        target = RequireBeams(odin, name="require_gas_target", beam_two=False)
        lines += [line.when(target) for line in smog2_lines.lines(velo_track, track, two_track, activity)]
    luminosity = technical_lines.luminosity_counters(velo, stubs)
    curvature = MonitorCurvature(tracks.long.tracks).curvature_histograms
    histograms = MonitorTracks(fitted, vertices, muons, primaries).track_histograms
    modules = monitor_modules(velo, tracks.long, use_ut=use_ut)
    return Sequence(lines=lines, keep=[luminosity, velo.histograms, histograms, curvature, modules])
