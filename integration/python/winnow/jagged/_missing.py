"""None in place of a list or of a value, as masks and Parquet files give it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import awkward as ak
import numpy as np

from ._lists import Buffer

Function = TypeVar("Function", bound=Callable[..., Any])


def _may_lack(array: Any) -> bool:
    return isinstance(array, ak.Array) and array.layout.is_option


def is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def without_missing(arrays: list[Any]) -> tuple[list[Any], Buffer | None]:
    """The arrays without the entries that are None in any of them, and which those are, if any can be.

    What is no array stays as it is.
    """
    arrays = [ak.from_numpy(it) if isinstance(it, np.ma.MaskedArray) else it for it in arrays]
    optional = [array for array in arrays if _may_lack(array)]
    if not optional:
        return arrays, None
    if any(len(array) != len(optional[0]) for array in filter(is_array, arrays)):
        raise ValueError("the arrays must have the same length")
    exists = functools.reduce(np.logical_and, (array.layout.mask_as_bool(valid_when=True) for array in optional))

    def present(array: Any) -> Any:
        if not is_array(array):
            return array
        chosen = ak.Array(array) if exists.all() else ak.Array(array)[exists]
        return ak.Array(chosen.layout.project()) if _may_lack(chosen) else chosen

    return list(map(present, arrays)), exists


def with_missing(result: Any, exists: Buffer | None) -> Any:
    """Puts None back where `without_missing` has taken entries out."""
    if exists is None:
        return result
    places = exists.cumsum(dtype=np.int64) * exists - 1
    return ak.Array(ak.contents.IndexedOptionArray.simplified(ak.index.Index64(places), ak.to_layout(result)))


def takes_missing_lists(*names: str) -> Callable[[Function], Function]:
    """Lets a function with one result for each list give None for a list that is None in any of these arguments."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            given = signature.bind(*arguments, **keywords).arguments
            arrays, exists = without_missing([given.get(name) for name in names])
            given |= {name: array for name, array in zip(names, arrays, strict=True) if name in given}
            return with_missing(function(**given), exists)

        return cast(Function, call)

    return decorate
