"""winnow.compress and winnow.decompress."""

import hashlib
import struct
import zlib

import numpy as np
import pytest

BOUNDS = [("abs_error", it) for it in (0, 1e-45, 3e-39, 0.01, 1, 12345.0, 3e38)]
BOUNDS += [("rel_error", it) for it in (1e-7, 1e-3, 5)]


def random_floats(random, count):
    bits = random.integers(0, 2**32, count, dtype=np.uint32)
    bits[:8] = [0, 1 << 31, 1, 0x7F800000, 0xFF800000, 0x7FC00001, 0x7F7FFFFF, 0x007FFFFF]
    return bits.view(np.float32)


def assert_within(original, decoded, kind, bound):
    assert (decoded.shape, decoded.dtype) == (original.shape, np.float32)
    differs = original.view(np.uint32) != decoded.view(np.uint32)
    before, after = original[differs].astype(float), decoded[differs].astype(float)
    assert bound > 0 or len(before) == 0
    assert np.isfinite(before).all()
    assert (abs(after - before) <= (bound * abs(before) if kind == "rel_error" else bound)).all()


@pytest.mark.parametrize(("kind", "bound"), BOUNDS)
def test_the_bound_holds_for_ten_million_bit_patterns(package, kind, bound):
    values = random_floats(np.random.default_rng(BOUNDS.index((kind, bound))), 10**7)
    assert_within(values, package.decompress(package.compress(values, **{kind: bound})), kind, bound)


def smooth(shape):
    """Whole numbers and a division alone, so that it is the same everywhere."""
    places = np.indices(shape)
    noise = (np.arange(places[0].size).reshape(shape) * 2654435761 >> 7) % 5
    return ((places * places).sum(axis=0) / 64 + noise / 100).astype(np.float32)


@pytest.mark.parametrize("shape", [(0,), (1,), (70_001,), (3, 0), (300, 301), (1, 5, 1), (45, 50, 41), (2, 3, 20_000)])
@pytest.mark.parametrize("books", ["best", "built", "prebuilt"])
def test_every_back_end_writes_and_reads_the_same_bytes(package, backend, shape, books):
    values = smooth(shape)
    data = package.compress(values, 0.01, books=books, backend=backend)
    assert data == package.compress(values, 0.01, books=books)
    assert_within(values, package.decompress(data, backend=backend), "abs_error", 0.01)


@pytest.mark.parametrize(("kind", "bound"), BOUNDS)
def test_every_back_end_agrees_on_odd_numbers(package, backend, kind, bound):
    values = random_floats(np.random.default_rng(0), 3000)
    data = package.compress(values, backend=backend, **{kind: bound})
    assert data == package.compress(values, **{kind: bound})
    assert package.decompress(data, backend=backend).tobytes() == package.decompress(data).tobytes()


def test_the_format_and_its_code_books_do_not_change(package):
    arrays = [smooth((40, 50)) * 2**power for power in range(24)]
    data = b"".join(package.compress(array, 0.5, books=books) for array in arrays for books in ("built", "prebuilt"))
    assert hashlib.sha256(data).hexdigest()[:16] == "99ec0f263fc45629"


def test_prediction_shrinks_a_smooth_array_and_does_not_hurt_noise(package):
    values = smooth((60, 60, 60))
    assert len(package.compress(values, 0.05)) < values.nbytes / 10
    noise = np.random.default_rng(1).normal(1000, 64, 10**5).astype(np.float32)
    entropy_bits = np.log2(64 * np.sqrt(2 * np.pi * np.e))
    for books in ("built", "prebuilt"):
        assert 8 * len(package.compress(noise, 0.5, books=books)) < 1.02 * entropy_bits * len(noise)


def test_views_and_other_byte_orders_are_taken(package):
    values = smooth((20, 30))
    for array in (values.T, values[::-2, 3:], values.astype(">f4")):
        np.testing.assert_array_equal(package.decompress(bytearray(package.compress(array))), array)


def test_damage_is_refused_even_with_a_right_checksum(package, backend):
    values = smooth((50, 50))
    data = package.compress(values, 0.01, books="built")
    random = np.random.default_rng(2)
    refusals = 0
    for place in [*range(70), *random.integers(70, len(data) - 4, 60)]:
        flipped = bytearray(data)
        flipped[place] ^= 1 << random.integers(8)
        for damaged in (flipped, data[:place], data + bytes(1 + place)):
            with pytest.raises(ValueError, match="cannot decompress"):
                package.decompress(damaged, backend=backend)
        try:
            package.decompress(flipped[:-4] + struct.pack("<I", zlib.crc32(flipped[:-4])), backend=backend)
        except ValueError:
            refusals += 1
    assert refusals > 30
    assert_within(values, package.decompress(data, backend=backend), "abs_error", 0.01)


def test_wrong_arguments_are_refused(package):
    values = smooth((4,))
    for bound in (-1, np.nan, np.inf):
        with pytest.raises(ValueError, match="finite and not negative"):
            package.compress(values, bound)
    with pytest.raises(TypeError, match="float32"):
        package.compress(values.astype(float), 1)
    with pytest.raises(ValueError, match="one to three"):
        package.compress(values.reshape(1, 1, 2, 2), 1)
