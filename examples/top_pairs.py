"""Top-quark pairs with one lepton, in a CMS NanoAOD file, with 40 variations of the jets' energy.

python examples/top_pairs.py nanoAOD.root
"""

from typing import Any

import awkward as ak
import numpy as np
import top_pairs_setup as setup
from winnow import jagged


def select(events: dict[str, ak.Array]) -> tuple[ak.Array, ak.Array]:
    """The lepton and the clean jets of each event that could pass in some variation."""
    jets = events["Jet"]
    could_be_hard = jagged.flatten(jets.pt).to_numpy() > setup.LOOSEST_JET_PT_GEV
    chosen = np.flatnonzero(jagged.count(jets, ak.unflatten(could_be_hard, jagged.count(jets))) >= setup.LEAST_JETS)
    leptons = [events[kind][chosen] for kind in ("Electron", "Muon")]
    electrons, muons = (jagged.compact(it, (it.pt > 20) & (abs(it.eta) < 2.4)) for it in map(ak.to_packed, leptons))
    has_one = (jagged.count(electrons) + jagged.count(muons) == 1).to_numpy()
    lepton = ak.concatenate([electrons[has_one], muons[has_one]], axis=1)

    jets = ak.to_packed(jets[chosen[has_one]])
    is_apart = jagged.nearest_in_delta_r(jets, lepton).delta_r > setup.LEAST_DELTA_R
    jets = jagged.compact(jets, is_apart & (abs(jets.eta) < 2.4) & (jets.pt > setup.LOOSEST_JET_PT_GEV))
    has_enough = (jagged.count(jets) >= setup.LEAST_JETS) & jagged.any(jets.btagCSVV2 > setup.LEAST_B_TAG)
    return jagged.flatten(lepton[has_enough]), ak.to_packed(jets[has_enough])


def analyse(events: dict[str, ak.Array]) -> dict[str, Any]:
    lepton, jets = select(events)
    weights = jagged.lookup(setup.LEPTON_WEIGHTS, setup.EDGES, [abs(lepton.eta), lepton.pt])

    # Each variation of an event is a list of its own, so that one call of a kernel does them all.
    flat = jagged.flatten(jets)
    bins = jagged.lookup(np.arange(setup.LEPTON_WEIGHTS.size).reshape(3, 4), setup.EDGES, [abs(flat.eta), flat.pt])
    scales = np.stack([table.ravel()[bins] for table in setup.JET_SCALES.values()])
    counts = np.tile(jagged.count(jets).to_numpy(), len(scales))
    columns = {name: (scales * it.to_numpy()).ravel() for name, it in (setup.cartesian(flat) | {"pt": flat.pt}).items()}
    columns["is_hard"] = columns["pt"] > setup.LEAST_JET_PT_GEV
    columns["is_tagged"] = np.tile(flat.btagCSVV2.to_numpy() > setup.LEAST_B_TAG, len(scales))
    varied = ak.unflatten(ak.Array(columns), counts)

    trijet = jagged.closest_mass(varied, 3, setup.TOP_GEV, mask=varied.is_hard, tagged=varied.is_tagged)
    mass = trijet.mass.to_numpy()
    ht = jagged.sum(varied.pt, varied.is_hard).to_numpy()
    leading = jagged.max(varied.pt, varied.is_hard, initial=0, mask_identity=False)
    values = {"trijet_mass": np.ma.filled(mass, 0), "ht": ht}
    values["score"] = jagged.dense_network([values["trijet_mass"], ht, leading], setup.NETWORK)[0]

    def fill(name: str, weight: Any) -> Any:
        rows, passes = (it.reshape(len(scales), -1) for it in (values[name], ~np.ma.getmaskarray(mass)))
        return jagged.histogram(setup.AXES[name], rows, weight, where=passes, variations=list(setup.JET_SCALES))

    return {name: fill(name, weights) for name in setup.AXES} | {"events": fill("trijet_mass", 1.0)}


if __name__ == "__main__":
    setup.print_histograms(analyse)
