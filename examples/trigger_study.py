"""From raw data to plots: mass peaks, and rate against efficiency for a one-track line, with the momentum scale varied.

python examples/trigger_study.py minbias.mdf signal.mdf plots.png
"""

import argparse
from typing import Any

import awkward as ak
import hist
import matplotlib.pyplot as plt
import mplhep
import numpy as np
import winnow
from winnow import jagged

CROSSING_RATE_KHZ = 30_000
PION_MEV, MUON_MEV = 139.570, 105.658
SCALES = {"nominal": 1.0, "−0.5%": 0.995, "+0.5%": 1.005}
PT_THRESHOLDS_MEV = hist.axis.Regular(18, 500, 5000)
LEAST_CHI2_IP = 16


def mass_peak(tracks: ak.Array, daughter_mev: float, axis: Any) -> Any:
    """Of all pairs of opposite charge, for each momentum scale."""
    pairs = ak.unzip(jagged.flatten(jagged.opposite_sign_pairs(tracks, tracks.charge)))
    a, b = (np.stack([it.px.to_numpy(), it.py.to_numpy(), it.pz.to_numpy()]).astype(float) for it in pairs)
    scale = np.array(list(SCALES.values()))[:, np.newaxis]
    energy = sum(np.hypot(scale * np.linalg.norm(it, axis=0), daughter_mev) for it in (a, b))
    masses = np.sqrt(energy**2 - (scale * np.linalg.norm(a + b, axis=0)) ** 2)
    return jagged.histogram(axis, masses, variations=list(SCALES))


def share_above_thresholds(tracks: ak.Array, wanted: ak.Array) -> Any:
    """Of the events, with a row for each momentum scale: that with a wanted, displaced track above each threshold."""
    hardest = jagged.max(tracks.pt, wanted & (tracks.chi2_ip > LEAST_CHI2_IP), initial=0, mask_identity=False)
    scaled = np.outer(list(SCALES.values()), hardest.to_numpy())
    counts = jagged.histogram(PT_THRESHOLDS_MEV, scaled, variations=list(SCALES)).values(flow=True)
    return counts[:, :0:-1].cumsum(axis=1)[:, ::-1] / len(tracks)


def study(minbias: ak.Array, signal: ak.Array) -> dict[str, Any]:
    tracks = signal.long_tracks
    is_matched = tracks.true_particle >= 0
    is_signal = is_matched & signal.true_particles.is_signal[ak.where(is_matched, tracks.true_particle, 0)]
    displaced = jagged.compact(minbias.long_tracks, minbias.long_tracks.chi2_ip > 100)
    muons = jagged.compact(tracks, tracks.is_muon)
    return {
        "ks": mass_peak(displaced, PION_MEV, hist.axis.Regular(40, 458, 538, label="m(ππ) [MeV]")),
        "jpsi": mass_peak(muons, MUON_MEV, hist.axis.Regular(40, 3000, 3200, label="m(μμ) [MeV]")),
        "rate_khz": CROSSING_RATE_KHZ * share_above_thresholds(minbias.long_tracks, minbias.long_tracks.ndf > 0),
        "efficiency": share_above_thresholds(tracks, is_signal),
    }


def draw(results: dict[str, Any], path: str) -> None:
    mplhep.style.use("ROOT")
    figure, (ks, jpsi, scan) = plt.subplots(1, 3, figsize=(27, 9), layout="constrained")
    for row, name in enumerate(SCALES):
        mplhep.histplot(results["ks"][name, :], ax=ks, yerr=row == 0, flow="none", label=name)
        mplhep.histplot(results["jpsi"][name, :], ax=jpsi, yerr=row == 0, flow="none", label=name)
        scan.plot(100 * results["efficiency"][row], results["rate_khz"][row], "o-", label=name)
    ks.set(ylabel="pairs")
    scan.set(xlabel="signal events kept [%]", ylabel="rate [kHz]", yscale="log")
    scan.legend(title="momentum scale")
    figure.savefig(path, dpi=50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("minbias")
    parser.add_argument("signal", help="of winnow simulate --process b2jpsik")
    parser.add_argument("picture")
    arguments = parser.parse_args()
    draw(study(winnow.run(arguments.minbias), winnow.run(arguments.signal, truth=True)), arguments.picture)


if __name__ == "__main__":
    main()
