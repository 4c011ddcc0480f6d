"""winnow.compress and winnow.decompress."""

import contextlib
import hashlib
import struct
import zlib

import awkward as ak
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
    with pytest.raises(TypeError, match="not complex64"):
        package.compress(values.astype(np.complex64), 1)


@pytest.mark.parametrize(
    ("kind", "bound"), [*BOUNDS, ("abs_error", 5e-324), ("abs_error", 1e308), ("rel_error", 1e-17)]
)
def test_the_bound_holds_for_doubles(package, kind, bound):
    random = np.random.default_rng(7)
    bits = random.integers(0, 2**64, 30_000, dtype=np.uint64)
    bits[:8] = [0, 1 << 63, 1, 0x7FF << 52, 0xFFF << 52, 2**64 - 1, (0x7FF << 52) - 1, 2**52 - 1]
    values = np.append(bits.view(float), random.normal(0, 1, 30_000) * 10.0 ** random.integers(-3, 18, 30_000))
    decoded = package.decompress(package.compress(values, **{kind: bound}))
    differs = values.view(np.uint64) != decoded.view(np.uint64)
    before, after = values[differs], decoded[differs]
    assert decoded.dtype == np.float64 and np.isfinite(before).all() and (bound > 0 or len(before) == 0)
    with np.errstate(over="ignore"):
        assert (abs(after - before) <= (bound * abs(before) if kind == "rel_error" else bound)).all()


@pytest.mark.parametrize("bound", [{"abs_error": 0.05}, {"rel_error": 0.01}])
def test_doubles_take_about_as_little_room_as_floats(package, bound):
    values = smooth((60, 60, 60))
    assert len(package.compress(values.astype(float), **bound)) < 1.4 * len(package.compress(values, **bound))


@pytest.mark.parametrize("shape", [(), (4, 3, 5, 6), (2, 1, 3, 2, 5), (3, 0, 2, 2)])
@pytest.mark.parametrize("dtype", ["f4", ">f8", "i1", "u8", "?"])
def test_any_number_of_axes_and_any_type_come_back(package, backend, shape, dtype):
    values = np.asarray(np.random.default_rng(8).integers(-100, 100, shape)).astype(dtype)
    data = package.compress(values, 0.5, backend=backend)
    decoded = package.decompress(data, backend=backend)
    assert (decoded.shape, decoded.dtype.name, data) == (shape, values.dtype.name, package.compress(values, 0.5))
    assert (decoded == values).all()


def test_a_jagged_array_keeps_all_but_its_floats_exactly(package):
    random = np.random.default_rng(9)
    counts = random.poisson(3, 2000)
    pt = ak.unflatten(random.exponential(20, counts.sum()), counts)
    jets = ak.zip(
        {"pt": pt, "eta": ak.mask(ak.values_astype(pt / 9, "f4"), pt > 3), "id": ak.local_index(pt)}, with_name="Jet"
    )
    events = ak.zip({"jets": jets.mask[counts != 4], "name": ["a", "bc"] * 1000}, depth_limit=1)[::-1]
    decoded = package.decompress(package.compress(events, 0.01))
    assert decoded.type == events.type
    assert decoded.name.tolist() == events.name.tolist() and decoded.jets.id.tolist() == events.jets.id.tolist()
    assert ak.is_none(decoded.jets.eta, axis=1).tolist() == ak.is_none(events.jets.eta, axis=1).tolist()
    assert all(0 < ak.max(abs(decoded.jets[name] - events.jets[name])) <= 0.01 for name in ("pt", "eta"))
    assert len(package.compress(pt, 0.01)) < pt.nbytes / 4
    assert package.decompress(package.compress(np.ma.array([1.5, 2], mask=[0, 1]))).tolist() == [1.5, None]


def test_damage_to_a_jagged_array_is_refused(package):
    data = package.compress(ak.Array([[1.5, 2], [], [3]]), 0.01)
    for place in range(len(data) - 4):
        flipped = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
        for damaged in (flipped, data[:place]):
            with pytest.raises(ValueError, match="cannot decompress"):
                package.decompress(damaged)
        with contextlib.suppress(ValueError):
            assert len(package.decompress(flipped[:-4] + struct.pack("<I", zlib.crc32(flipped[:-4])))) <= 3
