"""The ECAL alone: topological clusters, and photons without a veto by tracks."""

from winnow_config import Sequence
from winnow_config.algorithms import FindPhotons
from winnow_config.blocks.calorimeter import topological_clusters

clustering = topological_clusters()
sequence = Sequence(keep=[FindPhotons(clustering.calo_clusters, clustering.cluster_cells).photons])
