"""Error-bounded compression of arrays. docs/compression.md has the formats."""

import json
import math
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

from . import _number_planes as numbers
from ._backends import core

_BOOKS = ("best", "built", "prebuilt")
_MAGIC, _VERSION = b"WINZ", 2
_START = struct.Struct("<4sII")  # the magic, the version and the bytes of the header
_CHECKSUM = struct.Struct("<I")
_KERNEL_AXES = 3
_WHOLE_NUMBER_ERROR = 0.5

Packer = Callable[[NDArray[np.float32], float, bool], bytes]


def _pack_buffer(values: NDArray[Any], error: float, is_relative: bool, pack: Packer) -> tuple[Any, list[bytes]]:
    """Its entry in the header, and its planes."""
    dtype = values.dtype.newbyteorder("=")
    entry = {"dtype": dtype.name, "shape": values.shape, "rounding": {}}
    leading = values.shape[: 1 - _KERNEL_AXES]
    if not 1 <= values.ndim <= _KERNEL_AXES:
        values = values.reshape(math.prod(leading), *values.shape[len(leading) :])
    values = np.require(values, dtype, ["C", "A"])
    if dtype == np.float32:
        return entry, [pack(values, error, is_relative)]
    if dtype == np.float64:
        entry["rounding"] = rounding = numbers.rounding_for(error, is_relative)
        codes = numbers.quantise(values, **rounding)
    elif dtype.kind in "iub":
        codes = values.astype(np.int64)
    else:
        raise TypeError(f"array must hold float32, float64, whole numbers or booleans, not {dtype}")
    return entry, [pack(plane, _WHOLE_NUMBER_ERROR, False) for plane in numbers.planes_of(codes)]


def _is_plain(array: ak.Array) -> bool:
    """Whether NumPy can hold it as it is."""
    kind = array.type.content
    while isinstance(kind, ak.types.RegularType) and not kind.parameters:
        kind = kind.content
    return isinstance(kind, ak.types.NumpyType) and not kind.parameters


def compress(
    array: Any,
    abs_error: float | None = None,
    *,
    rel_error: float | None = None,
    books: str = "best",
    backend: str = "cpu",
) -> bytes:
    """Compresses an array, so that each float comes back within `abs_error`, or `rel_error` times itself.

    Arguments:
        array: of NumPy, with any number of axes, or of Awkward, with any lists, records and missing values.
        abs_error, rel_error: give one. A bound of 0, or none, is lossless.
        books: "built" or "prebuilt" forces that kind of Huffman code.
        backend: where it runs. The bytes do not depend on that.

    Whole numbers, booleans, NaN and infinities are always kept as they are.
    """
    if abs_error is not None and rel_error is not None:
        raise ValueError("give abs_error or rel_error, not both")
    error, is_relative = float(abs_error or rel_error or 0), rel_error is not None
    if not 0 <= error < math.inf:
        raise ValueError(f"{'rel_error' if is_relative else 'abs_error'} must be finite and not negative, not {error}")
    if books not in _BOOKS:
        raise ValueError(f"books must be one of {', '.join(_BOOKS)}, not {books!r}")
    if isinstance(array, np.ma.MaskedArray):
        array = ak.from_numpy(array)

    header: dict[str, Any] = {}
    if isinstance(array, ak.Array) and not _is_plain(array):
        form, header["length"], buffers = ak.to_buffers(ak.to_packed(array), backend="cpu")
        header["form"] = form.to_dict()
    else:
        buffers = {"values": np.asarray(array)}

    def pack(values: NDArray[np.float32], bound: float, is_share: bool) -> bytes:
        return bytes(core(backend).compress(values, bound, is_share, _BOOKS.index(books)))

    packed = {name: _pack_buffer(values, error, is_relative, pack) for name, values in buffers.items()}
    planes = [plane for _, own in packed.values() for plane in own]
    if not header and packed["values"][0]["dtype"] == "float32" and 1 <= buffers["values"].ndim <= _KERNEL_AXES:
        return planes[0]
    header["buffers"] = {name: entry | {"plane_bytes": list(map(len, own))} for name, (entry, own) in packed.items()}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = b"".join([_START.pack(_MAGIC, _VERSION, len(text)), text, *planes])
    return body + _CHECKSUM.pack(zlib.crc32(body))


def _unpack_plane(data: bytes, backend: str) -> NDArray[np.float32]:
    try:
        values, shape = core(backend).decompress(data)
    except RuntimeError as error:
        raise ValueError(str(error).removeprefix("cannot decompress: ")) from None
    return np.reshape(values, shape)


def _unpack_buffers(entries: dict[str, Any], rest: memoryview, backend: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, entry in entries.items():
        planes = []
        for size in entry["plane_bytes"][: numbers.MAX_PLANES]:
            planes.append(_unpack_plane(bytes(rest[:size]), backend))
            rest = rest[size:]
        dtype, values = np.dtype(entry["dtype"]), planes[0]
        if dtype == np.float64:
            yield name, numbers.restore(numbers.codes_of(planes), **entry["rounding"]).reshape(entry["shape"])
        elif dtype == np.float32 or dtype.kind in "iub":
            whole = values if dtype == np.float32 else numbers.codes_of(planes).astype(dtype)
            yield name, whole.reshape(entry["shape"])
        else:
            raise ValueError(f"it has the unknown type {dtype}")
    if len(rest) > 0:
        raise ValueError("it goes on after its last plane")


def _unpack(data: bytes, backend: str) -> Any:
    magic, version, header_bytes = _START.unpack_from(data) if len(data) >= _START.size else (b"", 0, 0)
    if magic != _MAGIC or version < _VERSION:
        return _unpack_plane(data, backend)
    if version > _VERSION:
        raise ValueError(f"its format version is {version}, and this release reads up to version {_VERSION}")
    body = memoryview(data)[: -_CHECKSUM.size]
    if data[len(body) :] != _CHECKSUM.pack(zlib.crc32(body)):
        raise ValueError("its checksum is wrong")
    header = json.loads(bytes(body[_START.size :][:header_bytes]))
    buffers = dict(_unpack_buffers(header["buffers"], body[_START.size + header_bytes :], backend))
    if "form" not in header:
        return buffers["values"]
    array = ak.from_buffers(header["form"], header["length"], buffers)
    if not ak.is_valid(array):
        raise ValueError("its lists do not fit their content")
    return array


def decompress(data: bytes, *, backend: str = "cpu") -> Any:
    """Restores an array, with its type and its shape, from the bytes that `compress` gave.

    It is one of NumPy, unless only Awkward can hold it. Damaged `data` raise ValueError.
    """
    data = data if isinstance(data, bytes) else bytes(memoryview(data))
    core(backend)
    try:
        return _unpack(data, backend)
    except (ValueError, LookupError, TypeError, OverflowError, AttributeError) as error:
        raise ValueError(f"cannot decompress: {error}") from None
