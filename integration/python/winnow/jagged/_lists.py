"""Takes Awkward arrays apart into buffers that kernels can trust, and puts results together."""

import contextlib
import functools
import importlib
from typing import Any

import awkward as ak
import numpy as np

from .._backends import core

Buffer = Any  # an array of NumPy or CuPy
Layout = Any

_MAX_RESULTS = 2**31 - 2
_INSPECTED_PARTS = 1024
_VALUE_TYPES = [np.dtype(it) for it in (np.bool_, np.int32, np.int64, np.float32, np.float64)]


class Device:
    """A back end's kernels, and the library of the arrays that go to them."""

    def __init__(self, backend: str, example: Any) -> None:
        self.kernels = core(backend)
        is_awkward = isinstance(example, ak.Array | ak.contents.Content)
        self.is_cupy = ak.backend(example) == "cuda" if is_awkward else type(example).__module__.startswith("cupy")
        self.xp: Any = importlib.import_module("cupy") if self.is_cupy else np

    def call(self, kernel: str, *arguments: Any, outputs: list[tuple[Any, Any]]) -> list[Buffer]:
        """Runs a kernel and returns its outputs. `outputs` are the shapes and types of its last arguments."""
        holders = [it.device for it in arguments if self.is_cupy and type(it).__module__.startswith("cupy")]
        with holders[0] if holders else contextlib.nullcontext():
            results = [self.xp.empty(shape, dtype) for shape, dtype in outputs]
            if self.is_cupy:
                # CuPy does not remember which stream writes an array, so the kernel must wait for all of them.
                self.xp.cuda.runtime.deviceSynchronize()
            getattr(self.kernels, kernel)(*arguments, *results)
        return results

    def indices(self, kernel: str, *arguments: Any, length: Any) -> Buffer:
        return self.call(kernel, *arguments, outputs=[(length, np.int64)])[0]

    def scanned(self, kernel: str, *arguments: Any, items: int) -> Buffer:
        sums = self.indices(kernel, *arguments, length=items + 1)
        if int(sums[-1]) > _MAX_RESULTS:
            raise ValueError(f"the result would have more than {_MAX_RESULTS} elements; take fewer lists at a time")
        return sums

    def buffer(self, values: Any, dtype: Any) -> Buffer:
        if isinstance(values, ak.Array):
            values = ak.to_cupy(values) if self.is_cupy else ak.to_numpy(values, allow_missing=False)
        result = self.xp.ascontiguousarray(values, dtype)
        return result if self.is_cupy else np.require(result, requirements="A")


def _list_layout(array: Any) -> Layout:
    layout = ak.to_layout(array, regulararray=True)
    if layout.is_indexed and not layout.is_option:
        layout = layout.project()
    if not layout.is_list or layout.parameter("__array__") is not None:
        raise TypeError(f"the array must be of lists, not {ak.type(layout)}")
    if isinstance(layout, ak.contents.ListArray):
        starts, stops = layout.starts.data, layout.stops.data[: layout.length]
        if ((starts != stops) & ((starts < 0) | (starts > stops) | (stops > layout.content.length))).any():
            raise ValueError(
                "invalid offsets: a list starts before 0, stops before it starts, or stops beyond the content"
            )
    return layout if isinstance(layout, ak.contents.ListOffsetArray) else layout.to_ListOffsetArray64(True)


class Lists(Device):
    """An array of lists, as checked offsets that start at 0 and just the content that they reach."""

    def __init__(self, array: Any, backend: str) -> None:
        layout = _list_layout(array)
        super().__init__(backend, layout)
        offsets = self.buffer(layout.offsets.data, np.int64)
        shortest, longest = self.call("inspect_offsets", offsets, outputs=[(_INSPECTED_PARTS, np.int64)] * 2)
        first, last = int(offsets[0]), int(offsets[-1])
        if int(shortest.min()) < 0 or (last > first and last > layout.content.length):
            raise ValueError("invalid offsets: they are negative, fall, or go beyond the content")
        self.offsets = offsets - first if first else offsets
        self.content: Layout = layout.content[first:last]
        self.longest = int(longest.max())
        self.count = len(offsets) - 1
        self.elements = last - first

    def beside(self, other: Any, backend: str) -> "Lists":
        """Takes apart another array, whose lists must be as long as these."""
        lists = Lists(other, backend)
        is_same = lists.offsets is self.offsets or self.xp.array_equal(lists.offsets, self.offsets)
        if not is_same:
            raise ValueError("the arrays must have lists of the same lengths")
        return lists

    @functools.cached_property
    def present(self) -> Buffer | None:
        """Which elements are not None, if any can be."""
        return self.buffer(self.content.mask_as_bool(valid_when=True), np.bool_) if self.content.is_option else None

    def numbers(self, dtype: Any = None, *, allows_missing: bool = False) -> Buffer:
        """The content as `dtype`, or else in the narrowest type of the kernels that holds it. None becomes 0."""
        content = self.content
        if content.is_option:
            if not allows_missing and not self.present.all():  # type: ignore[union-attr]
                raise TypeError("the lists must not hold None")
            content = ak.fill_none(content, False, axis=0, highlevel=False)
        if content.is_indexed:
            content = content.project()
        if content.is_unknown:
            content = content.to_NumpyArray(np.float64)
        if not content.is_numpy or content.data.ndim != 1:
            raise TypeError(f"the lists must hold numbers, not {ak.type(self.content).content}")
        kind = content.dtype.kind.replace("u", "i")
        fitting = [it for it in _VALUE_TYPES if it.kind == kind and np.can_cast(content.dtype, it)]
        if not fitting:
            raise TypeError(f"there are no kernels for {content.dtype}")
        return self.buffer(content.data, dtype or fitting[0])

    def flags(self) -> Buffer:
        """The content as booleans. None counts as false."""
        flags = self.numbers(allows_missing=True)
        if flags.dtype != np.bool_ and len(flags) > 0:
            raise TypeError(f"a mask must hold booleans, not {flags.dtype}")
        return self.buffer(flags, np.bool_)

    def like(self, content: Layout | Buffer, offsets: Buffer | None = None) -> ak.Array:
        """An array of `content`, cut into lists like these or by `offsets`."""
        index = ak.index.Index64(self.offsets if offsets is None else offsets)
        return ak.Array(ak.contents.ListOffsetArray(index, as_layout(content)))

    def taken(self, index: Buffer) -> Layout:
        """The elements at `index`. Plain numbers are copied. The fields of records are not, until they are used."""
        if self.content.is_numpy:
            return ak.contents.NumpyArray(self.content.data[index], parameters=self.content.parameters)
        return ak.contents.IndexedArray.simplified(ak.index.Index64(index), self.content)

    def taken_or_none(self, index: Buffer) -> Layout:
        return ak.contents.IndexedOptionArray.simplified(ak.index.Index64(index), self.content)


def as_layout(values: Layout | Buffer) -> Layout:
    return values if isinstance(values, ak.contents.Content) else ak.contents.NumpyArray(values)


def only_where(exists: Buffer, values: Layout | Buffer) -> Layout:
    return ak.contents.ByteMaskedArray.simplified(
        ak.index.Index8(exists.view(np.int8)), as_layout(values), valid_when=True
    )
