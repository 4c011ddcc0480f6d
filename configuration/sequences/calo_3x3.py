"""The ECAL alone: 3×3 clusters, and photons without a veto by tracks."""

from winnow_config import Sequence
from winnow_config.algorithms import FindPhotons
from winnow_config.blocks.calorimeter import block_clusters

clustering = block_clusters()
sequence = Sequence(keep=[FindPhotons(clustering.calo_clusters, clustering.cluster_cells).photons])
