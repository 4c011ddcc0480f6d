"""The ECAL's clusters, and the electrons and photons that are made of them."""

from collections.abc import Callable
from dataclasses import dataclass

from winnow_config import Step, Table
from winnow_config.algorithms import (
    DecodeEcal,
    FindBlockClusters,
    FindBremsstrahlung,
    FindPhotons,
    GrowClusters,
    IdentifyElectrons,
    MatchTracksToClusters,
    SplitClusters,
)
from winnow_config.blocks.reconstruction import LongTracks, Velo

Clustering = Callable[[], Step]  # with the outputs calo_clusters and cluster_cells


def block_clusters() -> Step:
    return FindBlockClusters(DecodeEcal().ecal_digits)


def topological_clusters() -> Step:
    digits = DecodeEcal().ecal_digits
    return SplitClusters(digits, GrowClusters(digits).grown_clusters)


@dataclass(frozen=True)
class Calorimeter:
    clusters: Table
    bremsstrahlung: Table
    electrons: Table
    electron_scores: Table
    photons: Table


def reconstruct_calorimeter(velo: Velo, long: LongTracks, clustering: Step) -> Calorimeter:
    clusters, cells = clustering.calo_clusters, clustering.cluster_cells
    digits = DecodeEcal().ecal_digits
    matches = MatchTracksToClusters(long.tracks, clusters).calo_matches
    bremsstrahlung = FindBremsstrahlung(velo.tracks, velo.exits, digits).bremsstrahlung
    electrons = IdentifyElectrons(long.tracks, long.fitted, matches, digits, clusters, bremsstrahlung)
    photons = FindPhotons(clusters, cells, matches, long.tracks).photons
    return Calorimeter(clusters, bremsstrahlung, electrons.electron_ids, electrons.electron_scores, photons)


def identify_downstream_electrons(downstream: LongTracks, clusters: Table) -> Step:
    """Without a Velo track, nothing says where their bremsstrahlung is."""
    matches = MatchTracksToClusters(downstream.tracks, clusters, name="match_downstream_to_clusters").calo_matches
    digits = DecodeEcal().ecal_digits
    return IdentifyElectrons(
        downstream.tracks, downstream.fitted, matches, digits, clusters, name="identify_downstream_electrons"
    )
