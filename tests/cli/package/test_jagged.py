"""The jagged kernels against Awkward Array, NumPy and hist, on seeded random input."""

import contextlib
import itertools
import math
import sys
import types

import awkward as ak
import hist
import numpy as np
import pytest

REDUCERS = ["sum", "prod", "min", "max", "argmin", "argmax", "count", "count_nonzero", "any", "all"]


@pytest.fixture
def jagged(package):
    return package.jagged


def random_lists(dtype, counts, seed=1):
    """With many ties, and sums that are exact in any order."""
    random = np.random.default_rng(seed)
    values = random.choice([-2, -1, 0, 1, 1, 1, 2], int(np.sum(counts))).astype(dtype)
    if values.dtype.kind == "f":
        values[random.random(len(values)) < 0.02] = np.nan
    return ak.unflatten(values, counts)


def usual_counts(seed=1):
    random = np.random.default_rng(seed)
    counts = random.poisson(6, 3000) * (random.random(3000) < 0.1)
    counts[[5, 6, 700, 701, 2999]] = [256, 257, 1000, 513, 300]
    return counts


def assert_same(found, expected):
    assert ak.is_none(found).tolist() == ak.is_none(expected).tolist()
    np.testing.assert_array_equal(ak.drop_none(found).to_numpy(), ak.drop_none(expected).to_numpy(), strict=True)


def assert_same_lists(found, expected):
    assert ak.num(found).tolist() == ak.num(expected).tolist()
    assert_same(ak.flatten(found), ak.flatten(expected))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32, np.int64, bool])
def test_reducers_agree_with_awkward(jagged, backend, dtype):
    array = random_lists(dtype, usual_counts())
    mask = random_lists(bool, usual_counts(), seed=2)
    for name in REDUCERS:
        # A product of floats overflows to infinity or not, by its order.
        values = np.sign(array) if name == "prod" and np.dtype(dtype).kind == "f" else array
        own, theirs = getattr(jagged, name), getattr(ak, name)
        assert_same(own(values, backend=backend), theirs(values, axis=1))
        assert_same(own(values[3::2], backend=backend), theirs(values[3::2], axis=1))
        assert_same(own(values, mask, backend=backend), theirs(values.mask[mask], axis=1))
        assert_same(own(values.mask[mask], backend=backend), theirs(values.mask[mask], axis=1))


def test_any_byte_but_zero_is_true_in_a_mask(jagged, backend):
    flags = ak.unflatten(np.arange(16) % 3 == 0, [9, 7])
    mask = ak.unflatten(np.array([0, 2, 128, 255] * 4, np.uint8).view(bool), [9, 7])
    assert jagged.sum(flags, mask, backend=backend).tolist() == [2, 2]
    assert jagged.argmin(flags, mask, backend=backend).tolist() == [1, 1]


def test_one_huge_list_among_a_million_short_ones(jagged):
    random = np.random.default_rng(3)
    counts = random.poisson(2, 10**6)
    counts[123_456] = 10**7
    array = ak.unflatten(random.normal(1, 1, counts.sum()), counts)
    for name in ("min", "max", "argmin", "argmax", "count_nonzero"):
        assert_same(getattr(jagged, name)(array), getattr(ak, name)(array, axis=1))
    np.testing.assert_allclose(jagged.sum(array).to_numpy(), ak.sum(array, axis=1).to_numpy(), rtol=1e-11, atol=1e-12)
    np.testing.assert_array_equal(jagged.sort(array)[123_456].to_numpy(), np.sort(array[123_456].to_numpy()))
    assert ak.all(jagged.local_index(array) == ak.local_index(array))


def test_a_float_sum_depends_on_its_list_alone(jagged, backend):
    values = np.random.default_rng(4).normal(0, 1, 70_000).astype(np.float32)
    alone = jagged.sum(ak.unflatten(values, [len(values)]))[0]
    for before in (1, 255, 1000):
        array = ak.unflatten(np.concatenate([values[:before], values]), [before, 0, len(values)])
        assert jagged.sum(array, backend=backend)[2] == alone == pytest.approx(values.sum(dtype=float), rel=1e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.int64, bool])
@pytest.mark.parametrize("ascending", [True, False])
def test_sorts_agree_with_awkward(jagged, backend, dtype, ascending):
    array = random_lists(dtype, usual_counts())
    options = {"ascending": ascending}
    assert_same_lists(jagged.sort(array, backend=backend, **options), ak.sort(array, **options))
    assert_same_lists(jagged.argsort(array, backend=backend, **options), ak.argsort(array, stable=True, **options))


def test_structure_agrees_with_awkward(jagged, backend):
    array = random_lists(np.float32, usual_counts())[2:]
    assert_same_lists(jagged.local_index(array, backend=backend), ak.local_index(array))
    assert_same_lists(jagged.compact(array, array > 0, backend=backend), array[array > 0])
    each = np.arange(len(array))
    assert_same_lists(jagged.broadcast(each, array, backend=backend), ak.broadcast_arrays(each, array)[0])
    for clip in (False, True):
        assert_same_lists(jagged.pad(array, 3, clip=clip, backend=backend), ak.pad_none(array, 3, clip=clip))
    assert_same(jagged.at(array, 2, backend=backend), ak.firsts(array[:, 2:]))
    assert_same(jagged.at(array, -1, backend=backend), ak.firsts(array[:, -1:]))
    short = array[:, :24]
    for members, replacement in itertools.product([1, 2, 3], [False, True]):
        found = jagged.combinations(short, members, replacement=replacement, backend=backend)
        for own, theirs in zip(
            ak.unzip(found), ak.unzip(ak.combinations(short, members, replacement=replacement)), strict=True
        ):
            assert_same_lists(own, theirs)


def test_no_lists_and_no_elements(jagged, backend):
    for array in (ak.Array([[], []]), ak.Array([[1.5]])[:0]):
        for name in [*REDUCERS, "sort", "argsort", "local_index"]:
            assert getattr(jagged, name)(array, backend=backend).tolist() == getattr(ak, name)(array, axis=1).tolist()
        assert jagged.combinations(array, 2, backend=backend).tolist() == array.tolist()


@pytest.mark.parametrize("offsets", [[0, 3, 2, 4], [-1, 2], [0, 5], [0, 2**62, 4], [0, -(2**63), 4]])
def test_invalid_offsets_are_refused(jagged, backend, offsets):
    array = ak.contents.ListOffsetArray(ak.index.Index64(np.array(offsets)), ak.contents.NumpyArray(np.ones(4)))
    for kernel in (jagged.sum, jagged.sort, jagged.local_index):
        with pytest.raises(ValueError, match="invalid offsets"):
            kernel(array, backend=backend)


def test_what_no_kernel_can_do_is_refused(jagged):
    for array in ([1, 2], [["a"]], [[[1]]], [[1j]], ak.unflatten(np.ones(2, np.uint64), 1)):
        with pytest.raises(TypeError):
            jagged.sum(ak.Array(array))
    with pytest.raises(ValueError, match="take fewer lists"):
        jagged.combinations(ak.unflatten(np.ones(10**5), [10**5]), 5)
    with pytest.raises(ValueError, match="same lengths"):
        jagged.sum(ak.Array([[1], [2]]), ak.Array([[True, True], []]))
    with pytest.raises(ValueError, match="no back end"):
        jagged.sum(ak.Array([[1]]), backend="gpu")


def test_bins_agree_with_numpy_and_hist(jagged, backend):
    random = np.random.default_rng(5)
    values = np.append(random.normal(0, 1, 997).round(1), [np.nan, np.inf, -np.inf])
    edges = np.array([-1, -0.3, 0, 0.7, 1.1])
    for side in ("left", "right"):
        np.testing.assert_array_equal(
            jagged.searchsorted(edges, values, side, backend=backend), edges.searchsorted(values, side)
        )
    lists = ak.Array([[-5, -1, -0.3], [], [0.7, 1.1, np.nan]])
    entries = jagged.lookup([10, 20, 30, 40], [edges], [lists], backend=backend)
    assert entries.tolist() == [[10, 10, 20], [], [40, 40, 40]]

    weights, where = random.normal(1, 2, (3, 1000)), random.random((3, 1000)) < 0.8
    for axis in (hist.axis.Regular(21, -1, 1.1), hist.axis.Variable(edges)):
        found = jagged.histogram(axis, values, weights, where=where, variations=["a", "b", "c"], backend=backend)
        for row, name in enumerate("abc"):
            expected = hist.Hist(axis, storage="weight").fill(values[where[row]], weight=weights[row, where[row]])
            np.testing.assert_allclose(found[name, :].values(flow=True), expected.values(flow=True), atol=1e-10)
            np.testing.assert_allclose(found[name, :].variances(flow=True), expected.variances(flow=True), atol=1e-10)
    weighted = jagged.histogram(axis, lists, lists * 0 < 1, backend=backend)
    assert weighted.values(flow=True).tolist() == [1, 1, 1, 0, 1, 1]
    with pytest.raises(ValueError, match="finite"):
        jagged.histogram(axis, values, values)
    with pytest.raises(ValueError, match="at least one"):
        jagged.histogram(axis, values, variations=[])


@pytest.mark.parametrize("decades", [(-10, 10), (-170, -150), (-300, 90)])
def test_histograms_sum_weights_of_any_size_exactly(jagged, backend, decades):
    random = np.random.default_rng(3)
    axis, values = hist.axis.Regular(20, 0, 1), random.random(2000)
    weights = random.choice([-1, 1], 2000) * 10 ** np.interp(values, (0, 1), decades)
    # The largest weights come to the first bin too, where they cancel.
    values, weights = np.append(values, [0, 0]), np.append(weights, [weights.max(), -weights.max()])
    found = jagged.histogram(axis, values, weights, backend=backend)
    in_bins = [weights[axis.index(values) == place] for place in range(20)]
    np.testing.assert_allclose(found.values(), [math.fsum(it) for it in in_bins], rtol=1e-15, atol=0)
    np.testing.assert_allclose(found.variances(), [math.fsum(it**2) for it in in_bins], rtol=1e-15, atol=0)
    assert found == jagged.histogram(axis, values[::-1], weights[::-1])


def test_pairs_and_distances(jagged, backend):
    charges = ak.Array([[-1, 1, 0, 1], [1, 1], []])
    pairs = jagged.opposite_sign_pairs(ak.local_index(charges), charges, backend=backend)
    assert pairs.tolist() == [[(1, 0), (3, 0)], [], []]

    jets = ak.zip({"eta": [[0.0, 2.0], [1.0]], "phi": [[3.1, 0.0], [0.0]]})
    leptons = ak.zip({"eta": [[2.3, 0.0], []], "phi": [[0.4, -3.1], []]})
    nearest = jagged.nearest_in_delta_r(jets, leptons, backend=backend)
    assert nearest["index"].tolist() == [[1, 0], [-1]]
    assert ak.flatten(nearest.delta_r).tolist() == pytest.approx([2 * np.pi - 6.2, 0.5, np.inf])
    with pytest.raises(ValueError, match="one number for each"):
        jagged.nearest_in_delta_r(ak.unflatten(ak.Array({"eta": np.ones((2, 0)), "phi": np.ones(2)}), 1), leptons)

    energy = ak.Array([[1.0], [1.0, 5.0, 8.0, 2.0]])
    resting = ak.zip({"px": 0 * energy, "py": 0 * energy, "pz": 0 * energy, "energy": energy})
    assert jagged.closest_mass(resting, 2, 6.9, backend=backend).tolist() == [None, {"mass": 7, "index": [1, 3]}]
    assert jagged.closest_mass(resting, 2, 6.9, mask=energy != 2, backend=backend)[1].mass == 6
    assert jagged.closest_mass(resting, 2, 6.9, tagged=energy == 8, backend=backend)[1].tolist() == {
        "mass": 9,
        "index": [0, 2],
    }


def test_a_network_agrees_with_numpy_and_between_back_ends(jagged, backend):
    random = np.random.default_rng(6)
    inputs = random.normal(0, 1, (3, 1031))
    inputs[0, 7] = np.nan
    functions = {
        "relu": lambda x: np.maximum(x, 0),
        "tanh": np.tanh,
        None: lambda x: x,
        "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    }
    layers = [(random.normal(0, 1, (3, 3)), random.normal(0, 1, 3), name) for name in functions]
    expected = inputs
    for weights, biases, name in layers:
        expected = functions[name](weights @ expected + biases[:, np.newaxis])
    found = jagged.dense_network(inputs, layers, backend=backend)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    np.testing.assert_array_equal(found, jagged.dense_network(inputs, layers))


def test_a_kernel_waits_for_whichever_stream_writes_its_input(jagged, monkeypatch):
    """With a stand-in for CuPy, in which another stream's work ends only when the array's GPU is waited for."""
    current = [0]

    @contextlib.contextmanager
    def second_gpu():
        current.append(1)
        yield
        current.pop()

    array = type("ndarray", (np.ndarray,), {"__module__": "cupy", "device": second_gpu()})
    offsets = np.zeros(3, np.int64).view(array)
    runtime = types.SimpleNamespace(deviceSynchronize=lambda: current[-1] == 1 and np.copyto(offsets, [0, 1, 3]))
    cupy = types.SimpleNamespace(empty=np.empty, cuda=types.SimpleNamespace(runtime=runtime))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    device = jagged._lists.Device("cpu", offsets)
    assert device.indices("parents", offsets, length=3).tolist() == [0, 1, 1]
