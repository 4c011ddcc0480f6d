"""Trains the trigger's networks. It imports nothing of the package, so that a source tree can use it without one."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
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
MAX_STEPS = 10_000_000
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
    is_built_in: bool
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
            raise ValueError(f"{self.name} cannot be weighted {self.weighting}, only {', '.join(WEIGHTINGS)}")
        return WEIGHTINGS[self.weighting](labels, dict(zip(self.inputs, features.T, strict=True)))

    def preselect(self, table: Array) -> Array:
        for cut in self.preselection.split():
            parts = re.fullmatch(r"(\w+)([<>])(-?[\d.]+)", cut)
            if not parts or parts[1] not in self.inputs:
                raise ValueError(f"the preselection of {self.name} takes INPUT>VALUE and INPUT<VALUE, not {cut}")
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


def train(recipe: Recipe, path: Path, steps: int, random_seed: int) -> tuple[Weights, str]:
    """Trains one network, and folds the scaling of its inputs into the weights, so that the trigger needs none."""
    table = (
        np.loadtxt(path, delimiter=",", dtype=np.float32, ndmin=2)
        if path.stat().st_size
        else np.empty((0, 1), np.float32)
    )
    table = table[np.isfinite(table).all(axis=1)]
    if len(table):
        table = recipe.preselect(table)
    if len(table) == 0 or len(np.unique(table[:, 0])) < 2:
        raise RuntimeError(f"the events have too few examples for {recipe.name}; give minimum bias and signals")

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
    return weights, f"{len(labels)} examples, {verdict}"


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


def train_networks(
    declared: list[dict[str, Any]],
    write_examples: Callable[[Path, list[str], Path | None], None],
    samples: list[str],
    output: str | os.PathLike[str],
    only: list[str],
    steps: int,
    seed: int,
) -> Iterator[tuple[str, str]]:
    """Writes each network's file, and gives its name and how well it does.

    Each network sees what the ones before it have selected, so `write_examples(folder, networks, parameters)` is called
    once for each round.
    """
    if type(steps) is not int or type(seed) is not int or not 1 <= steps <= MAX_STEPS or not 0 <= seed < 2**31:
        raise ValueError(f"steps must be a whole number from 1 to {MAX_STEPS}, and the seed one from 0 to {2**31 - 1}")
    recipes = [Recipe(**entry) for entry in declared]
    known = [recipe.name for recipe in recipes]
    wanted = only or [recipe.name for recipe in recipes if not recipe.is_built_in] or known
    if not wanted or not set(wanted) <= set(known):
        raise ValueError(f"the networks are {', '.join(sorted(known))}" if known else "the sequence has no network")
    rounds: dict[int, list[Recipe]] = {}
    for recipe in recipes:
        for number in range(recipe.rounds if recipe.name in wanted else 0):
            rounds.setdefault(recipe.first_round + number, []).append(recipe)

    origin = f"winnow train --steps {steps} --seed {seed} {' '.join(Path(path).name for path in samples)}"
    target = Path(output)
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for _, together in sorted(rounds.items()):
            write_examples(Path(folder), [it.name for it in together], target if has_parameter_files(target) else None)
            for recipe in together:
                weights, verdict = train(recipe, Path(folder, f"{recipe.name}.csv"), steps, seed)
                (target / f"network_{recipe.name}.json").write_text(file_text(weights, origin))
                yield recipe.name, verdict
