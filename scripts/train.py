"""Trains winnow's networks on simulated events. docs/tuning.md has the whole recipe.

    pip install --requirement scripts/requirements.txt
    python3 scripts/train.py --output DIR minbias.mdf signal.mdf ...

Each network sees what the ones before it have selected, so the events are reconstructed once for each round.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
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

BATCH = 512
# Examples with an input beyond this many standard deviations are not trained on.
FARTHEST_INPUT = 12


Columns = dict[str, Array]


def evenly(labels: Array, _inputs: Columns) -> Array:
    return np.ones_like(labels)


def by_class(labels: Array, _inputs: Columns) -> Array:
    """Both classes weigh the same."""
    share = max(float(labels.mean()), 1e-6)
    return np.where(labels == 1, 0.5 / share, 0.5 / (1 - share)).astype(np.float32)


def by_class_at_each_momentum(labels: Array, inputs: Columns) -> Array:
    """Balances the classes in bins of momentum, so that the network does not learn the samples' spectra."""
    bins = np.digitize(inputs["log_inverse_p"], -np.log([4, 6, 10, 20, 40]))
    weights = np.ones_like(labels)
    for index in np.unique(bins):
        weights[bins == index] = by_class(labels[bins == index], inputs)
    return weights


def by_true_et(labels: Array, inputs: Columns) -> Array:
    """Soft photons are far more common, and would teach the network that a hard cluster is mostly pile-up."""
    true_gev = np.exp(labels) * (1 / inputs["softness"] - 1)  # the softness is 1 GeV / (1 GeV + ET)
    bins = np.digitize(true_gev, [0.7, 1, 1.4, 2, 2.8, 4])
    weights = np.bincount(bins)[bins] ** -1.0
    return np.asarray(weights / weights.mean(), dtype=np.float32)


WEIGHTINGS = {weigh.__name__: weigh for weigh in (evenly, by_class, by_class_at_each_momentum, by_true_et)}


@dataclass(frozen=True)
class Recipe:
    """A network as its algorithm declares it: see `NetworkInfo` in device/conditions/network.h."""

    name: str
    inputs: list[str]
    units: int
    ceiling: float
    measures: bool  # a number, and not a class
    weighting: str
    preselection: str
    rising_inputs: int
    blind_inputs: int
    first_round: int
    rounds: int

    def weigh(self, labels: Array, features: Array) -> Array:
        if self.weighting not in WEIGHTINGS:
            sys.exit(f"train.py: {self.name} cannot be weighted {self.weighting}, only {', '.join(WEIGHTINGS)}")
        return WEIGHTINGS[self.weighting](labels, dict(zip(self.inputs, features.T, strict=True)))

    def preselect(self, table: Array) -> Array:
        for cut in self.preselection.split():
            parts = re.fullmatch(r"(\w+)([<>])(-?[\d.]+)", cut)
            if not parts or parts[1] not in self.inputs:
                sys.exit(f"train.py: the preselection of {self.name} takes INPUT>VALUE and INPUT<VALUE, not {cut}")
            values, bound = table[:, 1 + self.inputs.index(parts[1])], float(parts[3])
            table = table[values > bound if parts[2] == ">" else values < bound]
        return table


def evaluate(recipe: Recipe, weights: Weights, inputs: Any) -> Any:
    levels = jnp.clip(inputs @ weights["weights"].T + weights["biases"], 0, recipe.ceiling)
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
        outputs, wanted = evaluate(recipe, weights, data[0][rows]), data[1][rows]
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
    if len(table):
        table = recipe.preselect(table)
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

    outputs = np.asarray(evaluate(recipe, weights, features))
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

    members = {"format_version": "2", "origin": json.dumps(origin)} | {
        name: numbers(it) for name, it in weights.items()
    }
    return (
        "{\n" + ",\n".join(f' "{name}": {text}' for name, text in members.items()).replace("], [", "],\n  [") + "\n}\n"
    )


def has_parameter_files(folder: Path) -> bool:
    """Other JSON, such as a report, says nothing of its origin."""
    return any(b'"origin"' in path.read_bytes() for path in folder.glob("*.json"))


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
    parser.add_argument("--sequence", default="hlt1_pp", help="the sequence, or sequence file, that has the networks")
    parser.add_argument("--steps", type=int, default=20000, help="training steps for each network (default 20000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", metavar="NETWORK", help="train only this network; may be repeated")
    arguments = parser.parse_args()

    examples = [arguments.winnow, "examples", "--sequence", arguments.sequence]
    listed = subprocess.run([*examples, "--list"], stdout=subprocess.PIPE, check=False)
    if listed.returncode:
        sys.exit(listed.returncode)
    declared = [Recipe(**entry) for entry in json.loads(listed.stdout)]
    known = {recipe.name for recipe in declared}
    wanted = set(arguments.only or known)
    if not wanted <= known:
        parser.error(f"the networks are {', '.join(sorted(known))}")
    rounds: dict[int, list[Recipe]] = {}
    for recipe in declared:
        for number in range(recipe.rounds if recipe.name in wanted else 0):
            rounds.setdefault(recipe.first_round + number, []).append(recipe)
    names = " ".join(path.name for path in arguments.events)
    origin = f"scripts/train.py --steps {arguments.steps} --seed {arguments.seed} {names}"
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder) / "events.txt"
        listing.write_text("".join(f"{path.resolve()}\n" for path in arguments.events))
        for _, recipes in sorted(rounds.items()):
            command = [*examples, "--mdf", listing, "--output", folder]
            command += [f"--only={recipe.name}" for recipe in recipes]
            command += ["--parameters", arguments.output] if has_parameter_files(arguments.output) else []
            command += ["-g", arguments.geometry] if arguments.geometry else []
            if status := subprocess.run(command, check=False).returncode:
                sys.exit(status)
            for recipe in recipes:
                weights = train(recipe, Path(folder) / f"{recipe.name}.csv", arguments.steps, arguments.seed)
                (arguments.output / f"network_{recipe.name}.json").write_text(file_text(weights, origin))


if __name__ == "__main__":
    main()
