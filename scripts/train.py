"""Trains winnow's networks on simulated events. docs/tuning.md has the whole recipe.

    pip install --requirement scripts/requirements.txt
    python3 scripts/train.py --output DIR minbias.mdf signal.mdf ...

Each network sees what the ones before it have selected, so the events are reconstructed once for each round.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

Array = NDArray[np.float32]
Weights = dict[str, Any]

CEILING = 6  # as in device/conditions/networks.h
BATCH = 512
UT_FEATURES = 4
PHOTON_SOFTNESS = 12  # the input that is 1 GeV / (1 GeV + ET)
# Examples with an input beyond this many standard deviations are not trained on.
FARTHEST_INPUT = 12


def evenly(labels: Array, _features: Array) -> Array:
    return np.ones_like(labels)


def by_class(labels: Array, _features: Array) -> Array:
    """Weights by which both classes count the same."""
    share = max(float(labels.mean()), 1e-6)
    return np.where(labels == 1, 0.5 / share, 0.5 / (1 - share)).astype(np.float32)


def by_class_at_each_momentum(labels: Array, features: Array) -> Array:
    """Balances the classes in bins of momentum, so that the network does not learn the samples' lepton spectra."""
    bins = np.digitize(features[:, 0], -np.log([4, 6, 10, 20, 40]))
    weights = np.ones_like(labels)
    for index in np.unique(bins):
        weights[bins == index] = by_class(labels[bins == index], features)
    return weights


def by_true_et(labels: Array, features: Array) -> Array:
    """Weights that flatten the spectrum of true ET.

    Soft photons are far more common, and would teach the network that a hard cluster is mostly pile-up.
    """
    true_gev = np.exp(labels) * (1 / features[:, PHOTON_SOFTNESS] - 1)
    bins = np.digitize(true_gev, [0.7, 1, 1.4, 2, 2.8, 4])
    weights = np.bincount(bins)[bins] ** -1.0
    return np.asarray(weights / weights.mean(), dtype=np.float32)


def is_two_track_candidate(features: Array) -> NDArray[np.bool_]:
    """Roughly the cuts of Hlt1TwoTrackMVA, in the logarithms that the network gets."""
    _, chi2_ip, softer_pt, _, pt, vertex_chi2, corrected_mass, _ = np.exp(features.T)
    return np.asarray((chi2_ip > 4) & (softer_pt > 0.2) & (pt > 0.8) & (vertex_chi2 < 21) & (corrected_mass > 1))


@dataclass(frozen=True)
class Recipe:
    name: str
    examples: str
    units: int
    weigh: Callable[[Array, Array], Array] = evenly
    keep: Callable[[Array], NDArray[np.bool_]] | None = None
    rising_inputs: int = 0  # the output may only rise with the first so many inputs
    blind_inputs: int = 0  # the last so many inputs are ignored
    measures: bool = False  # whether it predicts a number rather than a class


ROUNDS = [
    [Recipe("velo_tracks", "velo_tracks", 24)],
    [Recipe("seeds", "seeds", 24)],
    [Recipe("seeds", "seeds", 24)],  # again, since it decides which hits start further seeds
    [
        Recipe("long_tracks", "long_tracks", 32),
        Recipe("long_tracks_without_ut", "long_tracks", 32, blind_inputs=UT_FEATURES),
    ],
    [
        Recipe("downstream_tracks", "downstream_tracks", 24),
        Recipe("muons", "muons", 12, by_class_at_each_momentum),
        Recipe("electrons", "electrons", 24, by_class_at_each_momentum),
        Recipe("photon_energy", "photon_energy", 16, by_true_et, measures=True),
        Recipe("photon_position", "photon_position", 16, measures=True),
    ],
    [Recipe("two_track", "two_track", 16, by_class, is_two_track_candidate, rising_inputs=5)],
]


def evaluate(weights: Weights, inputs: Any) -> Any:
    levels = jnp.clip(inputs @ weights["weights"].T + weights["biases"], 0, CEILING)
    return levels @ weights["output_weights"] + weights["output_bias"]


def fit(recipe: Recipe, inputs: Array, labels: Array, importance: Array, steps: int, random_seed: int) -> Weights:
    def constrained(weights: Weights) -> Weights:
        if recipe.rising_inputs == 0:
            return weights
        floor = jnp.where(jnp.arange(inputs.shape[1]) < recipe.rising_inputs, 0, -jnp.inf)
        return weights | {
            "weights": jnp.maximum(weights["weights"], floor),
            "output_weights": jnp.maximum(weights["output_weights"], 0),
        }

    def loss(weights: Weights, rows: Any) -> Any:
        outputs, wanted = evaluate(weights, data[0][rows]), data[1][rows]
        # The absolute error leads to the median, which pile-up pulls far less than the mean.
        errors = jnp.abs(outputs - wanted) if recipe.measures else optax.sigmoid_binary_cross_entropy(outputs, wanted)
        return jnp.mean(errors * data[2][rows])

    def step(state: tuple[Weights, Any], key: Any) -> tuple[tuple[Weights, Any], None]:
        weights, moments = state
        gradient = jax.grad(loss)(weights, jax.random.randint(key, (BATCH,), 0, len(labels)))
        updates, moments = optimiser.update(gradient, moments, weights)
        return (constrained(optax.apply_updates(weights, updates)), moments), None

    data = [jnp.asarray(array) for array in (inputs, labels, importance)]
    random = np.random.default_rng(random_seed)
    start = constrained(
        {
            "weights": jnp.asarray(random.normal(0, inputs.shape[1] ** -0.5, (recipe.units, inputs.shape[1]))),
            "biases": jnp.full(recipe.units, 0.5),
            "output_weights": jnp.asarray(random.normal(0.1 if recipe.rising_inputs else 0, 0.1, recipe.units)),
            "output_bias": jnp.zeros(()),
        }
    )
    optimiser = optax.adamw(optax.cosine_decay_schedule(0.01, steps), weight_decay=0.01)
    (weights, _), _ = jax.lax.scan(
        step, (start, optimiser.init(start)), jax.random.split(jax.random.key(random_seed), steps)
    )
    return {name: np.asarray(values, dtype=np.float64) for name, values in weights.items()}


def train(recipe: Recipe, path: Path, steps: int, random_seed: int) -> Weights:
    """Trains one network, and folds the scaling of its inputs into the weights, so that the trigger needs none."""
    table = np.loadtxt(path, delimiter=",", dtype=np.float32, ndmin=2)
    table = table[np.isfinite(table).all(axis=1)]
    if recipe.keep and len(table):
        table = table[recipe.keep(table[:, 1:])]
    if len(table) == 0 or len(np.unique(table[:, 0])) < 2:
        sys.exit(f"train.py: the events have too few examples for {recipe.name}; give minimum bias and signals")

    mean, spread = table[:, 1:].mean(axis=0), table[:, 1:].std(axis=0)
    scale = 1 / np.where(spread > 0, spread, np.inf)
    scale[len(scale) - recipe.blind_inputs :] = 0
    table = table[(np.abs((table[:, 1:] - mean) * scale) < FARTHEST_INPUT).all(axis=1)]
    labels, features = table[:, 0], table[:, 1:]
    weights = fit(recipe, (features - mean) * scale, labels, recipe.weigh(labels, features), steps, random_seed)
    weights["weights"] = weights["weights"] * scale
    weights["biases"] = weights["biases"] - weights["weights"] @ mean

    outputs = np.asarray(evaluate(weights, features))
    if recipe.measures:
        verdict = f"median error {np.median(np.abs(outputs - labels)):.3f}"
    else:
        verdict = f"{labels.mean():.1%} true, {((outputs > 0) == (labels == 1)).mean():.1%} judged rightly"
    print(f"{recipe.name}: {len(labels)} examples, {verdict}")
    return weights


def file_text(weights: Weights, origin: str) -> str:
    """The JSON text of a network's file, with a line for each unit."""

    def numbers(values: Any) -> str:
        return json.dumps(np.vectorize(lambda value: float(f"{value:.6g}"))(values).tolist())

    members = {"format_version": "1", "origin": json.dumps(origin)} | {
        name: numbers(it) for name, it in weights.items()
    }
    return (
        "{\n" + ",\n".join(f' "{name}": {text}' for name, text in members.items()).replace("], [", "],\n  [") + "\n}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("events", nargs="+", type=Path, help="MDF files from winnow simulate")
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        help="the folder to write the networks to; parameter files already there are used",
    )
    parser.add_argument("--winnow", default=Path(__file__).resolve().parents[1] / "build/cpu/bin/winnow")
    parser.add_argument("-g", "--geometry", help="the folder that the events were simulated with")
    parser.add_argument("--steps", type=int, default=20000, help="training steps for each network (default 20000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", metavar="NETWORK", help="train only this network; may be repeated")
    arguments = parser.parse_args()

    known = {recipe.name for recipes in ROUNDS for recipe in recipes}
    wanted = set(arguments.only or known)
    if not wanted <= known:
        parser.error(f"the networks are {', '.join(sorted(known))}")
    rounds = [chosen for recipes in ROUNDS if (chosen := [recipe for recipe in recipes if recipe.name in wanted])]
    names = " ".join(path.name for path in arguments.events)
    origin = f"scripts/train.py --steps {arguments.steps} --seed {arguments.seed} {names}"
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder) / "events.txt"
        listing.write_text("".join(f"{path.resolve()}\n" for path in arguments.events))
        for recipes in rounds:
            command = [arguments.winnow, "examples", "--mdf", listing, "--output", folder]
            command += [f"--only={recipe.examples}" for recipe in recipes]
            command += ["--sequence", "velo"] if recipes[0].name == "velo_tracks" else []
            command += ["--parameters", arguments.output] if any(arguments.output.glob("*.json")) else []
            command += ["-g", arguments.geometry] if arguments.geometry else []
            if status := subprocess.run(command, check=False).returncode:
                sys.exit(status)
            for recipe in recipes:
                weights = train(recipe, Path(folder) / f"{recipe.examples}.csv", arguments.steps, arguments.seed)
                (arguments.output / f"network_{recipe.name}.json").write_text(file_text(weights, origin))


if __name__ == "__main__":
    main()
