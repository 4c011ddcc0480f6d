"""What both versions of the top-pair analysis share. The weights, uncertainties and network are made up."""

import argparse
from collections.abc import Callable

import awkward as ak
import hist
import numpy as np
import uproot

TOP_GEV = 172.5
LEAST_JET_PT_GEV = 25
LEAST_JETS = 3
LEAST_B_TAG = 0.5
LEAST_DELTA_R = 0.4

_random = np.random.default_rng(1)

# By |η| and pT.
EDGES = [np.array([0, 0.8, 1.6, 2.5]), np.array([10, 30, 50, 100, 1000.0])]
LEPTON_WEIGHTS = _random.uniform(0.9, 1.1, (3, 4))
# Twenty sources of uncertainty, each up and down.
JET_SCALES = {"nominal": np.ones((3, 4))} | {
    f"source{source}_{name}": 1 + sign * shifts
    for source, shifts in enumerate(_random.uniform(0, 0.05, (20, 3, 4)))
    for name, sign in [("up", 1), ("down", -1)]
}
# No variation lifts a softer jet over the threshold.
LOOSEST_JET_PT_GEV = 0.999 * LEAST_JET_PT_GEV / max(table.max() for table in JET_SCALES.values())
# From the trijet's mass, HT and the leading jet's pT.
NETWORK = [
    (_random.normal(0, 0.004, (8, 3)), _random.normal(0, 0.3, 8), "relu"),
    (_random.normal(0, 1, (1, 8)), np.zeros(1), "sigmoid"),
]
AXES = {
    "trijet_mass": hist.axis.Regular(25, 50, 550, label="trijet mass [GeV]"),
    "ht": hist.axis.Variable([0, 100, 150, 200, 300, 500, 1000], label="HT [GeV]"),
    "score": hist.axis.Regular(20, 0, 1, label="network output"),
}


def load(path: str, copies: int = 1) -> dict[str, ak.Array]:
    """The jets, electrons and muons of a NanoAOD file, in double precision."""
    fields = {
        "Jet": ["pt", "eta", "phi", "mass", "btagCSVV2"],
        "Electron": ["pt", "eta", "phi"],
        "Muon": ["pt", "eta", "phi"],
    }
    with uproot.open(path) as file:
        tree = file["Events"]

        def tiled(branch: str) -> ak.Array:
            lists = tree[branch].array()
            return ak.unflatten(
                np.tile(ak.flatten(lists).to_numpy().astype(float), copies), np.tile(ak.num(lists).to_numpy(), copies)
            )

        return {kind: ak.zip({name: tiled(f"{kind}_{name}") for name in names}) for kind, names in fields.items()}


def cartesian(jets: ak.Array) -> dict[str, ak.Array]:
    pz = jets.pt * np.sinh(jets.eta)
    energy = np.sqrt(jets.pt**2 + pz**2 + jets.mass**2)
    return {"px": jets.pt * np.cos(jets.phi), "py": jets.pt * np.sin(jets.phi), "pz": pz, "energy": energy}


def print_histograms(analyse: Callable[[dict[str, ak.Array]], dict[str, hist.Hist]]) -> None:
    parser = argparse.ArgumentParser(description="Selects top-quark pairs, and prints the nominal histograms.")
    parser.add_argument("file", help="a NanoAOD file")
    for name, histogram in analyse(load(parser.parse_args().file)).items():
        print(name, histogram["nominal", :], sep="\n")
