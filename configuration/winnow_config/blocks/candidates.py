"""The reconstruction of hlt1_pp, as the candidates that lines and decays start from."""

from dataclasses import dataclass

from winnow_config import Candidates, Table
from winnow_config.algorithms import (
    AttachPhotons,
    ClassifyMuons,
    ComputeImpactParameters,
    DecodeMuon,
    DecodeOdin,
    FindTwoTrackVertices,
    IdentifyMuons,
    PairPhotons,
    PairVertices,
    ScoreTwoTrackVertices,
)
from winnow_config.blocks.calorimeter import (
    Calorimeter,
    Clustering,
    block_clusters,
    identify_downstream_electrons,
    reconstruct_calorimeter,
)
from winnow_config.blocks.reconstruction import LongTracks, Velo, reconstruct_all_tracks, reconstruct_velo
from winnow_config.units import MeV


@dataclass(frozen=True)
class StandardCandidates:
    velo_tracks: Candidates
    long_tracks: Candidates
    photons: Candidates
    diphotons: Candidates
    vertices: Candidates  # of two long tracks that are displaced or muons
    vertex_pairs: Candidates
    dielectrons: Candidates
    downstream_tracks: Candidates | None  # None without the UT, like the next
    downstream_vertices: Candidates | None
    vertex_scores: Table
    velo: Velo
    long: LongTracks
    calorimeter: Calorimeter


def _muon_tables(tracks: Table, word: str = "") -> tuple[Table, Table]:
    hits = DecodeMuon().muon_hits
    # The network judges a distant hit, or one missing station, better than a rule can.
    is_muon = IdentifyMuons(tracks, hits, widening=1.6, any_three=True, name=f"identify_{word}muons").muon_ids
    classified = ClassifyMuons(tracks, hits, is_muon, name=f"classify_{word}muons")
    return classified.classified_muon_ids, classified.muon_scores


def _downstream(tracks: LongTracks, primaries: Table, clusters: Table) -> tuple[Candidates, Candidates]:
    impacts = ComputeImpactParameters(tracks.fitted, primaries, name="compute_downstream_impacts").impact_parameters
    vertices = FindTwoTrackVertices(
        tracks.fitted,
        impacts,
        None,
        primaries,
        name="find_downstream_vertices",
        min_pt=80 * MeV,
        min_chi2_ip=0,
        max_chi2_per_ndf=10,
        max_prompt_chi2_ip=0,
        in_field=True,
    ).two_track_vertices
    electrons = identify_downstream_electrons(tracks, clusters)
    related = [tracks.fitted, impacts, primaries, *_muon_tables(tracks.tracks, "downstream_")]
    related += filter(None, [electrons.electron_ids, electrons.electron_scores, tracks.ghosts])
    return Candidates(*related), Candidates(vertices, *related)


def standard_candidates(
    *, use_ut: bool = True, gas_cell: bool = False, clustering: Clustering = block_clusters
) -> StandardCandidates:
    """A sequence runs only the steps that its lines need, so what they leave aside costs nothing."""
    velo = reconstruct_velo(gas_cell=gas_cell)
    primaries = velo.primary_vertices
    tracks = reconstruct_all_tracks(velo, use_ut=use_ut)
    fitted = tracks.long.fitted
    muons, muon_scores = _muon_tables(tracks.long.tracks)
    impacts = ComputeImpactParameters(fitted, primaries).impact_parameters
    calo = reconstruct_calorimeter(velo, tracks.long, clustering())
    related = [fitted, impacts, muons, primaries, calo.electrons, muon_scores, calo.electron_scores]
    related += filter(None, [tracks.long.ghosts])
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
    downstream = (
        _downstream(tracks.downstream_ends, primaries, calo.clusters) if tracks.downstream_ends else (None, None)
    )
    return StandardCandidates(
        velo_tracks=Candidates(velo.tracks, velo.states, DecodeOdin().odin),
        long_tracks=Candidates(*related),
        photons=Candidates(calo.photons, calo.clusters, primaries),
        diphotons=Candidates(PairPhotons(calo.photons).diphotons, calo.photons, calo.clusters, primaries),
        vertices=Candidates(vertices, *related, attached, calo.photons),
        vertex_pairs=Candidates(PairVertices(vertices, fitted, impacts).vertex_pairs, vertices, *related),
        dielectrons=Candidates(dielectrons, *related),
        downstream_tracks=downstream[0],
        downstream_vertices=downstream[1],
        vertex_scores=ScoreTwoTrackVertices(vertices, fitted, impacts, primaries).two_track_scores,
        velo=velo,
        long=tracks.long,
        calorimeter=calo,
    )
