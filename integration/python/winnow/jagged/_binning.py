"""Values that are sorted into bins. They may be flat, or in lists."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import awkward as ak
import numpy as np

from ._lists import Buffer, Device, Lists, only_where
from ._missing import is_array, with_missing, without_missing
from ._structure import broadcast

_DIGIT_BITS = 32
_MANTISSA_BITS = 53
_LOWEST_EXPONENT = -1074
_MAX_ENTRIES = 2**31 - 1


def _is_jagged(values: Any) -> bool:
    return isinstance(values, ak.Array) and values.ndim > 1


def _has_none(values: Any) -> bool:
    if isinstance(values, ak.Array):
        return any(ak.any(ak.is_none(values, axis=axis)) for axis in range(values.ndim))
    return bool(np.ma.is_masked(values))


def _unwrap(arrays: Sequence[Any], backend: str) -> tuple[Device, list[Buffer], Callable[[Buffer], Any]]:
    """The device, the arrays as flat doubles of one length, and a function that gives a result their shape and None."""
    arrays, exists = without_missing(list(arrays))
    if _is_jagged(arrays[0]):
        first = Lists(arrays[0], backend)
        every = [first.beside(it, backend) for it in arrays]
        masks = [it.present for it in every if it.present is not None]

        def as_lists(result: Buffer) -> Any:
            content = only_where(functools.reduce(operator.and_, masks), result) if masks else result
            return with_missing(first.like(content), exists)

        return first, [it.numbers(np.float64, allows_missing=True) for it in every], as_lists
    device = Device(backend, arrays[0])
    buffers = [device.buffer(it, np.float64) for it in arrays]
    if any(it.shape != buffers[0].shape for it in buffers):
        raise ValueError("the arrays must have the same shape")
    return device, [it.ravel() for it in buffers], lambda result: with_missing(result.reshape(buffers[0].shape), exists)


def _search(device: Device, given_edges: Any, values: Buffer, counts_equal: bool) -> Buffer:
    edges = device.buffer(given_edges, np.float64)
    if edges.ndim != 1 or device.xp.isnan(edges).any() or (edges[1:] < edges[:-1]).any():
        raise ValueError("the edges must be a flat array that never falls, without NaN")
    return device.indices("search_sorted", edges, values, counts_equal, length=values.shape)


def searchsorted(edges: Any, values: Any, side: str = "left", *, backend: str = "cpu") -> Any:
    """Like `numpy.searchsorted`, with the values compared as doubles."""
    if side not in ("left", "right"):
        raise ValueError(f"the side must be 'left' or 'right', not {side!r}")
    device, (flat,), wrap = _unwrap([values], backend)
    return wrap(_search(device, edges, flat, side == "right"))


def lookup(table: Any, edges: Sequence[Any], values: Sequence[Any], *, backend: str = "cpu") -> Any:
    """The table's entry in each value's bin, with edges and values for each of its axes.

    Bins are half open. What lies outside takes the nearest bin, and NaN the last.
    """
    device, flats, wrap = _unwrap(values, backend)
    entries = device.xp.asarray(table)
    if len(flats) != len(edges) or entries.shape != tuple(len(it) - 1 for it in edges) or entries.size == 0:
        raise ValueError(f"a table of shape {entries.shape} needs values, and one more edge than bins, for each axis")
    bins = [(_search(device, it, flat, True) - 1).clip(0, len(it) - 2) for it, flat in zip(edges, flats, strict=True)]
    return wrap(entries[tuple(bins)])


def _bins_on_host(axis: Any, values: Any) -> tuple[Any, Buffer]:
    import hist

    if values.dtype.kind == "f" and not axis.traits.continuous:
        if not (np.isfinite(values) & (values == np.floor(values))).all():
            raise ValueError(f"the values for the axis {axis!r} must be whole numbers")
        values = values.astype(np.int64)
    if axis.traits.growth:
        axis = hist.Hist(axis).fill(values.ravel()).axes[0]
    if isinstance(axis, hist.axis.IntCategory | hist.axis.StrCategory):
        place_of = {category: place for place, category in enumerate(axis)}
        distinct, which = np.unique(values, return_inverse=True)
        places = np.array([place_of.get(it, axis.size) for it in distinct.tolist()], np.int64)[which]
    else:
        places = np.asarray(axis.index(values.ravel()), np.int64) + axis.traits.underflow
    return axis, np.where(places < axis.extent, places, -1).reshape(values.shape)


def _bins(device: Device, axis: Any, values: Any) -> tuple[Any, Buffer]:
    """The axis, grown if it can, and each value's bin from the underflow on, or −1 if it has none."""
    import hist

    if not hasattr(axis, "traits"):
        raise TypeError(f"axis must be one of hist.axis, not {axis!r}")
    traits = axis.traits
    if traits.underflow and traits.overflow and not (traits.growth or traits.circular):
        if isinstance(axis, hist.axis.Variable):
            return axis, _search(device, axis.edges, device.buffer(values, np.float64), True)
        if isinstance(axis, hist.axis.Regular) and axis.transform is None:
            doubles = device.buffer(values, np.float64)
            edges = axis.edges[0], axis.edges[-1]
            return axis, device.indices("regular_bins", axis.size, *edges, doubles, length=doubles.shape)
    on_host = ak.to_numpy(values) if isinstance(values, ak.Array) or device.is_cupy else np.asarray(values)
    axis, places = _bins_on_host(axis, np.atleast_1d(on_host))
    return axis, device.buffer(places, np.int64)


def _entries(values: Any, weights: Any, where: Any, backend: str) -> list[Any]:
    """The three as flat arrays, without the entries that are None in any."""
    if not _is_jagged(values):
        return without_missing([values, weights, where])[0]
    given = [ak.Array(it) if is_array(it) else it for it in (values, weights, where)]
    if any(is_array(it) and not _is_jagged(it) and len(it) != len(values) for it in given):
        raise ValueError(
            f"flat weights or masks need an entry for each of the {len(values)} lists; "
            "to give one for each value, put them in lists like the values"
        )
    present, _ = without_missing([it if is_array(it) else None for it in given])
    lists = Lists(present[0], backend)

    def flat(column: Any) -> Any:
        beside = column if _is_jagged(column) else broadcast(column, present[0], backend=backend)
        return ak.Array(lists.beside(beside, backend).content)

    return without_missing([it if own is None else flat(own) for it, own in zip(given, present, strict=True)])[0]


def _exact_sums(
    device: Device, shape: tuple[int, int], bins: Buffer, weights: Buffer, sizes: tuple[float, float], squares: bool
) -> Any:
    """The sums of the weights, or of their squares, in each bin. They are rounded only at the end.

    `sizes` are the smallest magnitude of a weight above 0, and the largest.
    """
    smallest, largest = (max(size * size if squares else size, math.ulp(0)) for size in sizes)
    lowest = max(math.frexp(smallest)[1] - _MANTISSA_BITS, _LOWEST_EXPONENT)
    count = max(math.frexp(largest)[1] - _MANTISSA_BITS - lowest, 0) // _DIGIT_BITS + 3
    arguments = (shape[0], bins.shape[-1], bins, weights, squares, lowest, count)
    (sums,) = device.call("fill_histograms", *arguments, outputs=[((*shape, count), np.uint64)])
    digits = (sums.get() if device.is_cupy else sums).view(np.int64)
    # After the carries, terms that cancel have left no trace.
    for place in range(count - 1):
        digits[..., place + 1] += digits[..., place] >> _DIGIT_BITS
        digits[..., place] &= 2**_DIGIT_BITS - 1
    total = np.zeros(shape)
    for place in reversed(range(count)):
        total += np.ldexp(digits[..., place].astype(np.float64), lowest + _DIGIT_BITS * place)
    return total


def histogram(
    axis: Any,
    values: Any,
    weights: Any = 1.0,
    *,
    where: Any = None,
    variations: Sequence[str] | None = None,
    backend: str = "cpu",
) -> Any:
    """A `hist.Hist` of weights and their squares, over any `axis` of hist. NaN goes to the overflow.

    The `values` may be flat or in lists, and None is left out. `weights` and the mask `where` have the shape of the
    values, or one entry for each list.

    With the names of `variations`, it gets a first axis of them. The arrays must then be flat, or have a row for each.
    All are filled in one pass.
    """
    import hist

    if variations is not None and len(variations) == 0:
        raise ValueError("variations must name at least one, or be None")
    if variations is None:
        values, weights, where = _entries(values, weights, where, backend)
    elif any(map(_has_none, (values, weights, where))):
        raise ValueError("with variations the arrays must not hold None; fill it, and leave it out by `where`")
    device = Device(backend, values)
    axis, bins = _bins(device, axis, values)
    rows, entries = 1 if variations is None else len(variations), bins.shape[-1]
    given = device.buffer(weights, np.float64) if np.ndim(weights) else device.xp.full(entries, weights, np.float64)
    if isinstance(where, ak.Array) and len(where) > 0 and "bool" not in str(where.type):
        raise TypeError(f"a mask must hold booleans, not {where.type.content}")
    keep = None if where is None else device.buffer(where, np.bool_)
    for array in (bins, given, keep):
        if array is not None and array.shape not in ((entries,), (rows, entries)):
            raise ValueError(f"an array has the shape {array.shape}, and not ({entries},) or ({rows}, {entries})")
    if keep is not None:
        bins = device.xp.where(keep, bins, -1)
    sizes = abs(given) if keep is None else device.xp.where(keep, abs(given), 0)
    largest = float(sizes.max()) if sizes.size else 0.0
    if not largest < 1e100:
        raise ValueError("the weights must be finite, and below 1e100")

    if entries > _MAX_ENTRIES:
        raise ValueError(f"one call takes at most {_MAX_ENTRIES} entries; fill several histograms and add them")
    smallest = float(device.xp.where(sizes > 0, sizes, largest).min()) if sizes.size else 0.0

    first = [] if variations is None else [hist.axis.StrCategory(variations, name="variation", overflow=False)]
    result = hist.Hist(*first, axis, storage=hist.storage.Weight())
    view: Any = result.view(flow=True)
    for field, squares in ("value", False), ("variance", True):
        sums = _exact_sums(device, (rows, axis.extent), bins, given, (smallest, largest), squares)
        view[field] = sums.reshape(view.shape)
    return result
