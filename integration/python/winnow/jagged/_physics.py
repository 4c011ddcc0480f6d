"""What most analyses do with lists of particles."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np

from ._lists import Buffer, Device, Lists
from ._missing import takes_missing_lists
from ._structure import combination_indices, compact

_ACTIVATIONS = (None, "relu", "sigmoid", "tanh")


def _fields(lists: Lists, particles: Any, *names: str) -> list[Buffer]:
    """They may be properties, as a vector's are."""
    if lists.present is not None and not lists.present.all():
        raise ValueError("a particle must not be None; take those out with ak.drop_none")
    flat = ak.Array(lists.content, behavior=getattr(particles, "behavior", None))
    if missing := [name for name in names if not hasattr(flat, name)]:
        raise ValueError(f"the particles need the fields {', '.join(names)}, and lack {missing[0]}")
    fields = [lists.buffer(getattr(flat, name), np.float64) for name in names]
    for name, field in zip(names, fields, strict=True):
        if field.shape != (lists.elements,):
            raise ValueError(f"the field {name} must be one number for each particle")
    return fields


@takes_missing_lists("particles", "others")
def nearest_in_delta_r(particles: Any, others: Any, *, backend: str = "cpu") -> ak.Array:
    """For each particle, the `index` of the nearest of the event's `others`, or −1, and its `delta_r`, or infinity.

    Both need the fields eta and phi.
    """
    own, other = Lists(particles, backend), Lists(others, backend)
    if own.count != other.count:
        raise ValueError(f"there are {own.count} lists of particles, and {other.count} of others")
    arguments = (
        own.offsets,
        *_fields(own, particles, "eta", "phi"),
        other.offsets,
        *_fields(other, others, "eta", "phi"),
    )
    index, squares = own.call(
        "nearest_in_delta_r", *arguments, outputs=[(own.elements, np.int64), (own.elements, np.float64)]
    )
    return own.like(ak.zip({"index": index, "delta_r": own.xp.sqrt(squares)}, highlevel=False))


@takes_missing_lists("particles", "charge")
def opposite_sign_pairs(particles: Any, charge: Any, *, backend: str = "cpu") -> ak.Array:
    """Tuples of a positive particle and a negative one. `charge` has a number for each particle."""
    lists = Lists(particles, backend)
    sign = lists.xp.sign(lists.beside(charge, backend).numbers(np.float64))
    offsets, rows = combination_indices(lists, 2)
    is_neutral = sign[rows[0]] * sign[rows[1]] < 0
    chosen = Lists(
        compact(
            lists.like(lists.xp.arange(len(is_neutral)), offsets), lists.like(is_neutral, offsets), backend=backend
        ),
        backend,
    )
    pairs = rows[:, chosen.numbers()]
    pairs = lists.xp.where(sign[pairs[0]] > 0, pairs, pairs[::-1])
    return chosen.like(ak.contents.RecordArray([lists.taken(row) for row in pairs], None))


@takes_missing_lists("particles", "mask", "tagged")
def closest_mass(
    particles: Any,
    members: int,
    mass: float,
    *,
    mask: Any = None,
    tagged: Any = None,
    least_tagged: int = 1,
    backend: str = "cpu",
) -> ak.Array:
    """In each list, the combination nearest to `mass`: its `mass` and the `index` of each member, or None.

    The particles need the fields px, py, pz and energy. With a `mask`, it must be true of all members. With `tagged`,
    that must be true of at least `least_tagged` members.
    """
    lists = Lists(particles, backend)
    offsets, rows = combination_indices(lists, members)
    wanted, tags = (
        lists.xp.empty(0, np.bool_) if it is None else lists.beside(it, backend).flags() for it in (mask, tagged)
    )
    cuts = wanted, tags, 0 if tagged is None else int(least_tagged)
    momenta = _fields(lists, particles, "px", "py", "pz", "energy")
    masses, distances = lists.call(
        "mass_offsets", rows, *momenta, *cuts, float(mass), outputs=[(rows.shape[1], np.float64)] * 2
    )

    longest = int((offsets[1:] - offsets[:-1]).max()) if lists.count else 0
    best = lists.indices("argmin", offsets, longest, distances, distances < np.inf, length=lists.count)
    found = lists.xp.flatnonzero(best >= 0)
    winners = offsets[found] + best[found]
    places = lists.buffer((rows[:, winners] - lists.offsets[found]).T, np.int64)
    best[found] = lists.xp.arange(len(found))
    record = ak.contents.RecordArray(
        [ak.contents.NumpyArray(it) for it in (masses[winners], places)], ["mass", "index"]
    )
    return ak.Array(ak.contents.IndexedOptionArray(ak.index.Index64(best), record))


def dense_network(
    inputs: Sequence[Any], layers: Sequence[tuple[Any, Any, str | None]], *, backend: str = "cpu"
) -> Buffer:
    """Evaluates a network in float32. Each input is a flat array, and the result has a row for each output.

    A layer is its weights, with a row for each unit, its biases, and "relu", "sigmoid", "tanh" or None.
    """
    device = Device(backend, inputs[0])
    values = device.xp.stack([device.buffer(it, np.float32) for it in inputs])
    if values.ndim != 2:
        raise ValueError("each input must be a flat array")
    for number, (given_weights, given_biases, activation) in enumerate(layers, start=1):
        weights, biases = device.buffer(given_weights, np.float32), device.buffer(given_biases, np.float32)
        if biases.ndim != 1 or len(biases) == 0 or weights.shape != (len(biases), len(values)):
            raise ValueError(
                f"layer {number} has weights {weights.shape} and biases {biases.shape} for {len(values)} inputs"
            )
        if activation not in _ACTIVATIONS:
            raise ValueError(f"layer {number} has the unknown activation {activation!r}")
        shape = (len(biases), values.shape[1])
        (values,) = device.call(
            "dense_layer", values, weights, biases, _ACTIVATIONS.index(activation), outputs=[(shape, np.float32)]
        )
    return values
