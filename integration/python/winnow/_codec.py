"""Error-bounded compression of arrays."""

import numpy as np
from numpy.typing import NDArray

from ._backends import core

_BOOKS = ("best", "built", "prebuilt")


def compress(
    array: NDArray[np.float32],
    abs_error: float | None = None,
    *,
    rel_error: float | None = None,
    books: str = "best",
    backend: str = "cpu",
) -> bytes:
    """Compresses float32 values in one to three dimensions, each to within `abs_error`, or `rel_error` times itself.

    A bound of 0, or none, is lossless. NaN and infinities are always kept as they are.
    """
    if abs_error is not None and rel_error is not None:
        raise ValueError("give abs_error or rel_error, not both")
    if books not in _BOOKS:
        raise ValueError(f"books must be one of {', '.join(_BOOKS)}, not {books!r}")
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask; fill it first")
    values = np.asarray(array)
    if values.dtype.newbyteorder("=") != np.float32:
        raise TypeError(f"the array must hold float32, not {values.dtype}")
    if not 1 <= values.ndim <= 3:
        raise ValueError(f"the array must have one to three dimensions, not {values.ndim}")
    values = np.require(values, np.float32, ["C", "A"])
    error = float(abs_error or rel_error or 0)
    return bytes(core(backend).compress(values, error, rel_error is not None, _BOOKS.index(books)))


def decompress(data: bytes, *, backend: str = "cpu") -> NDArray[np.float32]:
    """Restores an array from the bytes that `compress` gave. Damaged data raise ValueError."""
    try:
        values, shape = core(backend).decompress(data if isinstance(data, bytes) else bytes(memoryview(data)))
    except RuntimeError as error:
        raise ValueError(str(error)) from None
    return np.reshape(values, shape)
