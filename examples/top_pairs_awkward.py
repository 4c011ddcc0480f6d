"""The analysis of top_pairs.py with Awkward Array and hist alone: what it must agree with, and is timed against."""

from typing import Any

import awkward as ak
import hist
import numpy as np
import top_pairs_setup as setup


def bins_of(particles: ak.Array) -> tuple[Any, ...]:
    values = abs(ak.flatten(particles.eta)), ak.flatten(particles.pt)
    pairs = zip(setup.EDGES, values, strict=True)
    return tuple(np.clip(np.searchsorted(edges, it.to_numpy(), "right") - 1, 0, len(edges) - 2) for edges, it in pairs)


def network(inputs: list[Any]) -> Any:
    values = np.stack(inputs).astype(np.float32)
    for weights, biases, activation in setup.NETWORK:
        level = weights.astype(np.float32) @ values + biases.astype(np.float32)[:, np.newaxis]
        values = np.maximum(level, 0) if activation == "relu" else 1 / (1 + np.exp(-level))
    return values[0]


def analyse(events: dict[str, ak.Array]) -> dict[str, Any]:
    electrons, muons = (it[(it.pt > 20) & (abs(it.eta) < 2.4)] for it in (events["Electron"], events["Muon"]))
    is_chosen = (ak.num(electrons) + ak.num(muons) == 1) & (ak.num(events["Jet"]) >= setup.LEAST_JETS)
    lepton = ak.concatenate([electrons[is_chosen], muons[is_chosen]], axis=1)
    weights = setup.LEPTON_WEIGHTS[bins_of(lepton)]

    jets = ak.to_packed(events["Jet"][is_chosen])
    delta_phi = (jets.phi - lepton.phi[:, 0] + np.pi) % (2 * np.pi) - np.pi
    is_apart = np.hypot(jets.eta - lepton.eta[:, 0], delta_phi) > setup.LEAST_DELTA_R
    jets = ak.to_packed(jets[is_apart & (abs(jets.eta) < 2.4)])
    momenta = setup.cartesian(jets)
    is_tagged = jets.btagCSVV2 > setup.LEAST_B_TAG
    bins, counts = bins_of(jets), ak.num(jets)

    variations = hist.axis.StrCategory(list(setup.JET_SCALES), name="variation", overflow=False)
    axes = setup.AXES | {"events": setup.AXES["trijet_mass"]}
    histograms = {name: hist.Hist(variations, axis, storage=hist.storage.Weight()) for name, axis in axes.items()}
    for variation, table in setup.JET_SCALES.items():
        scale = ak.unflatten(table[bins], counts)
        scaled = ak.zip(
            {name: it * scale for name, it in momenta.items()} | {"pt": jets.pt * scale, "is_tagged": is_tagged}
        )
        hard = scaled[scaled.pt > setup.LEAST_JET_PT_GEV]
        a, b, c = ak.unzip(ak.combinations(hard, 3))
        px, py, pz, energy = (a[name] + b[name] + c[name] for name in momenta)
        masses = np.sqrt(energy**2 - (px**2 + py**2 + pz**2))[a.is_tagged | b.is_tagged | c.is_tagged]
        passes = ak.num(masses).to_numpy() > 0
        masses, pt = masses[passes], hard.pt[passes]
        mass = ak.flatten(masses[ak.argmin(abs(masses - setup.TOP_GEV), axis=1, keepdims=True)]).to_numpy(
            allow_missing=False
        )
        ht = ak.sum(pt, axis=1).to_numpy()
        score = network([mass, ht, ak.max(pt, axis=1, mask_identity=False).to_numpy()])
        for name, values in [("trijet_mass", mass), ("ht", ht), ("score", score)]:
            histograms[name].fill(variation, values, weight=weights[passes])
        histograms["events"].fill(variation, mass)
    return histograms


if __name__ == "__main__":
    setup.print_histograms(analyse)
