"""Top-quark pairs with one lepton, in a CMS NanoAOD file, with 40 variations of the jets' energy.

python examples/top_pairs.py nanoAOD.root
"""

import sys
from typing import Any

import awkward as ak
import numpy as np
import top_pairs_setup as setup
from winnow import jagged


def analyse(events: dict[str, ak.Array]) -> dict[str, Any]:
    electrons, muons = (
        jagged.compact(it, (it.pt > 20) & (abs(it.eta) < 2.4)) for it in (events["Electron"], events["Muon"])
    )
    is_chosen = (jagged.count(electrons) + jagged.count(muons) == 1) & (jagged.count(events["Jet"]) >= setup.LEAST_JETS)
    lepton = ak.concatenate([electrons[is_chosen], muons[is_chosen]], axis=1)
    weights = jagged.lookup(
        setup.LEPTON_WEIGHTS, setup.EDGES, [abs(jagged.flatten(lepton.eta)), jagged.flatten(lepton.pt)]
    )

    jets = ak.to_packed(events["Jet"][is_chosen])
    is_apart = jagged.nearest_in_delta_r(jets, lepton).delta_r > setup.LEAST_DELTA_R
    jets = ak.to_packed(jagged.compact(jets, is_apart & (abs(jets.eta) < 2.4)))
    momenta = {name: jagged.flatten(it).to_numpy() for name, it in setup.cartesian(jets).items()}
    is_tagged = jets.btagCSVV2 > setup.LEAST_B_TAG
    bins = jagged.lookup(np.arange(setup.LEPTON_WEIGHTS.size).reshape(3, 4), setup.EDGES, [abs(jets.eta), jets.pt])
    flat_bins, counts = jagged.flatten(bins).to_numpy(), jagged.count(jets)

    values: dict[str, list[Any]] = {name: [] for name in setup.AXES}
    passes = []
    for table in setup.JET_SCALES.values():
        scale = table.ravel()[flat_bins]
        pt = ak.unflatten(jagged.flatten(jets.pt).to_numpy() * scale, counts)
        is_hard = pt > setup.LEAST_JET_PT_GEV
        scaled = ak.unflatten(ak.zip({name: it * scale for name, it in momenta.items()}), counts)
        trijet = jagged.closest_mass(
            jagged.compact(scaled, is_hard), 3, setup.TOP_GEV, tagged=jagged.compact(is_tagged, is_hard)
        )
        mass = trijet.mass.to_numpy()
        ht = jagged.sum(pt, is_hard)
        leading = jagged.max(pt, is_hard, initial=0, mask_identity=False)
        passes.append(~np.ma.getmaskarray(mass))
        values["trijet_mass"].append(np.ma.filled(mass, 0))
        values["ht"].append(ht.to_numpy())
        values["score"].append(jagged.dense_network([values["trijet_mass"][-1], ht, leading], setup.NETWORK)[0])

    options: dict[str, Any] = {"where": np.stack(passes), "variations": list(setup.JET_SCALES)}
    histograms = {
        name: jagged.histogram(axis, np.stack(values[name]), weights, **options) for name, axis in setup.AXES.items()
    }
    return histograms | {
        "events": jagged.histogram(setup.AXES["trijet_mass"], np.stack(values["trijet_mass"]), **options)
    }


if __name__ == "__main__":
    for name, histogram in analyse(setup.load(sys.argv[1])).items():
        print(name, histogram["nominal", :], sep="\n")
