"""One value from each list. Elements that are None, or whose `mask` is false, are left out."""

from typing import Any

import awkward as ak
import numpy as np

from ._lists import Buffer, Lists, only_where
from ._missing import takes_missing_lists


class _Reduction(Lists):
    def __init__(self, array: Any, mask: Any, backend: str) -> None:
        super().__init__(array, backend)
        self.mask = self.present
        if mask is not None:
            flags = self.beside(mask, backend).flags()
            self.mask = flags if self.mask is None else flags & self.mask

    def reduce(self, kernel: str, values: Buffer, dtype: Any, *more: Any) -> Buffer:
        mask = self.xp.empty(0, np.bool_) if self.mask is None else self.mask
        return self.call(kernel, self.offsets, self.longest, values, mask, *more, outputs=[(self.count, dtype)])[0]

    def values(self) -> Buffer:
        return self.numbers(allows_missing=True)

    def counts(self) -> Buffer:
        if self.mask is None:
            return self.offsets[1:] - self.offsets[:-1]
        arguments = self.offsets, self.longest, self.mask, self.xp.empty(0, np.bool_)
        return self.indices("sum", *arguments, length=self.count)

    def plain(self, kernel: str, dtype: Any = None) -> ak.Array:
        values = self.values()
        return ak.Array(self.reduce(kernel, values, dtype or (values.dtype if values.dtype.kind == "f" else np.int64)))

    def extreme(self, kernel: str, initial: float | None, mask_identity: bool) -> ak.Array:
        values = self.values()
        low: float
        high: float
        if values.dtype.kind == "i":
            low, high = np.iinfo(values.dtype).min, np.iinfo(values.dtype).max
        else:
            low, high = (-np.inf, np.inf) if values.dtype.kind == "f" else (False, True)
        start = (high if kernel == "min" else low) if initial is None else values.dtype.type(initial).item()
        result = self.reduce(kernel, values, values.dtype, start)
        if not mask_identity:
            return ak.Array(result)
        return ak.Array(
            only_where(self.offsets[1:] != self.offsets[:-1] if self.mask is None else self.counts() > 0, result)
        )

    def place(self, kernel: str) -> ak.Array:
        places = self.reduce(kernel, self.values(), np.int64)
        return ak.Array(only_where(places >= 0, places))


@takes_missing_lists("array", "mask")
def sum(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The sum of each list; 0 for an empty one. Integers are summed in 64 bits."""
    return _Reduction(array, mask, backend).plain("sum")


@takes_missing_lists("array", "mask")
def prod(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The product of each list; 1 for an empty one."""
    return _Reduction(array, mask, backend).plain("prod")


@takes_missing_lists("array", "mask")
def min(
    array: Any, mask: Any = None, *, initial: float | None = None, mask_identity: bool = True, backend: str = "cpu"
) -> ak.Array:
    """The minimum of each list, skipping NaN. An empty list gives None, or without `mask_identity` the `initial`."""
    return _Reduction(array, mask, backend).extreme("min", initial, mask_identity)


@takes_missing_lists("array", "mask")
def max(
    array: Any, mask: Any = None, *, initial: float | None = None, mask_identity: bool = True, backend: str = "cpu"
) -> ak.Array:
    """The maximum of each list, skipping NaN. An empty list gives None, or without `mask_identity` the `initial`."""
    return _Reduction(array, mask, backend).extreme("max", initial, mask_identity)


@takes_missing_lists("array", "mask")
def argmin(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The index of each list's minimum, or None. The first wins a tie, and nothing beats a NaN that comes first."""
    return _Reduction(array, mask, backend).place("argmin")


@takes_missing_lists("array", "mask")
def argmax(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The index of each list's maximum, or None. The first wins a tie, and nothing beats a NaN that comes first."""
    return _Reduction(array, mask, backend).place("argmax")


@takes_missing_lists("array", "mask")
def count(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The number of elements in each list. They may be of any type."""
    return ak.Array(_Reduction(array, mask, backend).counts())


@takes_missing_lists("array", "mask")
def count_nonzero(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """The number of elements in each list that are not zero. NaN counts as not zero."""
    return _Reduction(array, mask, backend).plain("count_nonzero", np.int64)


@takes_missing_lists("array", "mask")
def any(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """Whether any element of each list is true; False for an empty one."""
    return _Reduction(array, mask, backend).plain("any", np.bool_)


@takes_missing_lists("array", "mask")
def all(array: Any, mask: Any = None, *, backend: str = "cpu") -> ak.Array:
    """Whether all elements of each list are true; True for an empty one."""
    return _Reduction(array, mask, backend).plain("all", np.bool_)
