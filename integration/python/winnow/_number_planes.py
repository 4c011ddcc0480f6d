"""Numbers of 64 bits as up to three planes of whole float32 values, which the codec's kernels can take."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = Any  # an array of int64

_PLANE_BITS = 24  # float32 holds every whole number of so many bits
MAX_PLANES = 3
_MANTISSA_BITS = 52
_SMALLEST_NORMAL = 1 << _MANTISSA_BITS
_INFINITY = 0x7FF << _MANTISSA_BITS
_MAGNITUDE = 2**63 - 1
_WHOLE_STEPS = 2**53  # beyond so many steps, doubles are coarser than a step
_LARGEST_STEP = 970  # the exponent at which that many are still finite


def planes_of(codes: Codes) -> list[NDArray[np.float32]]:
    """Digits of either sign, so that small numbers need only the first."""
    planes: list[NDArray[np.float32]] = []
    while not planes or (len(planes) < MAX_PLANES and codes.any()):
        digit = codes << 64 - _PLANE_BITS >> 64 - _PLANE_BITS
        planes.append(digit.astype(np.float32))
        codes = (codes - digit) >> _PLANE_BITS
    return planes


def codes_of(planes: list[NDArray[np.float32]]) -> Codes:
    with np.errstate(invalid="ignore"):
        return np.sum([plane.astype(np.int64) << _PLANE_BITS * place for place, plane in enumerate(planes)], axis=0)


def rounding_for(error: float, is_relative: bool) -> dict[str, int]:
    """The exponent of the `step` that doubles are rounded to, or the `dropped_bits` of their mantissas."""
    exponent = math.frexp(error)[1]
    if error == 0 or is_relative:
        return {"dropped_bits": min(max(exponent - 1 + _MANTISSA_BITS, 0), _MANTISSA_BITS) if error else 0}
    return {"step": min(exponent, _LARGEST_STEP)}


def _bits_of(value: float) -> int:
    return int(np.float64(value).view(np.int64))


def quantise(values: NDArray[np.float64], *, step: int | None = None, dropped_bits: int = 0) -> Codes:
    """What cannot be rounded within the bound is counted on by its bits, beyond all that can."""
    bits = values.view(np.int64) & _MAGNITUDE
    if step is not None:
        limit = _bits_of(math.ldexp(_WHOLE_STEPS, step))
        steps = np.rint(np.ldexp(np.minimum(bits, limit).view(np.float64), -step)).astype(np.int64)
        magnitudes = steps + np.maximum(bits - limit, 0)
        return np.where(np.signbit(values), -magnitudes, magnitudes)
    if dropped_bits > 0:
        beyond = _INFINITY >> dropped_bits
        is_subnormal, is_nan = (bits > 0) & (bits < _SMALLEST_NORMAL), bits > _INFINITY
        rare = [beyond + bits % _SMALLEST_NORMAL + offset for offset in (0, _SMALLEST_NORMAL)]
        bits = np.select([is_subnormal, is_nan], rare, bits >> dropped_bits)
    return np.where(np.signbit(values), ~bits, bits)


def restore(codes: Codes, *, step: int | None = None, dropped_bits: int = 0) -> NDArray[np.float64]:
    bits: Any = np.where(codes >= 0, codes, ~codes if step is None else -codes)
    if step is not None:
        rounded = np.ldexp(np.minimum(bits, _WHOLE_STEPS).astype(np.float64), step)
        bits = rounded.view(np.int64) + np.maximum(bits - _WHOLE_STEPS, 0)
    elif dropped_bits > 0:
        rare = bits - (_INFINITY >> dropped_bits)
        forms = [bits << dropped_bits, rare]
        bits = np.select([rare <= 0, rare < _SMALLEST_NORMAL], forms, _INFINITY + rare % _SMALLEST_NORMAL)
    return np.asarray(bits | codes & ~_MAGNITUDE).view(np.float64)
