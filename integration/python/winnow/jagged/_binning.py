"""Values that are sorted into bins. They may be flat, or in lists."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import awkward as ak
import numpy as np

from ._lists import Buffer, Device, Lists

_DIGIT_BITS = 32
_MANTISSA_BITS = 53
_LOWEST_EXPONENT = -1074
_MAX_ENTRIES = 2**31 - 1


def _is_jagged(values: Any) -> bool:
    return isinstance(values, ak.Array) and values.ndim > 1


def _unwrap(arrays: Sequence[Any], backend: str) -> tuple[Device, list[Buffer], Callable[[Buffer], Any]]:
    """The device, the arrays as flat doubles of one length, and a function that gives a result their shape."""
    if _is_jagged(arrays[0]):
        lists = Lists(arrays[0], backend)
        return lists, [lists.beside(it, backend).numbers(np.float64) for it in arrays], lists.like
    device = Device(backend, arrays[0])
    buffers = [device.buffer(it, np.float64) for it in arrays]
    if any(it.shape != buffers[0].shape for it in buffers):
        raise ValueError("the arrays must have the same shape")
    return device, [it.ravel() for it in buffers], lambda result: result.reshape(buffers[0].shape)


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


def _bins(device: Device, axis: Any, values: Buffer) -> Buffer:
    import hist

    traits = axis.traits
    is_regular = isinstance(axis, hist.axis.Regular) and axis.transform is None
    if (
        not (is_regular or isinstance(axis, hist.axis.Variable))
        or not (traits.underflow and traits.overflow)
        or traits.growth
        or traits.circular
    ):
        raise TypeError("the axis must be hist.axis.Regular or Variable, with both flow bins and no transform")
    if not is_regular:
        return _search(device, axis.edges, values, True)
    return device.indices("regular_bins", axis.size, axis.edges[0], axis.edges[-1], values, length=values.shape)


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
    """A `hist.Hist` of weights and their squares. NaN goes to the overflow.

    With the names of `variations`, it gets a first axis of them, and `values`, `weights` and `where` may each have a
    row for each. All are filled in one pass. Without, the values may be in lists, and the weights then one for each.
    """
    import hist

    if variations is not None and len(variations) == 0:
        raise ValueError("variations must name at least one, or be None")
    if variations is None and _is_jagged(values):
        lists = Lists(values, backend)
        values = lists.numbers(np.float64)
        weights = lists.beside(weights, backend).numbers(np.float64) if _is_jagged(weights) else weights
        where = None if where is None else lists.beside(where, backend).flags()
    device = Device(backend, values)
    bins = _bins(device, axis, device.buffer(values, np.float64))
    rows, entries = 1 if variations is None else len(variations), bins.shape[-1]
    given = device.buffer(weights, np.float64) if np.ndim(weights) else device.xp.full(entries, weights, np.float64)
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
