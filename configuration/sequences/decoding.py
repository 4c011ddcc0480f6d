"""The hits of every detector, and nothing more."""

from winnow_config import Sequence
from winnow_config.algorithms import DecodeEcal, DecodeMuon, DecodeScifi, DecodeUt, DecodeVelo

sequence = Sequence(
    keep=[
        DecodeVelo().velo_hits,
        DecodeUt().ut_hits,
        DecodeScifi().scifi_hits,
        DecodeMuon().muon_hits,
        DecodeEcal().ecal_digits,
    ]
)
